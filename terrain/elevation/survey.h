#pragma once

#include <cstdint>
#include <optional>

namespace overland {

class Mosaic;

// What only reading every cell can tell.
struct ElevationSurvey {
  std::uint64_t cells = 0;
  std::uint64_t void_cells = 0;
  std::optional<double> lowest_m;  // Above each file's own datum. Empty if all is void.
  std::optional<double> highest_m;
  bool sampled = false;  // The world is large, and these figures are of evenly spread parts of it.
};

// Reads the files themselves, leaving the cache to plans. Throws Failure.
ElevationSurvey survey_elevation(const Mosaic& mosaic);

}  // namespace overland
