#include "planner/heuristics/edge_weights.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "planner/heuristics/least_cost.h"

namespace overland {
namespace {

// A move of unit length in the worst direction, midway between those of two sides, takes the inverse of this
// length when it is made along the sides.
constexpr double kAnyDirection = std::numbers::sqrt3 / 2;

// A step takes its zone from the nodes nearest its ends. Those are less than this many node spacings from any
// point of the step.
constexpr double kZoneBlurInSpacings = 2.5;

// At most this many edges of zones are examined. Leaving some out only weakens the bound.
constexpr std::int64_t kMostZoneEdges = 200'000;

// Any factor is sound in a closed zone. This one makes the way round cheaper than the way through.
constexpr float kClosedFactor = 1000;

// A cap, so that a weight added to a height under kCostLimit cannot wrap.
constexpr double kGreatestWeight = kCostLimit / 2.0;

// A road limits two of the sides, and says nothing of the one that lies most across it. Masks take the place
// of branches, which a winding road would defeat.
EdgeWeights weights_along(PlanePoint move, Cost weight) {
  const auto mask_if = [](bool holds) { return -static_cast<Cost>(holds); };
  const Cost between_axes = mask_if(Mesh::sides_along(move) == std::abs(move.x + move.y));
  const Cost nearer_x = mask_if(std::abs(move.x) > std::abs(move.y));
  return {.along_x = weight | (~between_axes & ~nearer_x),
          .along_y = weight | (~between_axes & nearer_x),
          .across = weight | between_axes};
}

void lower_along_roads(QueryContext& context, const Mesh& mesh, const CostScale& scale, LeastCosts per_m,
                       std::vector<EdgeWeights>& weights, const Control& control) {
  std::map<std::pair<float, float>, double> least_by_going;
  const auto least_along = [&](const Going& going) {
    const auto [found, is_new] = least_by_going.try_emplace({going.speed_limit_mps, going.time_factor});
    return is_new ? found->second = least_cost_per_m_along(context, going) : found->second;
  };
  const int size = mesh.size();
  context.roads.for_each_within(
      {mesh.point_at(0, 0), mesh.point_at(size, 0), mesh.point_at(0, size), mesh.point_at(size, size)},
      [&](std::span<const PlanePoint> points, const Feature& feature) {
        throw_if_stopped(control);
        const double cost_per_m = feature.kind == Kind::kGate
                                      ? per_m.off_road
                                      : least_along(context.permissions.rules().along(feature));
        PlanePoint to = mesh.place_of(points.front());
        for (std::size_t i = 1; i < points.size(); ++i) {
          const PlanePoint from = std::exchange(to, mesh.place_of(points[i]));
          const PlanePoint move = to - from;
          const double sides = Mesh::sides_along(move);
          if (sides == 0) {
            continue;
          }
          const EdgeWeights most = weights_along(
              move, scale.rounded_down(cost_per_m * distance(points[i - 1], points[i]) / sides));
          mesh.for_each_triangle(from, to, [&](Mesh::Triangle triangle) {
            const auto lower = [](Cost& side, Cost to_at_most) { side = std::min(side, to_at_most); };
            const auto upper = static_cast<int>(triangle.is_upper);
            lower(weights[triangle.pair + upper * size].along_x, most.along_x);
            lower(weights[triangle.pair + upper].along_y, most.along_y);
            lower(weights[triangle.pair].across, most.across);
          });
        }
      });
}

// For each corner, a factor that holds for every step through the six triangles round it.
std::vector<float> zone_factors(QueryContext& context, const Mesh& mesh) {
  const double deep_m = mesh.side_m() + kZoneBlurInSpacings * context.grid.spacing_m();
  std::vector<float> factors;
  std::int64_t edges_left = kMostZoneEdges;
  for (const auto& [shape, cost_factor, zone] : context.costmap.zones()) {
    const PlaneBox box = shape.box().grown(-deep_m);
    if (box.min.x > box.max.x || box.min.y > box.max.y) {
      continue;
    }
    factors.resize(mesh.corners(), 1);
    const auto factor = static_cast<float>(cost_factor.value_or(kClosedFactor));
    const PlaneBox places = PlaneBox::around(mesh.place_of(box.min), mesh.place_of(box.max))
                                .with(mesh.place_of({box.min.x, box.max.y}))
                                .with(mesh.place_of({box.max.x, box.min.y}));
    const auto corner_from = [&](double place) {
      return static_cast<int>(std::clamp(place + 1, 0.0, 1.0 * mesh.size()));
    };
    const int end_x = corner_from(places.max.x);
    for (int y = corner_from(places.min.y); y < corner_from(places.max.y); ++y) {
      for (int x = corner_from(places.min.x); x < end_x && (edges_left -= std::ssize(shape.edges())) > 0;) {
        // Depth changes no faster than position, so one look settles several corners.
        const double spare_m = shape.depth_m(mesh.point_at(x, y)) - deep_m;
        for (const int end = std::min(end_x, corner_from(x + std::abs(spare_m) / mesh.side_m())); x < end;
             ++x) {
          float& held = factors[y * mesh.size() + x];
          held = spare_m > 0 ? std::max(held, factor) : held;
        }
      }
    }
  }
  return factors;
}

void raise_in_zones(QueryContext& context, const Mesh& mesh, std::vector<EdgeWeights>& weights) {
  const std::vector<float> factors = zone_factors(context, mesh);
  const auto raise = [&](Cost& side, int from, int to) {
    side = static_cast<Cost>(
        std::min(side * static_cast<double>(std::max(factors[from], factors[to])), kGreatestWeight));
  };
  for (int pair = 0; pair + mesh.size() < std::ssize(factors); ++pair) {
    raise(weights[pair].along_x, pair, pair + 1);
    raise(weights[pair].along_y, pair, pair + mesh.size());
    raise(weights[pair].across, pair + 1, pair + mesh.size());
  }
}

}  // namespace

std::vector<EdgeWeights> edge_weights(QueryContext& context, const Mesh& mesh, const CostScale& scale,
                                      LeastCosts per_m, const Control& control) {
  const Cost off_road = scale.rounded_down(kAnyDirection * per_m.off_road * mesh.side_m());
  std::vector<EdgeWeights> weights(mesh.corners(), {off_road, off_road, off_road});
  lower_along_roads(context, mesh, scale, per_m, weights, control);
  raise_in_zones(context, mesh, weights);
  // Places outside take the height of a place on the border, so a route out there is as one along it.
  const Cost on_border = scale.rounded_down(kAnyDirection * per_m.on_any_road * mesh.side_m());
  for (int i = 0; i < mesh.size(); ++i) {
    for (const int border : {Mesh::kFirst, mesh.last()}) {
      weights[border * mesh.size() + i].along_x = weights[i * mesh.size() + border].along_y = on_border;
    }
  }
  return weights;
}

}  // namespace overland
