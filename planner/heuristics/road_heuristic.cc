#include "planner/heuristics/road_heuristic.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/vectorised.h"
#include "planner/dijkstra/best_first.h"
#include "planner/heuristics/edge_weights.h"
#include "planner/heuristics/least_cost.h"

namespace overland {
namespace {

// A plan shorter than this many node spacings is over before the bound would be ready.
constexpr double kShortestWorthwhile = 8;

constexpr double kSideInSpacings = 2.5;
constexpr double kMostSidesAlong = 100;

// The mesh reaches past both ends by this share of the distance between them, and this many sides more.
constexpr double kMargin = 0.6;
constexpr double kMarginInSides = 4;

// The surface is levelled off at this many times the start's height. Higher would prune no more.
constexpr double kCeiling = 1.35;

// The corners of a mesh, joined along its sides. A Graph for BestFirst.
class Corners {
 public:
  Corners(int size, std::vector<EdgeWeights> weights)
      : size_(size), weights_(std::move(weights)), labels_(weights_.size(), kNever) {
    // The outermost are never improved, and so never expanded.
    for (int i = 0; i < size; ++i) {
      labels_[i] = labels_[labels_.size() - 1 - i] = label(i * size) = label(i * size + size - 1) = 0;
    }
  }

  Cost& label(NodeIndex corner) { return labels_[corner]; }

  std::size_t expand(std::span<QueueEntry> entries, BucketQueue& queue) {
    Relaxations relaxations;
    std::size_t count = 0;
    const std::span<const QueueEntry> live = drop_stale(entries, labels_.data());
    for (const auto [height, corner] : live) {
      const auto offer = [&, from = height](NodeIndex to, Cost weight) {
        relaxations.labels[count] = from + weight;
        relaxations.nodes[count] = to;
        count += static_cast<std::size_t>(from + weight < labels_[to]);
      };
      const NodeIndex left = corner - 1;
      const NodeIndex below = corner - size_;
      offer(corner + 1, weights_[corner].along_x);
      offer(corner + size_, weights_[corner].along_y);
      offer(left, weights_[left].along_x);
      offer(left + size_, weights_[left].across);
      offer(below, weights_[below].along_y);
      offer(below + 1, weights_[below].across);
    }
    relaxations.count = count;
    queue.offer(relaxations, labels_.data());
    return live.size();
  }

