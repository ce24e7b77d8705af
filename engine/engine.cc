#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "engine/memory/machine.h"
#include "engine/validation/checks.h"
#include "engine/validation/status.h"
#include "planner/fields/follow.h"
#include "planner/plan.h"

namespace overland {
namespace {

// Overlays get one part in this many of the caches' memory, and fields the rest.
constexpr std::size_t kOverlayShare = 4;

}  // namespace

Engine::Engine(std::unique_ptr<Worlds> worlds, const MemoryShares& memory)
    : worlds_(std::move(worlds)),
      overlays_(memory.caches_bytes / kOverlayShare),
      fields_(memory.caches_bytes - memory.caches_bytes / kOverlayShare,
              memory.caches_bytes + memory.long_plans * memory.plan_bytes),
      memory_(memory, [this] { fields_.keep_worlds([](const World&) { return false; }); }) {}

PlanResult Engine::plan(const Worlds::Pinned& served, const PlanRequest& request, const Control& control) {
  check_plan_request(request);
  return or_throw(request.horizon_m ? plan_to_horizon(fields(), field_world(served), request, control)
                                    : plan_route(*served->world, served->metrics, request, control));
}

std::vector<Error> Engine::reload() {
  std::vector<Error> errors;
  for (std::size_t index = 0; index < worlds_->all().size(); ++index) {
    Lease room;
    const LoadOptions watched{.progress = [this](std::string_view, double) { memory_.check(true); },
                              .make_room = [&](std::size_t bytes) { room = memory_.make_room(bytes); }};
    if (const Expected<void> reloaded = worlds_->reload(index, watched); !reloaded) {
      errors.push_back(reloaded.error());
    }
    forget_old_worlds();
    return_free_memory();
  }
  return errors;
}

// A field that was in use during a reload becomes idle later, so each use of the cache looks again.
FieldCache& Engine::fields() {
  forget_old_worlds();
  return fields_;
}

void Engine::forget_old_worlds() {
  fields_.keep_worlds([current = worlds_->all()](const World& world) {
    return std::ranges::any_of(current,
                               [&](const Worlds::Pinned& served) { return served->world.get() == &world; });
  });
}

}  // namespace overland
