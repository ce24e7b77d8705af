#include "planner/search/road_bound.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "planner/search/best_first.h"
#include "planner/search/least_cost.h"
#include "terrain/vectorised.h"

namespace overland {
namespace {

// A plan shorter than this many node spacings is over before the bound would be ready.
constexpr double kShortestWorthwhile = 8;

constexpr double kCellInSpacings = 3;
constexpr double kMostCellsAlong = 256;

// The cells reach past both ends by this share of the distance between them.
constexpr double kMargin = 0.6;

// The surface is levelled off at this many times the start's height. Higher would prune no more.
constexpr double kCeiling = 1.6;

// The corners of the cells, joined along their sides. A Graph for BestFirst.
class Corners {
 public:
  // `falls` holds the most that a side may fall, for the cell that has each corner as its least.
  Corners(int side, std::vector<Cost> falls)
      : side_(side), falls_(std::move(falls)), keys_(falls_.size(), kNever) {
    // The outermost corners are never improved, so that no neighbour is out of range.
    for (int i = 0; i < side; ++i) {
      keys_[i] = keys_[keys_.size() - 1 - i] = key(i * side) = key(i * side + side - 1) = 0;
    }
  }

  Cost& key(NodeIndex corner) { return keys_[corner]; }

  std::size_t expand(std::span<Entry> entries, BucketQueue& queue) {
    Offers offers;
    for (const auto [height, corner] : entries) {
      const NodeIndex below = corner - side_;
      for (const Entry offer : {Entry{height + std::min(falls_[corner], falls_[below]), corner + 1},
                                Entry{height + std::min(falls_[corner - 1], falls_[below - 1]), corner - 1},
                                Entry{height + std::min(falls_[corner], falls_[corner - 1]), corner + side_},
                                Entry{height + std::min(falls_[below], falls_[below - 1]), below}}) {
        offers.keys[offers.count] = offer.key;
        offers.nodes[offers.count] = offer.node;
        offers.count += static_cast<std::size_t>(offer.key < keys_[offer.node]);
      }
    }
    queue.offer(offers, keys_.data());
    return entries.size();
  }

