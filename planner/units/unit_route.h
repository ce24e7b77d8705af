#pragma once

#include <span>

#include "planner/costmap/query_context.h"
#include "planner/planned_route.h"
#include "planner/units/unit.h"

namespace overland {

// What units are planned with. All of it must outlive the plans.
struct Theatre {
  const World& world;
  const MetricRegistry& metrics;
  const GuideSource& guides;
  const Control& control;
};

// One route that every member can take, for the weakest mover with some overlay. A formation's keeps room
// for its wings where that costs little. Throws Failure or Interrupted.
PlannedRoute plan_unit_route(const Unit& unit, const Mover& weakest, const Theatre& theatre);

// Gives each segment the time of the member that is slowest on it.
class SlowestMember {
 public:
  SlowestMember(const Unit& unit, const QuerySettings& settings);

  void retime(std::span<Station> stations) const;

 private:
  std::vector<std::unique_ptr<QueryContext>> kinds_;  // Empty if all members are alike.
};

}  // namespace overland
