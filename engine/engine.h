#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/control.h"
#include "engine/guides.h"
#include "engine/memory/budget.h"
#include "engine/views.h"
#include "engine/worlds/overlay_store.h"
#include "engine/worlds/worlds.h"
#include "planner/fields/cache.h"
#include "planner/model/request.h"
#include "planner/model/result.h"

namespace overland {

class Traffic;
class UnitMove;
struct Unit;

// Owns all that outlives a call: the worlds, the kept overlays, fields, views and guides, and the memory
// budget. It speaks the planner's types and works on its caller's thread. A Dispatcher offers it as calls by
// name. Thread-safe.
class Engine {
 public:
  explicit Engine(std::unique_ptr<Worlds> worlds, const MemoryShares& memory = {});

  // Validates a request and plans it: all the way, or only as far as its horizon. Throws Failure.
  PlanResult plan(const Worlds::Pinned& served, PlanRequest request, const Control& control);

  // Plans a unit, whose numbers have been checked, so that it gives way to some traffic. Throws Failure.
  UnitMove move(const Worlds::Pinned& served, Unit unit,
                std::span<const std::shared_ptr<const Traffic>> traffic, const Control& control);

  // Prepares the guides of these profiles in the background, on every world that has them, now and after each
  // reload. Throws Failure if no world has one of them. For the thread that reloads.
  void prepare(std::vector<std::string> profiles);

  // Reads every world's files again, one world after another. One that fails stays as it was, and its error
  // is returned. So does one whose new version does not fit in memory beside the old. For one thread at a
  // time.
  std::vector<Error> reload();

  const Worlds& worlds() const { return *worlds_; }
  MemoryBudget& memory() { return memory_; }
  OverlayStore& overlays() { return overlays_; }
  FieldCache& fields();
  Views& views() { return views_; }
  Guides& guides() { return guides_; }

 private:
  void forget_old_worlds();
  void expect_profiles();

  const std::unique_ptr<Worlds> worlds_;
  OverlayStore overlays_;
  FieldCache fields_;
  Views views_;
  MemoryBudget memory_;
  std::vector<std::string> expected_profiles_;
  Guides guides_;  // Last, because its thread uses the memory budget.
};

// Keeps the whole served world alive for as long as a field uses it.
inline FieldWorld field_world(const Worlds::Pinned& served) {
  return {served->world, {served, &served->metrics}};
}

}  // namespace overland