 private:
  NodeIndex side_;
  std::vector<Cost> falls_;
  std::vector<Cost> keys_;
};

RoadBound::Layout lay_out(PlanePoint start, PlanePoint goal, double spacing_m) {
  const double distance_m = distance(start, goal);
  const double cell_m = std::max(kCellInSpacings * spacing_m, distance_m / kMostCellsAlong);
  const PlanePoint towards = unit(goal - start);
  const double along = distance_m / std::numbers::sqrt2 / cell_m;
  const double margin = std::ceil(kMargin * distance_m / cell_m) + 6;
  return {.side = static_cast<int>(along + 2 * margin) + 2,
          .u = (1 / std::numbers::sqrt2 / cell_m) * (towards + to_the_right(towards)),
          .goal = {std::floor(margin + along), std::floor(margin + along)}};
}

std::vector<Cost> allowed_falls(Ground& ground, const CostScale& scale, const RoadBound::Layout& layout,
                                PlanePoint goal, double off_road_per_m, double best_per_m) {
  const double cell_m = 1 / length(layout.u);
  const auto fall = [&](double cost_per_m) { return scale.rounded_down(cost_per_m * cell_m); };
  const int side = layout.side;
  std::vector<Cost> falls(static_cast<std::size_t>(side) * side, fall(off_road_per_m / std::numbers::sqrt2));
  // Places outside take the height of the nearest place inside, so a route out there is as one along the
  // border.
  for (int i = 0; i < side; ++i) {
    for (const int border : {0, side - 2}) {
      falls[border * side + i] = falls[i * side + border] = fall(best_per_m / std::numbers::sqrt2);
    }
  }
  const PlanePoint from_centre =
      cell_m * cell_m * ((side / 2.0 - layout.goal.x) * (layout.u - to_the_right(layout.u)));
  const PlanePoint centre = goal + from_centre;
  const Feature* priced = nullptr;
  double cost_per_m = 0;
  ground.lines.for_each_within(
      centre, side * cell_m / std::numbers::sqrt2, [&](const PlaneSegment& line, const Feature& feature) {
        if (&feature != priced) {
          priced = &feature;
          cost_per_m = feature.kind == Kind::kGate
                           ? off_road_per_m
                           : least_cost_per_m_along(ground, ground.permissions.rules().along(feature));
        }
        const PlaneSegment in_cells{layout.cell_of(line.from - goal), layout.cell_of(line.to - goal)};
        const PlanePoint along = in_cells.to - in_cells.from;
        if (along != PlanePoint{}) {
          const Cost allowed = fall(cost_per_m * length(along) / (std::abs(along.x) + std::abs(along.y)));
          any_square(in_cells, 0, 0, side - 2, [&](int x, int y) {
            falls[y * side + x] = std::min(falls[y * side + x], allowed);
            return false;
          });
        }
      });
  return falls;
}

}  // namespace

std::shared_ptr<const RoadBound> RoadBound::make(Ground& ground, const CostScale& scale, PlanePoint start,
                                                 PlanePoint goal, const Control& control) {
  if (ground.lines.empty() || distance(start, goal) < kShortestWorthwhile * ground.grid.spacing_m()) {
    return nullptr;
  }
  const double on_road_per_m = least_cost_per_m_along(ground, ground.permissions.rules().easiest_along());
  const double off_road_per_m = least_cost_per_m_off_road(ground);
  if (on_road_per_m == 0 || off_road_per_m < 1.5 * on_road_per_m) {
    return nullptr;
  }
  const Layout layout = lay_out(start, goal, ground.grid.spacing_m());
  const auto corner_at = [&](PlanePoint cell) {
    return static_cast<NodeIndex>(static_cast<int>(cell.y) * layout.side + static_cast<int>(cell.x));
  };
  Corners corners(layout.side, allowed_falls(ground, scale, layout, goal, off_road_per_m, on_road_per_m));
  BestFirst search(corners, scale);
  search.seed(corner_at(layout.goal), 0);
  Cost ceiling = 0;
  do {
    throw_if_stopped(control);
    ceiling = static_cast<Cost>(
        std::min(kCeiling * corners.key(corner_at(layout.cell_of(start - goal))), kCostLimit / 2.0));
  } while (search.advance(ceiling, 4096) == Halt::kPaused);

  std::vector<float> heights(static_cast<std::size_t>(layout.side) * layout.side);
  for (NodeIndex corner = 0; corner < heights.size(); ++corner) {
    heights[corner] = static_cast<float>(std::min(
        {corners.key(corner), ceiling, search.queue().size() > 0 ? search.queue().floor() : kNever}));
  }
  return std::make_shared<RoadBound>(layout, std::move(heights));
}

void RoadBound::raise(std::span<const float> x_m, std::span<const float> y_m, std::span<Cost> costs) const {
  vectorised([=, layout = layout_, heights = heights_.data()] {
    const auto ux = static_cast<float>(layout.u.x);
    const auto uy = static_cast<float>(layout.u.y);
    const auto goal = static_cast<float>(layout.goal.x);
    const auto last = static_cast<float>(layout.side - 2);
#pragma GCC ivdep
    for (std::size_t i = 0; i < costs.size(); ++i) {
      const float u = std::min(std::max(goal + (x_m[i] * ux + y_m[i] * uy), 1.0F), last);
      const float v = std::min(std::max(goal + (y_m[i] * ux - x_m[i] * uy), 1.0F), last);
      const int column = static_cast<int>(u);
      const int row = static_cast<int>(v);
      const int corner = row * layout.side + column;
      const float s = u - static_cast<float>(column);
      const float low = heights[corner] + s * (heights[corner + 1] - heights[corner]);
      const float high = heights[corner + layout.side] +
                         s * (heights[corner + layout.side + 1] - heights[corner + layout.side]);
      costs[i] =
          std::max(costs[i], CostScale::with_margin(low + (v - static_cast<float>(row)) * (high - low)));
    }
  });
}

}  // namespace overland
