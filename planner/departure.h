#pragma once

#include <functional>
#include <optional>

#include "planner/search/crossing.h"
#include "planner/stretch.h"

namespace overland {

// Finds the route on from a start that has been located.
using Cross = std::function<Answer(const Crossing&)>;

struct Departure {
  Answer answer;                  // Its cost includes the escape's.
  std::optional<Stretch> escape;  // Out of the closed zones that hold the start, to where the answer begins.
};

// Locates the request's start, leads it out of any closed zone, and has `cross` go on from there: more than
// once, if an exit leads nowhere. Fills in the start of `crossing`.
Departure depart(Ground& ground, const MetricRegistry& metrics, const PlanRequest& request, Crossing crossing,
                 const Cross& cross, Effort& effort);

// How far an end of a path lies from the place that was asked for.
double offset_m(const Place& asked, Geocentric reached);

}  // namespace overland
