#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace overland {

// A distance along a track, the time there, and the speed.
struct Fix {
  double at_m = 0;
  double time_s = 0;
  double speed_mps = 0;
};

// How one member moves along its track. Speed changes evenly between fixes, and a wait is two at one place.
class Motion {
 public:
  explicit Motion(Fix first) : fixes_{first} {}

  void add(Fix fix) { fixes_.push_back(fix); }
  std::span<const Fix> fixes() const { return fixes_; }
  const Fix& last() const { return fixes_.back(); }

  // Before the first fix and after the last, it stands there. `hint` is where the last call found its answer.
  Fix at(double time_s, std::size_t& hint) const;

  // When it first is at a distance or beyond. The time is infinite if it never is.
  Fix reaching(double at_m) const;

  // When it last is at a distance or short of it. Infinite if it ends there.
  double leave_s(double at_m) const;

 private:
  Fix between(std::size_t from, double at_m) const;

  std::vector<Fix> fixes_;
};

}  // namespace overland
