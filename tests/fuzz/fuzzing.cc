#include "tests/fuzz/fuzzing.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

namespace overland::test {

void require(bool kept, std::string_view promise, std::string_view detail) {
  if (!kept) {
    fmt::print(stderr, "Broken promise: {}. {}\n", promise, detail);
    std::abort();
  }
}

void require_on_earth(double latitude_deg, double longitude_deg) {
  require(std::abs(latitude_deg) <= 90 && std::abs(longitude_deg) <= 180, "an accepted position is on Earth");
}

const Worlds& sample_worlds() {
  static const std::unique_ptr<Worlds> loaded = Worlds::load({}).value();
  return *loaded;
}

}  // namespace overland::test