 private:
  NodeIndex size_;
  std::vector<EdgeWeights> weights_;
  std::vector<Cost> labels_;
};

// Clamps to between the first corner and `last`. Floats above zero order as their bits do, and those below
// have negative bits; working on the bits leaves the compiler no branch that would stop it vectorising.
float clamped(float value, float last) {
  return std::bit_cast<float>(
      std::min(std::max(std::bit_cast<std::int32_t>(value), std::bit_cast<std::int32_t>(float{Mesh::kFirst})),
               std::bit_cast<std::int32_t>(last)));
}

}  // namespace

std::shared_ptr<const RoadHeuristic> RoadHeuristic::make(QueryContext& context, const CostScale& scale,
                                                         PlanePoint start, PlanePoint goal,
                                                         std::span<const PlanePoint> arrivals,
                                                         const Control& control) {
  if (context.roads.empty() || distance(start, goal) < kShortestWorthwhile * context.grid.spacing_m()) {
    return nullptr;
  }
  const LeastCosts per_m{
      .on_any_road = least_cost_per_m_along(context, context.permissions.rules().easiest_along()),
      .off_road = least_cost_per_m_off_road(context)};
  if (per_m.on_any_road == 0 || per_m.off_road < 1.5 * per_m.on_any_road) {
    return nullptr;
  }
  const double distance_m = distance(start, goal);
  const double side_m = std::max(kSideInSpacings * context.grid.spacing_m(), distance_m / kMostSidesAlong);
  const Mesh mesh(start, goal, side_m, kMargin * distance_m + kMarginInSides * side_m);
  Corners corners(mesh.size(), edge_weights(context, mesh, scale, per_m, control));
  // Corners are fewer and further apart than nodes, so wider buckets suit them.
  BestFirst search(corners, scale.bucket_bits() + 2);
  for (const PlanePoint arrival : arrivals) {
    for (const int corner : mesh.corners_round(arrival)) {
      search.seed(corner, 0);
    }
  }
  search.seed(mesh.corners_round(goal).front(), 0);
  const int at_start = mesh.corners_round(start).front();
  Cost ceiling = 0;
  do {
    throw_if_stopped(control);
    ceiling = static_cast<Cost>(std::min(kCeiling * corners.label(at_start), kCostLimit / 2.0));
  } while (search.advance(ceiling, 4096) == SearchStatus::kPaused);

  ceiling = std::min(ceiling, search.queue().size() > 0 ? search.queue().floor() : kNever);
  std::vector<float> heights(mesh.corners());
  vectorised([labels = &corners.label(0), &heights, ceiling] {
    for (std::size_t corner = 0; corner < heights.size(); ++corner) {
      heights[corner] = static_cast<float>(static_cast<std::int32_t>(std::min(labels[corner], ceiling)));
    }
  });
  return std::make_shared<RoadHeuristic>(mesh, std::move(heights));
}

void RoadHeuristic::raise(std::span<const float> x_m, std::span<const float> y_m,
                          std::span<Cost> costs) const {
  std::array<int, kPaddedNodes> corners;
  std::array<float, kPaddedNodes> past_x;
  std::array<float, kPaddedNodes> past_y;
  const std::size_t count = costs.size();
  vectorised([&corners, &past_x, &past_y, x_m, y_m, count, mesh = mesh_] {
    const auto [to_x, to_y] = mesh.gradients();
    const std::array<float, 4> turn{static_cast<float>(to_x.x), static_cast<float>(to_x.y),
                                    static_cast<float>(to_y.x), static_cast<float>(to_y.y)};
    const auto goal = static_cast<float>(mesh.goal());
    const auto last = static_cast<float>(mesh.last());
#pragma GCC ivdep
    for (std::size_t i = 0; i < count; ++i) {
      const float x = clamped(goal + (x_m[i] * turn[0] + y_m[i] * turn[1]), last);
      const float y = clamped(goal + (x_m[i] * turn[2] + y_m[i] * turn[3]), last);
      corners[i] = static_cast<int>(y) * mesh.size() + static_cast<int>(x);
      past_x[i] = x - static_cast<float>(static_cast<int>(x));
      past_y[i] = y - static_cast<float>(static_cast<int>(y));
    }
  });
  // Neighbouring corners are fetched in pairs, which halves the loads.
  std::array<float, std::size_t{2} * kPaddedNodes> lower;
  std::array<float, std::size_t{2} * kPaddedNodes> upper;
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&lower[2 * i], &heights_[corners[i]], 2 * sizeof(float));
    std::memcpy(&upper[2 * i], &heights_[corners[i] + mesh_.size()], 2 * sizeof(float));
  }
  vectorised([&lower, &upper, &past_x, &past_y, costs, count] {
#pragma GCC ivdep
    for (std::size_t i = 0; i < count; ++i) {
      const float least = lower[2 * i];
      const float gain_in_x = lower[2 * i + 1] - least;
      const float gain_in_y = upper[2 * i] - least;
      const float fold = upper[2 * i + 1] - upper[2 * i] - gain_in_x;  // Between the pair's triangles.
      const float past_fold = past_x[i] + past_y[i] - 1;
      const float height = least + (gain_in_x * past_x[i] + gain_in_y * past_y[i] +
                                    fold * ((past_fold + std::abs(past_fold)) / 2));
      const Cost known = costs[i];
      costs[i] = std::max(known, CostScale::with_margin(height));
    }
  });
}

}  // namespace overland
