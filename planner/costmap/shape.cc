#include "planner/costmap/shape.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>

namespace overland {
namespace {

// Where an edge crosses a horizontal line. Its upper end does not count, so that no vertex counts twice.
std::optional<double> x_at_row(const PlaneSegment& edge, double y) {
  if ((edge.from.y > y) == (edge.to.y > y)) {
    return std::nullopt;
  }
  return edge.from.x + (y - edge.from.y) / (edge.to.y - edge.from.y) * (edge.to.x - edge.from.x);
}

// The first of a tile's padded rows or columns at or past a position.
int first_node_from(double position) {
  return -floor_to_int(-std::clamp<double>(position, -kPadding, kLastPadded + 1));
}

}  // namespace

Shape::Shape(const Piece& piece, const Frame& frame) : filled_(piece.is_area) {
  edges_.reserve(piece.vertices.size());
  std::uint32_t begin = 0;
  for (const std::uint32_t end : piece.run_ends) {
    add_run(piece.vertices.subspan(begin, end - begin), frame);
    begin = end;
  }
}

Shape::Shape(const Zone& zone, const Frame& frame) {
  if (const auto* buffer = std::get_if<ZoneBuffer>(&zone.shape)) {
    radius_m_ = buffer->radius_m;
    add_run(buffer->points, frame);
    box_ = box_.grown(radius_m_);
    return;
  }
  filled_ = true;
  for (const auto& ring : std::get<ZonePolygon>(zone.shape).rings) {
    add_run(ring, frame);
  }
}

void Shape::add_run(std::span<const Geocentric> vertices, const Frame& frame) {
  const PlanePoint first = frame.to_plane(vertices.front());
  box_ = edges_.empty() ? PlaneBox{first, first} : box_.with(first);
  PlanePoint from = first;
  for (const Geocentric& vertex : vertices.subspan(1)) {
    const PlanePoint to = frame.to_plane(vertex);
    edges_.push_back({from, to});
    box_ = box_.with(to);
    from = to;
  }
  if (vertices.size() == 1 || (filled_ && from != first)) {
    edges_.push_back({from, first});
  }
}

bool Shape::contains(PlanePoint point) const {
  if (!has_area() || !box_.contains(point)) {
    return false;
  }
  if (!filled_) {
    return std::ranges::any_of(edges_, [&](const PlaneSegment& edge) {
      return squared_distance(edge, point) <= radius_m_ * radius_m_;
    });
  }
  const auto crossed = [&](const PlaneSegment& edge) {
    const auto x = x_at_row(edge, point.y);
    return x && *x > point.x;
  };
  return std::ranges::count_if(edges_, crossed) % 2 == 1;
}

double Shape::depth_m(PlanePoint point) const {
  double squared_m = std::numeric_limits<double>::infinity();
  for (const PlaneSegment& edge : edges_) {
    squared_m = std::min(squared_m, squared_distance(edge, point));
  }
  return filled_ && contains(point) ? std::sqrt(squared_m) : radius_m_ - std::sqrt(squared_m);
}

void Shape::paint(const Grid& grid, TileIndex tile, const std::function<void(int, int)>& paint) const {
  if (filled_) {
    paint_inside(grid, tile, paint);
    return;
  }
  for (const PlaneSegment& edge : edges_) {
    any_square(grid.in_tile(tile, edge), radius_m_ / grid.spacing_m(), -kPadding, kLastPadded,
               [&](int x, int y) {
                 if (squared_distance(edge, grid.point(tile.node(x, y))) <= radius_m_ * radius_m_) {
                   paint(padded_index(x, y), padded_index(x, y) + 1);
                 }
                 return false;
               });
  }
}

// Each crossing of a row flips the bits of the nodes to its right, which leaves set those that lie inside.
void Shape::paint_inside(const Grid& grid, TileIndex tile, const std::function<void(int, int)>& paint) const {
  const auto row_from = [&](double y) { return first_node_from(grid.in_tile(tile, PlanePoint{0, y}).y); };
  const int first_row = row_from(box_.min.y);
  const int end_row = row_from(box_.max.y);
  if (first_row == end_row) {
    return;
  }
  std::array<std::uint64_t, kPaddedSide> inside{};
  for (const PlaneSegment& edge : edges_) {
    // Takes one more row at each end, so that x_at_row decides which rows are crossed, and rounding does not.
    const int last = std::min(end_row - 1, row_from(std::max(edge.from.y, edge.to.y)));
    for (int row = std::max(first_row, row_from(std::min(edge.from.y, edge.to.y)) - 1); row <= last; ++row) {
      const double y = grid.point(tile.node(0, row)).y;
      if (const auto x = x_at_row(edge, y)) {
        inside[row + kPadding] ^= ~std::uint64_t{0}
                                  << (first_node_from(grid.in_tile(tile, PlanePoint{*x, y}).x) + kPadding);
      }
    }
  }
  for (int row = first_row; row < end_row; ++row) {
    for (std::uint64_t bits = inside[row + kPadding]; bits != 0; bits &= bits + (bits & -bits)) {
      const int first = std::countr_zero(bits);
      paint(padded_index(first - kPadding, row),
            padded_index(first - kPadding + std::countr_one(bits >> first), row));
    }
  }
}

}  // namespace overland
