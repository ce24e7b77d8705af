#pragma once

#include <string>
#include <vector>

#include "base/error.h"
#include "planner/metrics/registry.h"
#include "planner/model/request.h"
#include "terrain/geo/coordinates.h"
#include "terrain/world.h"

namespace overland {

// Tries the mover's metric on seeded steps, turns and journeys round `origin`, and returns a
// sentence with an example for each kind of fault: a negative or NaN cost or time, a lower bound that
// overestimates, an answer that depends on the batch. Empty if it conforms. It is an error if the metric
// cannot be made.
Expected<std::vector<std::string>> check_metric(const MetricRegistry& registry, const World& world,
                                                const Mover& mover, Geodetic origin = {});

}  // namespace overland
