#pragma once

#include <memory>
#include <span>
#include <vector>

#include "planner/schedule/course_cutter.h"
#include "planner/units/traffic.h"

namespace overland {

using SharedTraffic = std::shared_ptr<const Traffic>;

// A unit's plan, from which its members' paths are made one at a time. It serves one thread at a time.
class UnitMove {
 public:
  explicit UnitMove(UnitPlan refusal) : plan_(std::move(refusal)) {}
  UnitMove(UnitPlan plan, std::unique_ptr<March> march, std::span<const Hold> holds, const Control& control);

  const UnitPlan& plan() const { return plan_; }
  bool has_members() const { return march_ != nullptr; }
  // Throws Failure or Interrupted.
  Path member_path(std::size_t member, const Control& control);
  // What later units must keep clear of.
  std::span<const SharedTraffic> traffic() const { return traffic_; }

 private:
  UnitPlan plan_;
  std::unique_ptr<March> march_;
  std::unique_ptr<CourseCutter> route_cutter_;
  std::vector<SharedTraffic> traffic_;
};

// Plans a unit that gives way to all the traffic. Its numbers must be within their stated ranges. The same
// world, unit and traffic give the same paths, bit for bit. Throws Failure or Interrupted.
UnitMove move_unit(Unit unit, std::span<const SharedTraffic> traffic, const Theatre& theatre);

}  // namespace overland
