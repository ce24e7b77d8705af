#pragma once

#include <string>

#include "planner/search/lattice.h"

namespace overland {

// What keeps an exhausted search in.
struct Enclosure {
  std::string causes;  // Commonest first: "river.stream, slopes over 30%".
  bool meets_area_edge = false;
  bool meets_slope = false;
  bool may_have_a_gap = false;  // A barrier ends on its rim.
};

Enclosure enclosure_of(Lattice& lattice);

}  // namespace overland
