#include "planner/costmap/query_context.h"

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
  limits.side = resolution.thins_roads ? kRefused : limits.side;
  return limits;
}

}  // namespace

QueryContext::QueryContext(const World& on_world, const MetricRegistry& metrics, const Mover& mover,
                           const Frame& in_frame, const Resolution& at_resolution, const SearchArea& in_area,
                           std::shared_ptr<ElevationSampler> shared)
    : world(on_world),
      frame(in_frame),
      resolution(at_resolution),
      area(in_area),
      grid(resolution.node_spacing_m),
      permissions(world, mover),
      slope_limits(limits_for(mover, resolution)),
      metric(make_metric(world, metrics, mover, frame)),
      shared_elevation(shared ? std::move(shared) : std::make_shared<ElevationSampler>(world, frame)),
      elevation(*shared_elevation),
      costmap(world, frame, grid, permissions, elevation),
      roads(world, frame, permissions, elevation, resolution.road_node_spacing_m,
            resolution.thins_roads && permissions.rules().follows_some_line()
                ? &world.thinned_network(resolution.node_spacing_m)
                : nullptr),
      steps(world, permissions, *metric, elevation),
      segments(frame, grid, permissions.rules(), elevation, costmap, steps, resolution.oversampling),
      metrics_(metrics),
      mover_(mover) {}

std::unique_ptr<QueryContext> QueryContext::at(const Resolution& other) const {
  return std::make_unique<QueryContext>(world, metrics_, mover_, frame, other, area, shared_elevation);
}

QueryContext& QueryContext::finer() {
  constexpr double kFinerBy = 4;
  if (!finer_) {
    Resolution closer = resolution;
    closer.node_spacing_m /= kFinerBy;
    finer_ = at(closer);
  }
  return *finer_;
}

bool QueryContext::is_open(PlanePoint point) {
  return costmap.area_at(point) == nullptr && costmap.obstacle({point, point}) == nullptr &&
         !std::isnan(elevation.height_m(point));
}

bool QueryContext::is_closed(const PlaneSegment& segment) {
  return !permissions.overlay().zones.empty() && (costmap.obstacle(segment, kClosedZone) != nullptr ||
                                                  costmap.area_at(segment.from, kClosedZone) != nullptr);
}

const SegmentPrice& QueryContext::typical_step() {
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
    segments.place_step(0, {}, {0, grid.spacing_m()}, segments.heading_deg({0, 1}));
    steps.price(1, false, {});
    const auto usable = [&](float value) { return std::isnormal(value) ? value : grid.spacing_m(); };
    typical_step_ = {usable(batch.cost[0]), usable(batch.time_s[0])};
  }
  return *typical_step_;
}

}  // namespace overland
