#pragma once

#include <optional>

#include "terrain/world.h"

namespace overland {

// World::height_m; but at the very centre of a cell beside a void, where that is empty, the cell's own
// height. For showing people what their file holds: plans cannot stand there. Throws Failure.
std::optional<double> spot_height_m(const World& world, Geodetic point);

}  // namespace overland
