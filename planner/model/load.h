#pragma once

#include "planner/model/mobility.h"

namespace overland {

// These two are as a profile gives them, or else as follows from its mass.
inline double axle_load_t(const Mobility& mobility) {
  return mobility.axle_load_t > 0 ? mobility.axle_load_t : mobility.mass_t / 2;
}
inline double load_class(const Mobility& mobility) {
  constexpr double kTonnesPerShortTon = 0.90718474;
  return mobility.load_class > 0 ? mobility.load_class : mobility.mass_t / kTonnesPerShortTon;
}

}  // namespace overland
