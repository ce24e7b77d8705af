#include "planner/costmap/query_context.h"

namespace overland {
namespace {

std::unique_ptr<PathMetric> make_metric(const QuerySettings& settings) {
  const Mover& mover = settings.permissions.mover();
  auto metric = settings.metrics->make(
      mover.metric, {settings.permissions.world(), settings.frame, mover.mobility, mover.metric_parameters});
  if (!metric) {
    throw Failure(metric.error().kind, metric.error().message);
  }
  return std::move(*metric);
}

const ThinnedNetwork* thinned_network(const QuerySettings& settings) {
  return settings.resolution.thins_roads && settings.permissions.rules().follows_some_line()
             ? &settings.permissions.world().thinned_network(settings.resolution.node_spacing_m)
             : nullptr;
}

}  // namespace

QueryContext::QueryContext(QuerySettings settings, std::shared_ptr<ElevationSampler> shared)
    : QuerySettings(std::move(settings)),
      shared_elevation_(shared ? std::move(shared)
                               : std::make_shared<ElevationSampler>(permissions.world(), frame)),
      grid(resolution.node_spacing_m),
      elevation(*shared_elevation_),
      slopes(elevation, permissions.mobility(), resolution),
      costmap(frame, grid, permissions, elevation, resolution),
      roads(permissions.world(), frame, permissions, elevation, resolution, thinned_network(*this)),
      steps(permissions, make_metric(*this), elevation),
      segments(frame, grid, permissions, slopes, costmap, steps) {}

std::unique_ptr<QueryContext> QueryContext::at(const Resolution& other) const {
  return std::make_unique<QueryContext>(QuerySettings{metrics, permissions, frame, other, area},
                                        shared_elevation_);
}

std::unique_ptr<QueryContext> QueryContext::with(Permissions other) const {
  return std::make_unique<QueryContext>(QuerySettings{metrics, std::move(other), frame, resolution, area},
                                        shared_elevation_);
}

std::optional<Permissions> with_zones_lifted(const QueryContext& context, PlanePoint point) {
  std::optional<Permissions> lifted;
  for (const auto& [shape, cost_factor, zone] : context.costmap.zones()) {
    if (!cost_factor && shape.contains(point)) {
      (lifted ? *lifted : lifted.emplace(context.permissions)).lift(*zone);
    }
  }
  return lifted;
}

}  // namespace overland
