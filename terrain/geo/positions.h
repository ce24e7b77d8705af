#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "terrain/geo/coordinates.h"
#include "terrain/geo/extent.h"

namespace overland {

// Positions as people write them. Heights come back as zero, and messages leave it to the caller to name the
// field or flag. All are thread-safe.

// The centre of the square that a reference names, with or without spaces.
Expected<Geodetic> from_mgrs(std::string_view reference);

// The square metre that holds a position, as "31T CH 78390 06440".
std::string to_mgrs(Geodetic position);

// "42.5,1.52", "42.5N 1.52E", degrees, minutes and seconds, or MGRS. Latitude comes first unless letters say
// otherwise.
Expected<Geodetic> parse_position(std::string_view text);

// A sentence saying so, if a position is outside an extent but would be inside with its latitude and
// longitude swapped.
std::optional<std::string> looks_swapped(Geodetic position, const Extent& extent);

}  // namespace overland
