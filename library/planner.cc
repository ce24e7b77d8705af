#include "library/parts.h"
#include "planner/metrics/plugin.h"
#include "planner/plan.h"
#include "terrain/import/load.h"
#include "terrain/import/world_file.h"
#include "terrain/sample/sample.h"

namespace overland::api {

struct Planner::Parts {
  std::shared_ptr<const World> world;
  MetricRegistry metrics;
  ProfileSet profiles;
};

std::string_view version() { return OVERLAND_VERSION; }

Error::~Error() = default;

Planner::Planner(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

Planner Planner::open(const std::filesystem::path& world_file) {
  const WorldFile file = value_or_throw(read_world_file(world_file));
  auto parts = std::make_shared<Parts>();
  for (const auto& library : file.metric_plugins) {
    value_or_throw(load_metric_plugin(library, parts->metrics));
  }
  const auto cache = make_page_cache(file.elevation_cache_mb.value_or(kDefaultElevationCacheMb));
  parts->world = value_or_throw(load_world(file.sources, {.cache = cache}));
  parts->profiles = value_or_throw(ProfileSet::load(file.profiles, *parts->world, parts->metrics));
  return Planner(std::move(parts));
}

Planner Planner::sample() {
  auto parts = std::make_shared<Parts>();
  parts->world = value_or_throw(load_sample());
  return Planner(std::move(parts));
}

Route Planner::plan(const Request& request, std::stop_token stop) const {
  const World& world = *parts_->world;
  const PlanRequest plan = request.parts_->resolve(world, parts_->profiles);
  PlanResult result = value_or_throw(plan_route(world, parts_->metrics, plan, {.stop = std::move(stop)}));
  return Route(std::make_shared<const Route::Parts>(std::move(result)));
}

const std::string& Planner::world_version() const { return parts_->world->version(); }

}  // namespace overland::api
