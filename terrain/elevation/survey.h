#pragma once

#include "terrain/elevation/mosaic.h"
#include "terrain/report.h"

namespace overland {

// Reads the files themselves, leaving the cache to plans. Throws Failure.
ElevationSurvey survey_elevation(const Mosaic& mosaic);

}  // namespace overland
