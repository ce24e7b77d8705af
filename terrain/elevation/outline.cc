#include "terrain/elevation/outline.h"

#include <cstdint>

namespace overland {
namespace {

// Along a parallel of latitude, a segment this long strays by about a millimetre.
constexpr double kMaxSegmentM = 200;
constexpr double kMinSegmentM = 1e-3;

// Voids end at cell centres and sheets end half a cell past them, so ground is judged by quarter cells.
// Quarter (c, r) starts at (c / 2, r / 2).
Cells<std::uint8_t> ground_quarters(const Cells<float>& cells, const Window& quarters) {
  Cells<std::uint8_t> ground(quarters, 0);
  quarters.for_each([&](int c, int r) {
    const float& nearest = cells.at((c + 1) >> 1, (r + 1) >> 1);
    ground.at(c, r) =
        is_ground(&nearest, c % 2 == 0 ? 1 : -1, r % 2 == 0 ? kPageStride : -kPageStride) ? 1 : 0;
  });
  return ground;
}

// Appends the ends of each run of edges along one line of quarters.
template <class IsEdge, class PointAt>
void add_runs(int max_run, const IsEdge& is_edge, const PointAt& point_at, std::vector<CellPoint>& ends) {
  for (int i = 0; i < 2 * kPageCells;) {
    const int first = i;
    while (i < 2 * kPageCells && i - first < max_run && is_edge(i)) {
      ++i;
    }
    if (i == first) {
      ++i;
    } else {
      ends.insert(ends.end(), {point_at(first), point_at(i)});
    }
  }
}

}  // namespace

std::vector<OutlineSegment> trace_outline(const Cells<float>& cells, const RasterLayer& raster_layer) {
  const Window own = cells.window.grown(-kPageMargin);
  const int c0 = 2 * own.column;
  const int r0 = 2 * own.row;
  const auto ground = ground_quarters(cells, {c0 - 1, r0 - 1, 2 * kPageCells + 1, 2 * kPageCells + 1});
  const int max_run =
      static_cast<int>(std::clamp(2 * kMaxSegmentM / raster_layer.cell_m(), 1.0, 2.0 * kPageCells));
  std::vector<CellPoint> ends;
  for (int line = 0; line < 2 * kPageCells; ++line) {
    const int c = c0 + line;
    const int r = r0 + line;
    add_runs(
        max_run, [&](int i) { return ground.at(c0 + i, r - 1) != ground.at(c0 + i, r); },
        [&](int i) { return CellPoint{(c0 + i) / 2.0, r / 2.0}; }, ends);
    add_runs(
        max_run, [&](int i) { return ground.at(c - 1, r0 + i) != ground.at(c, r0 + i); },
        [&](int i) { return CellPoint{c / 2.0, (r0 + i) / 2.0}; }, ends);
  }
  const std::vector<Geodetic> places = raster_layer.places(ends);
  std::vector<OutlineSegment> outline;
  for (std::size_t i = 0; i < places.size(); i += 2) {
    const OutlineSegment segment{to_surface(places[i]), to_surface(places[i + 1])};
    // An edge that is a pole has no length.
    if (distance(segment.from, segment.to) > kMinSegmentM) {
      outline.push_back(segment);
    }
  }
  outline.shrink_to_fit();
  return outline;
}

}  // namespace overland
