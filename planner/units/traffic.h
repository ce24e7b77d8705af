#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "planner/units/march.h"

namespace overland {

// The ground that a unit takes up in one part of its move, and when, as other units meet it.
class Traffic {
 public:
  enum class Kind : std::uint8_t { kWaitingToLeave, kMoving, kArrived };

  // Where members with starts of their own stand, until they can be expected to have left.
  static Traffic waiting(const Unit& unit);
  static Traffic moving(const March& march);
  static Traffic arrived(const March& march);

  Kind kind() const { return kind_; }
  const std::string& name() const { return name_; }
  Geocentric goal() const { return goal_; }

  struct Conflicts {
    std::vector<Block> blocks;
    double head_on_m = 0;  // How much of the way the two would meet on, with no room to pass.
  };
  // Where and when another unit cannot be. Throws Interrupted.
  Conflicts conflicts_with(const Layout& other, std::size_t cause, const Control& control) const;

  // Zones for another unit to plan round this by. One that stands closes its ground. One that moves makes
  // its way dearer wherever that has no lanes, so that the other takes a line beside it if there is one.
  std::vector<Zone> zones_for(const Mobility& other) const;

  // The same ground as closed zones with windows.
  std::vector<Closure> reservations() const;

 private:
  Traffic(Kind kind, const Unit& unit, std::vector<CourseSegment> segments, std::vector<TimeWindow> during);

  Separation separation_from(const Mobility& other) const;

  Kind kind_;
  std::string name_;
  Geocentric goal_;
  Mobility largest_;  // Only its size, and whether it walks.
  SweptGround ground_;
  std::vector<TimeWindow> during_;        // For each segment.
  std::vector<Permissions> permissions_;  // They own the added roads that segments point to.
};

}  // namespace overland
