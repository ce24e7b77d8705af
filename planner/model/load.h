#pragma once

#include "planner/model/mobility.h"

namespace overland {

// These two are as a profile gives them, or else as follows from its mass.
inline double axle_load_t(const Mobility& mobility) {
  return mobility.axle_load_t > 0 ? mobility.axle_load_t : mobility.mass_t / 2;
}
inline double load_class(const Mobility& mobility) {
  // A tracked vehicle's class is its mass in short tons. Wheels spread a load along more of a bridge, so
  // class 40 is 42.6 t on wheels, and class 80 is 83.5 t.
  constexpr double kTonnesPerShortTon = 0.90718474;
  constexpr double kWheeled40T = 42.6;
  constexpr double kWheeled80T = 83.5;
  if (mobility.load_class > 0) {
    return mobility.load_class;
  }
  const double mass_t = mobility.mass_t;
  if (mobility.tracked) {
    return mass_t / kTonnesPerShortTon;
  }
  return mass_t <= kWheeled40T ? 40 * mass_t / kWheeled40T
                               : 40 + 40 * (mass_t - kWheeled40T) / (kWheeled80T - kWheeled40T);
}

}  // namespace overland
