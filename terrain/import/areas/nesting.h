#pragma once

#include <span>

#include "terrain/gis/areas.h"

namespace overland {

// Makes polygons of closed rings. An unspecified ring is outer or inner as its nesting shows, and an inner
// ring that no outer one holds is dropped.
Polygons nested(std::span<const Ring> outer, std::span<const Ring> inner,
                std::span<const Ring> unspecified = {});

}  // namespace overland
