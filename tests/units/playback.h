// Plays delivered paths as a simulator would, with none of the planner's code.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/units/unit.h"
#include "tests/support/landscape.h"

namespace overland::test {

// A path in its landscape's metres and on the scenario's clock.
class Playback {
 public:
  struct State {
    PlanePoint at;
    double distance_m = 0;
    double speed_mps = 0;
    const PathPoint* point = nullptr;  // The last that was passed.
  };

  Playback(const Landscape& land, Path path);

  const Path& path() const { return path_; }
  double first_s() const { return path_.depart_at_s + path_.points.front().time_s; }
  double last_s() const { return path_.depart_at_s + path_.points.back().time_s; }

  // It moves evenly from each point to the next, and stays at the last.
  State at(double time_s) const;
  // When it first comes within a distance of a place. Infinite if it never does.
  double first_near_s(PlanePoint place, double within_m) const;

  struct Wait {
    PlanePoint at;
    double from_s = 0;
    double until_s = 0;
  };
  std::vector<Wait> waits() const;

 private:
  Path path_;
  Line line_;
};

struct Moved {
  Unit unit;
  UnitPlan plan;
  std::vector<Playback> members;
};

// Members of these profiles, in column from one place to another.
Unit unit_of(const Landscape& land, PlanePoint from, PlanePoint to, const std::vector<std::string>& profiles,
             const MobilityOverrides& overrides = {});
inline std::vector<std::string> several(std::size_t count, const std::string& profile) {
  return {count, profile};
}

// Plans units in order. Fails the running test for each promise that a member breaks, and if two collide.
std::vector<Moved> move_all(const Landscape& land, const std::vector<Unit>& units);
inline Moved move_one(const Landscape& land, const Unit& unit) { return move_all(land, {unit}).front(); }

// The promises that a path with waits breaks, for one mover.
std::vector<std::string> broken_promises(const Landscape& land, const Mover& mover, const Path& path);

}  // namespace overland::test
