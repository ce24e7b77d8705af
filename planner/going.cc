#include "planner/going.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace overland {
namespace {

// Observers change what ground costs, and never the going.
QuerySettings settings_for(const World& world, const MetricRegistry& metrics, Mover mover, const Frame& frame,
                           double cell_size_m) {
  return {&metrics,
          Permissions(world, without_observers(std::move(mover))),
          frame,
          {.node_spacing_m = cell_size_m}};
}

// The slope of the ground at every half cell of a tile, and a little way round it. Places are counted in half
// cells from the tile's first node.
class Slopes {
 public:
  Slopes(QueryContext& context, TileIndex tile)
      : per_metre_(static_cast<float>(1 / context.grid.spacing_m())), heights_m_(std::size_t{kSide} * kSide) {
    const double half_m = context.grid.spacing_m() / 2;
    context.elevation.grid_heights(context.grid.point(tile.node(0, 0)) - kMargin * PlanePoint{half_m, half_m},
                                   half_m, kSide, heights_m_);
  }

  bool has_height(int x, int y) const { return !std::isnan(height_m(x, y)); }

  // Points uphill. As for the planner, it is zero beside a void.
  PlanePoint gradient(int x, int y) const {
    return {SlopeSampler::side_slope(height_m(x - 1, y), height_m(x + 1, y), per_metre_),
            SlopeSampler::side_slope(height_m(x, y - 1), height_m(x, y + 1), per_metre_)};
  }

  // A route that clips a cell has its slopes judged at the middles of its steps, which may lie outside.
  bool is_steeper_all_round(int x, int y, double limit) const {
    for (int dy = -kReach; dy <= kReach; ++dy) {
      for (int dx = -kReach; dx <= kReach; ++dx) {
        if (const PlanePoint uphill = gradient(x + dx, y + dy); dot(uphill, uphill) <= limit * limit) {
          return false;
        }
      }
    }
    return true;
  }

 private:
  static constexpr int kReach = 2;
  static constexpr int kMargin = kReach;
  static constexpr int kSide = 2 * kTileSide + 1 + 2 * kMargin;

  float height_m(int x, int y) const { return heights_m_[(y + kMargin) * kSide + x + kMargin]; }

  float per_metre_;
  std::vector<float> heights_m_;
};

enum class Blocked : std::uint8_t { kNowhere, kInPart, kWholly };

// Empty if the segment misses the box.
std::optional<PlanePoint> middle_within(const PlaneSegment& segment, const PlaneBox& box) {
  double first = 0;
  double last = 1;
  for (const auto axis : {&PlanePoint::x, &PlanePoint::y}) {
    const double from = segment.from.*axis;
    if (const double run = segment.to.*axis - from; run != 0) {
      const auto [enters, leaves] = std::minmax({(box.min.*axis - from) / run, (box.max.*axis - from) / run});
      first = std::max(first, enters);
      last = std::min(last, leaves);
    } else if (from < box.min.*axis || from > box.max.*axis) {
      return std::nullopt;
    }
  }
  return first < last ? std::optional(lerp(segment.from, segment.to, (first + last) / 2)) : std::nullopt;
}

// A large area comes in pieces, so an edge inside a cell need not have open ground beside it.
bool borders_open_ground(Costmap& costmap, const ObstacleEdge& edge, const PlaneBox& cell) {
  constexpr double kProbeM = 0.1;
  const PlanePoint along = edge.segment.to - edge.segment.from;
  const PlanePoint aside =
      along == PlanePoint{} ? along : (edge.radius_m + kProbeM) * to_the_right(unit(along));
  return std::ranges::any_of(std::array{aside, -1.0 * aside}, [&](PlanePoint shift) {
    const auto probe = middle_within({edge.segment.from + shift, edge.segment.to + shift}, cell);
    return probe && costmap.area_at(*probe) == nullptr;
  });
}

Blocked blocked_at(QueryContext& context, const CostmapTile& map_tile, GridIndex cell) {
  int corners_inside = 0;
  for (int corner = 0; corner < 4 && !map_tile.inside.empty(); ++corner) {
    corners_inside += map_tile.inside[padded_index(cell.x + corner % 2, cell.y + corner / 2)];
  }
  const PlaneBox box{context.grid.point(map_tile.tile.node(cell.x, cell.y)),
                     context.grid.point(map_tile.tile.node(cell.x + 1, cell.y + 1))};
  const bool is_cut = std::ranges::any_of(map_tile.bin(cell.x, cell.y), [&](std::uint32_t i) {
    const ObstacleEdge& edge = map_tile.obstacle_edges[i];
    return (edge.hazards & (kImpassable | kClosed | kLostSpan)) != 0 &&
           (corners_inside == 4 ? borders_open_ground(context.costmap, edge, box)
                                : middle_within(edge.segment, box).has_value());
  });
  if (is_cut || (corners_inside > 0 && corners_inside < 4)) {
    return Blocked::kInPart;
  }
  return corners_inside == 4 ? Blocked::kWholly : Blocked::kNowhere;
}

Surface surface_of(const CostmapTile& map_tile, GridIndex cell) {
  if (map_tile.surface_at.empty()) {
    return map_tile.surfaces.front();
  }
  const auto along_row = [&](int y) {
    return Surface::between(map_tile.surface_of(padded_index(cell.x, y)),
                            map_tile.surface_of(padded_index(cell.x + 1, y)));
  };
  return Surface::between(along_row(cell.y), along_row(cell.y + 1));
}

// Lays out in the batch a step through the middle of a cell, on the steepest heading within the limits.
// `sense` is 1 uphill and -1 downhill.
void lay_out_step(QueryContext& context, const CostmapTile& map_tile, GridIndex cell, PlanePoint uphill,
                  double sense) {
  const SlopeLimits& limits = context.slopes.limits();
  const double slope = length(uphill);
  const double grade = std::min<double>(slope, sense > 0 ? limits.up : limits.down);
  const double side_slope = std::sqrt(slope * slope - grade * grade);
  const double cell_m = context.grid.spacing_m();
  const Surface surface = surface_of(map_tile, cell);
  const int i = cell.y * kTileSide + cell.x;
  StepBatch& batch = context.steps.batch();
  batch.length_m[i] = static_cast<float>(cell_m);
  batch.grade[i] = static_cast<float>(sense * grade);
  batch.rise_m[i] = static_cast<float>(sense * grade * cell_m);
  batch.side_slope[i] = static_cast<float>(sense * std::min<double>(side_slope, limits.side));
  batch.speed_limit_mps[i] = surface.going.speed_limit_mps;
  batch.time_factor[i] = surface.going.time_factor;
  batch.cost_factor[i] = 1;
  batch.type[i] = surface.type;
  batch.way[i] = static_cast<std::uint8_t>(surface.way);
  if (context.steps.needs_position()) {
    const PlanePoint ahead =
        sense * (slope > 0 ? unit(grade * uphill - side_slope * to_the_right(uphill)) : PlanePoint{0, 1});
    const PlanePoint middle =
        context.grid.point(map_tile.tile.node(cell.x, cell.y)) + PlanePoint{cell_m / 2, cell_m / 2};
    context.segments.place_step(i, middle - (cell_m / 2) * ahead, middle + (cell_m / 2) * ahead,
                                context.segments.heading_deg(ahead));
  }
}

// Seconds for each cell to be crossed uphill and back. Infinite where the metric refuses either step.
std::array<float, kTileNodes> round_trips_s(QueryContext& context, const CostmapTile& map_tile,
                                            const Slopes& slopes) {
  std::array<float, kTileNodes> times_s{};
  for (const double sense : {1.0, -1.0}) {
    for (int i = 0; i < kTileNodes; ++i) {
      const GridIndex cell{i % kTileSide, i / kTileSide};
      lay_out_step(context, map_tile, cell, slopes.gradient(2 * cell.x + 1, 2 * cell.y + 1), sense);
    }
    context.steps.price(kTileNodes, true, {});
    const StepBatch& batch = context.steps.batch();
    for (int i = 0; i < kTileNodes; ++i) {
      times_s[i] += batch.cost[i] < kRefused ? batch.time_s[i] : kRefused;
    }
  }
  return times_s;
}

}  // namespace

