#include "planner/search/road_bound.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <numbers>

#include "planner/search/best_first.h"
#include "planner/search/least_cost.h"
#include "terrain/elevation/page.h"
#include "terrain/vectorised.h"

namespace overland {

namespace {

// A plan shorter than this many node spacings is over before the bound would be ready.
constexpr double kShortestWorthwhile = 8;

constexpr double kCellInSpacings = 2;
constexpr double kMostCellsAlong = 128;

// The cells reach past both ends by this share of the distance between them.
constexpr double kMargin = 0.45;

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
    std::size_t count = 0;
    const std::span<const Entry> live = drop_stale(entries, keys_.data());
    for (const auto [height, corner] : live) {
      const NodeIndex below = corner - side_;
      for (const Entry offer : {Entry{height + std::min(falls_[corner], falls_[below]), corner + 1},
                                Entry{height + std::min(falls_[corner - 1], falls_[below - 1]), corner - 1},
                                Entry{height + std::min(falls_[corner], falls_[corner - 1]), corner + side_},
                                Entry{height + std::min(falls_[below], falls_[below - 1]), below}}) {
        offers.keys[count] = offer.key;
        offers.nodes[count] = offer.node;
        count += static_cast<std::size_t>(offer.key < keys_[offer.node]);
      }
    }
    offers.count = count;
    queue.offer(offers, keys_.data());
    return live.size();
  }

 private:
  NodeIndex side_;
  std::vector<Cost> falls_;
  std::vector<Cost> keys_;
};

// To between 1 and `last`. Floats above zero order as their bits do, and those below have negative bits;
// working on the bits leaves the compiler no branch that would stop it vectorising.
float clamped(float value, float last) {
  return std::bit_cast<float>(
      std::min(std::max(std::bit_cast<std::int32_t>(value), std::bit_cast<std::int32_t>(1.0F)),
               std::bit_cast<std::int32_t>(last)));
}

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
  const auto corner = [&](int x, int y) {
    return goal +
           cell_m * cell_m * ((x - layout.goal.x) * layout.u - (y - layout.goal.y) * to_the_right(layout.u));
  };
  std::map<std::pair<float, float>, double> least_by_going;
  const auto least_along = [&](const Going& going) {
    const auto [found, is_new] = least_by_going.try_emplace({going.speed_limit_mps, going.time_factor});
    return is_new ? found->second = least_cost_per_m_along(ground, going) : found->second;
  };
  const Feature* priced = nullptr;
  double cost_per_m = 0;
  ground.lines.for_each_within(
      {corner(0, 0), corner(side, 0), corner(0, side), corner(side, side)},
      [&](const PlaneSegment& line, const Feature& feature) {
        if (&feature != priced) {
          priced = &feature;
          cost_per_m = feature.kind == Kind::kGate ? off_road_per_m
                                                   : least_along(ground.permissions.rules().along(feature));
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
  // Corners are fewer and further apart than nodes, so wider buckets suit them.
  BestFirst search(corners, scale.bucket_bits() + 2);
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
  std::array<int, kPaddedNodes> corners;
  std::array<float, kPaddedNodes> across;
  std::array<float, kPaddedNodes> up;
  const std::size_t count = costs.size();
  vectorised([&corners, &across, &up, x_m, y_m, count, layout = layout_] {
    const auto ux = static_cast<float>(layout.u.x);
    const auto uy = static_cast<float>(layout.u.y);
    const auto goal = static_cast<float>(layout.goal.x);
    const auto last = static_cast<float>(layout.side - 2);
#pragma GCC ivdep
    for (std::size_t i = 0; i < count; ++i) {
      const float u = clamped(goal + (x_m[i] * ux + y_m[i] * uy), last);
      const float v = clamped(goal + (y_m[i] * ux - x_m[i] * uy), last);
      corners[i] = static_cast<int>(v) * layout.side + static_cast<int>(u);
      across[i] = u - static_cast<float>(static_cast<int>(u));
      up[i] = v - static_cast<float>(static_cast<int>(v));
    }
  });
  // Neighbouring corners are fetched in pairs, which halves the loads.
  std::array<float, std::size_t{2} * kPaddedNodes> lower;
  std::array<float, std::size_t{2} * kPaddedNodes> upper;
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&lower[2 * i], &heights_[corners[i]], 2 * sizeof(float));
    std::memcpy(&upper[2 * i], &heights_[corners[i] + layout_.side], 2 * sizeof(float));
  }
  vectorised([&lower, &upper, &across, &up, costs, count] {
#pragma GCC ivdep
    for (std::size_t i = 0; i < count; ++i) {
      const float height =
          bilinear(lower[2 * i], lower[2 * i + 1], upper[2 * i], upper[2 * i + 1], across[i], up[i]);
      const Cost known = costs[i];
      costs[i] = std::max(known, CostScale::with_margin(height));
    }
  });
}

}  // namespace overland
