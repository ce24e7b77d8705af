#pragma once

#include <cstddef>

#include "planner/model/mobility.h"
#include "planner/trajectory/course.h"

namespace overland {

// The most that the metric, the gear and the bend allow along the segment that leaves station `i`.
double cruise_speed_mps(const Course& course, std::size_t i, const Mobility& mobility);

// The most that the bend at a station allows. Infinite on a straight.
double passing_speed_mps(const Course& course, std::size_t i, const Mobility& mobility,
                         const EndStates& ends);

// How long the entity stands at a station, to change gear or to turn on the spot.
double turning_wait_s(const Course& course, std::size_t i, const Mobility& mobility, const EndStates& ends);

}  // namespace overland