GoingMap::GoingMap(const World& world, const MetricRegistry& metrics, Mover mover, const Frame& frame,
                   double cell_size_m, double slow_below_kmh)
    : context_(settings_for(world, metrics, std::move(mover), frame, cell_size_m)),
      slow_below_kmh_(static_cast<float>(slow_below_kmh)) {}

GoingTile GoingMap::tile(TileIndex index) {
  const CostmapTile& map_tile = context_.costmap.tile_at(index);
  const Slopes slopes(context_, index);
  const std::array<float, kTileNodes> times_s = round_trips_s(context_, map_tile, slopes);
  const SlopeLimits& limits = context_.slopes.limits();
  const double free_up_to = std::min({limits.up, limits.down, limits.side});
  const double passable_up_to = std::hypot(std::max(limits.up, limits.down), limits.side);
  GoingTile cells;
  for (int i = 0; i < kTileNodes; ++i) {
    const GridIndex cell{i % kTileSide, i / kTileSide};
    const GridIndex middle{2 * cell.x + 1, 2 * cell.y + 1};
    if (!slopes.has_height(middle.x, middle.y)) {
      continue;
    }
    const double slope = length(slopes.gradient(middle.x, middle.y));
    const Blocked blocked = blocked_at(context_, map_tile, cell);
    if (blocked == Blocked::kWholly ||
        (slope > passable_up_to && slopes.is_steeper_all_round(middle.x, middle.y, passable_up_to))) {
      cells[i] = {0, GoingClass::kNoGo};
      continue;
    }
    const auto speed_kmh = static_cast<float>(
        std::clamp(2 * context_.grid.spacing_m() / times_s[i] / kMpsPerKmh, kSlowestKmh, kFastestKmh));
    const bool is_free = blocked == Blocked::kNowhere && slope <= free_up_to && times_s[i] < kRefused;
    cells[i] = {speed_kmh, is_free && speed_kmh >= slow_below_kmh_ ? GoingClass::kGo : GoingClass::kSlowGo};
  }
  return cells;
}

double usual_slow_below_kmh(const World& world, const MetricRegistry& metrics, Mover mover) {
  constexpr double kStepM = 10;
  const Extent& extent = world.report().extent;
  mover.overlay = nullptr;
  QueryContext context(
      settings_for(world, metrics, std::move(mover), Frame({extent.south_deg, extent.west_deg}, 0), kStepM));
  return kStepM / context.segments.typical_step().time_s / kMpsPerKmh / 2;
}

}  // namespace overland
