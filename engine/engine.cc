#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "engine/memory/machine.h"
#include "engine/validation/checks.h"
#include "engine/validation/status.h"
#include "planner/alternatives/alternatives.h"
#include "planner/fields/follow.h"
#include "planner/schedule/timed_route.h"
#include "planner/units/move_unit.h"

namespace overland {
namespace {

// Of the caches' memory, overlays get one part in this many, and fields the rest. Guides may take as much as
// fields do and views half as much, and all three give way when the process reaches its ceiling.
constexpr std::size_t kOverlayShare = 4;

// For one request. It asks once for each mover, and keeps what it is given alive.
GuideSource held_guides(Guides& guides, const Worlds::Pinned& served) {
  using Held = std::pair<Mover, std::shared_ptr<const PreparedGuide>>;
  return [&guides, &served, held = std::vector<Held>()](const Mover& mover) mutable {
    const auto found = std::ranges::find(held, mover, &Held::first);
    return (found != held.end() ? *found : held.emplace_back(mover, guides.find(served, mover))).second.get();
  };
}

}  // namespace

Engine::Engine(std::unique_ptr<Worlds> worlds, const MemoryShares& memory)
    : worlds_(std::move(worlds)),
      overlays_(memory.caches_bytes / kOverlayShare),
      fields_(memory.caches_bytes - memory.caches_bytes / kOverlayShare,
              memory.caches_bytes + memory.long_plans * memory.plan_bytes),
      views_((memory.caches_bytes - memory.caches_bytes / kOverlayShare) / 2),
      memory_(memory,
              [this] {
                fields_.keep_worlds([](const World&) { return false; });
                views_.drop_all();
                guides_.drop_all();
              }),
      guides_(memory.caches_bytes - memory.caches_bytes / kOverlayShare,
              {.on_progress = [this](const Progress&) { memory_.check(true); },
               .set_aside =
                   [this](std::size_t bytes) { return std::make_shared<Lease>(memory_.make_room(bytes)); }}) {
}

void Engine::prepare(std::vector<std::string> profiles) {
  expected_profiles_ = std::move(profiles);
  for (const std::string& profile : expected_profiles_) {
    const std::vector<Worlds::Pinned> all = worlds_->all();
    const auto has_it = [&](const Worlds::Pinned& served) {
      return served->profiles.make_mover({.profile = profile}, *served->world).has_value();
    };
    if (std::ranges::none_of(all, has_it)) {
      or_throw(all.front()->profiles.make_mover({.profile = profile}, *all.front()->world));
    }
  }
  expect_profiles();
}

void Engine::expect_profiles() {
  for (const Worlds::Pinned& served : worlds_->all()) {
    for (const std::string& profile : expected_profiles_) {
      if (const Expected<Mover> mover = served->profiles.make_mover({.profile = profile}, *served->world)) {
        guides_.expect(served, *mover);
      }
    }
  }
}

PlanResult Engine::plan(const Worlds::Pinned& served, PlanRequest request, const Control& control) {
  check_plan_request(request);
  try {
    views_.add_to(request.mover, *served->world, control);
  } catch (const Interrupted&) {
    return {.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted."};
  }
  if (request.horizon_m) {
    PlanResult result = or_throw(plan_to_horizon(fields(), field_world(served), request, control));
    result.path.depart_at_s = request.schedule.depart_at_s;
    return result;
  }
  const GuideSource guides = held_guides(guides_, served);
  PlanResult result = needs_timetable(request)
                          ? plan_on_timetable(*served->world, served->metrics, request, control, guides)
                          : plan_stations(*served->world, served->metrics, request, control, guides).result;
  add_alternatives(
      *served->world, served->metrics, request, control, [&] { return guides(request.mover); }, result);
  return result;
}

UnitMove Engine::move(const Worlds::Pinned& served, Unit unit, std::span<const SharedTraffic> traffic,
                      const Control& control) try {
  views_.add_to(unit.route.mover, *served->world, control);
  return move_unit(std::move(unit), traffic,
                   {*served->world, served->metrics, held_guides(guides_, served), control});
} catch (const Interrupted&) {
  return UnitMove({.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted."});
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
  expect_profiles();
  return errors;
}

// A field that was in use during a reload becomes idle later, so each use of the cache looks again.
FieldCache& Engine::fields() {
  forget_old_worlds();
  return fields_;
}

void Engine::forget_old_worlds() {
  guides_.keep_worlds(worlds_->all());
  fields_.keep_worlds([current = worlds_->all()](const World& world) {
    return std::ranges::any_of(current,
                               [&](const Worlds::Pinned& served) { return served->world.get() == &world; });
  });
}

}  // namespace overland
