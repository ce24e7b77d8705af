// RFC 7946: heights are above the ellipsoid, and a line is cut at longitude 180.
#pragma once

#include <span>
#include <string>

#include "engine/formats/path_parts.h"
#include "overland/v1/plan.pb.h"

namespace overland {

// One line, with its outcome and totals.
std::string geojson_of(const v1::MakePathResponse& response);

// A line for each path that has points, with its name and totals. Its `clock_s` is the time on the scenario's
// clock at each coordinate, in lists nested as the coordinates are.
std::string geojson_of(std::span<const NamedPath> paths);

}  // namespace overland
