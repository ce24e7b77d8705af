#pragma once

#include <cstdint>
#include <random>

#include "planner/model/request.h"
#include "tests/support/landscape.h"

namespace overland::test {

// The same numbers for a seed with every standard library, which its distributions do not promise.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  double between(double min, double max) {
    return min + (max - min) * static_cast<double>(engine_()) / 0x1p32;
  }
  bool chance(double probability) { return between(0, 1) < probability; }
  PlanePoint within(double reach_m) { return {between(-reach_m, reach_m), between(-reach_m, reach_m)}; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

 private:
  std::mt19937 engine_;
};

// 1.6 km square, anywhere on Earth: hills, perhaps a void, a river with bridges, roads with traffic rules,
// lakes, walls, buildings and forest.
Landscape random_landscape(std::uint32_t seed);

// The same, with banks and pits a cell wide, long fences that have gaps, and patches of a raster named "mud".
Landscape rough_landscape(std::uint32_t seed);
double mud_at(PlanePoint cell_centre);  // 1 in a patch, and 0 elsewhere.

// Between two random places, for a built-in profile with random limits and metric; some with closed and
// costly zones. With `tasks`, some also have via points, headings, a goal radius or another move type.
PlanRequest random_request(const Landscape& land, std::uint32_t seed, bool tasks = true);

}  // namespace overland::test
