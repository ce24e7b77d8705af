#pragma once

#include <optional>

#include "terrain/import/draft/draft.h"
#include "terrain/report.h"

namespace overland {

// The side that was given, else the one that most roundabouts imply, else the right.
void choose_driving_side(std::optional<DrivingSide> given, const Draft& draft, RoadReport& report);

}  // namespace overland
