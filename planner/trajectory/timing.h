#pragma once

#include <array>
#include <cstddef>
#include <optional>

namespace overland {

// When an entity is at each place of a course, and how fast it goes there.
class Timing {
 public:
  struct Moment {
    double time_s = 0;
    double speed_mps = 0;
  };

  virtual ~Timing() = default;

  // On arriving `offset_m` past a station. Any wait at a station follows the arrival there.
  virtual Moment at(std::size_t station, double offset_m) const = 0;

  // The wait at a station that is delivered as a second point. Zero if there is none.
  virtual double stands_s(std::size_t station) const = 0;

  // The offsets at which cruising begins and ends, on a segment that a client would mistime if it changed
  // speed evenly from one station to the next.
  virtual std::optional<std::array<double, 2>> uneven_at_m(std::size_t segment) const = 0;
};

}  // namespace overland
