#include "planner/ground/ground.h"

#include <cmath>

namespace overland {
namespace {

std::unique_ptr<PathMetric> make_metric(const World& world, const MetricRegistry& metrics, const Mover& mover,
                                        const Frame& frame) {
  auto metric = metrics.make(mover.metric, {world, frame, mover.mobility, mover.metric_parameters});
  if (!metric) {
    throw Failure(metric.error().kind, metric.error().message);
  }
  return std::move(*metric);
}

// Across steps long enough for thinned lines, a side slope says nothing, and would triple the heights read.
SlopeLimits limits_for(const Mover& mover, const Resolution& resolution) {
  SlopeLimits limits = SlopeLimits::of(mover.mobility);
  limits.side = resolution.thins_lines ? kRefused : limits.side;
  return limits;
}

}  // namespace

Ground::Ground(const World& on_world, const MetricRegistry& metrics, const Mover& mover,
               const Frame& in_frame, const Resolution& at_resolution, const Region& in_region,
               std::shared_ptr<Relief> shared)
    : world(on_world),
      frame(in_frame),
      resolution(at_resolution),
      region(in_region),
      grid(resolution.node_spacing_m),
      permissions(world, mover),
      slope_limits(limits_for(mover, resolution)),
      metric(make_metric(world, metrics, mover, frame)),
      shared_relief(shared ? std::move(shared) : std::make_shared<Relief>(world, frame)),
      relief(*shared_relief),
      scenery(world, frame, grid, permissions, relief),
      lines(world, frame, permissions, relief, resolution.post_spacing_m,
            resolution.thins_lines && permissions.rules().follows_some_line()
                ? &world.thinned_network(resolution.node_spacing_m)
                : nullptr),
      steps(world, permissions, *metric, relief),
      legs(frame, grid, permissions.rules(), relief, scenery, steps, resolution.oversampling),
      metrics_(metrics),
      mover_(mover) {}

std::unique_ptr<Ground> Ground::at(const Resolution& other) const {
  return std::make_unique<Ground>(world, metrics_, mover_, frame, other, region, shared_relief);
}

Ground& Ground::finer() {
  constexpr double kFinerBy = 4;
  if (!finer_) {
    Resolution closer = resolution;
    closer.node_spacing_m /= kFinerBy;
    finer_ = at(closer);
  }
  return *finer_;
}

bool Ground::is_open(PlanePoint point) {
  return scenery.area_at(point) == nullptr && scenery.obstacle({point, point}) == nullptr &&
         !std::isnan(relief.height_m(point));
}

bool Ground::is_shut(const PlaneSegment& leg) {
  return !permissions.overlay().zones.empty() &&
         (scenery.obstacle(leg, kClosedZone) != nullptr || scenery.area_at(leg.from, kClosedZone) != nullptr);
}

const LegPrice& Ground::typical_step() {
  if (!typical_step_) {
    // Made up rather than read from the ground, so that no overlay changes it.
    StepBatch& batch = steps.batch();
    const Going going = permissions.rules().open_ground();
    batch.length_m[0] = static_cast<float>(grid.spacing_m());
    batch.rise_m[0] = batch.grade[0] = batch.side_slope[0] = 0;
    batch.speed_limit_mps[0] = going.speed_limit_mps;
    batch.time_factor[0] = going.time_factor;
    batch.cost_factor[0] = 1;
    batch.type[0] = 0;
    batch.way[0] = static_cast<std::uint8_t>(Way::kOffRoad);
    legs.place_step(0, {}, {0, grid.spacing_m()}, legs.heading_deg({0, 1}));
    steps.price(1, false, {});
    const auto usable = [&](float value) { return std::isnormal(value) ? value : grid.spacing_m(); };
    typical_step_ = {usable(batch.cost[0]), usable(batch.time_s[0])};
  }
  return *typical_step_;
}

}  // namespace overland
