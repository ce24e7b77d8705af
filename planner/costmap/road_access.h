#pragma once

#include <cstdint>
#include <string>

#include "planner/model/mobility.h"
#include "terrain/features/feature.h"

namespace overland {

// Why a line's own attributes close it to an entity.
enum class ClosedBy : std::uint8_t {
  kNothing,
  // These are physical.
  kObstruction,
  kNarrow,
  kDeepFord,
  kIceRoad,
  kClimb,
  kSurface,
  kHeightLimit,
  kWidthLimit,
  kLoadClass,
  // These are only law, so `ignore_traffic_rules` lifts them.
  kAccess,
  kWeightLimit,
  kAxleLimit,
  kLengthLimit,
  kOneWay,
};

AccessMode access_mode_of(const Mobility& mobility);

// The first reason that applies, in the direction of the line's vertices or against it.
ClosedBy closed_by(const Feature& line, bool forward, const Mobility& mobility);

// A few words for a message, such as "height limit 2.2 m".
std::string describe(ClosedBy cause, const Feature& line, const Mobility& mobility);

// Data and limits are compared as floats, so that 0.76 m of water does not stop one who fords 0.76 m.
inline bool exceeds(double value, double limit) {
  return static_cast<float>(value) > static_cast<float>(limit);
}

}  // namespace overland
