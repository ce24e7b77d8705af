#pragma once

#include <span>
#include <string>

#include "engine/formats/path_parts.h"

namespace overland {

// A document for Cesium, with a moving, labelled entity for each path that has points. Each appears at its
// first point's time, and stays at its goal until the last has arrived.
//
// CZML needs dates, so the scenario's clock is read as Unix time. Throws Failure if that gives a year outside
// 1 to 9999.
std::string czml_of(std::span<const NamedPath> paths);

}  // namespace overland
