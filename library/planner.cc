#include "engine/engine.h"
#include "engine/validation/status.h"
#include "library/parts.h"
#include "library/service.h"

namespace overland::api {
namespace {

// Runs a function, and throws its Failure again as the library's Error.
template <class Function>
auto translating_failures(const Function& function) {
  try {
    return function();
  } catch (const Failure& failure) {
    throw Error(failure.what());
  }
}

}  // namespace

struct Planner::Parts {
  explicit Parts(const WorldsOptions& options)
      : engine(
            std::make_shared<Engine>(translating_failures([&] { return or_throw(Worlds::load(options)); }))),
        served(engine->worlds().find({})) {}

  std::shared_ptr<Engine> engine;
  Worlds::Pinned served;
};

std::string_view version() { return OVERLAND_VERSION; }

Error::~Error() = default;

Planner::Planner(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

Planner Planner::open(const std::filesystem::path& world_file) {
  return Planner(std::make_shared<const Parts>(WorldsOptions{.files = {world_file}}));
}

Planner Planner::sample() { return Planner(std::make_shared<const Parts>(WorldsOptions())); }

Route Planner::plan(const Request& request, std::stop_token stop) const {
  return Route(std::make_shared<const Route::Parts>(translating_failures([&] {
    return parts_->engine->plan(parts_->served, request.parts_->resolve(*parts_->served), {.stop = stop});
  })));
}

overland_engine* Planner::open_engine() const {
  return new overland_engine{std::make_shared<Service>(parts_->engine)};
}

const std::string& Planner::world_version() const { return parts_->served->world->version(); }

}  // namespace overland::api
