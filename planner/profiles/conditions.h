#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "planner/model/overrides.h"

namespace overland {

// What weather or a season does to an entity. All but `overrides` is relative, so it still makes sense for a
// profile that inherits it and has other figures. docs/choices.md explains each part.
struct Conditions {
  // Factors, by the name of a number of the profile or by the key of one of its tables.
  std::map<std::string, double> number_scales;
  std::map<std::string, double> time_factor_scales;
  std::map<std::string, double> surface_speed_scales;
  std::vector<std::string> firm_types;       // Crossed as open ground is.
  std::vector<std::string> closed_types;     // Roads are not followed, and the rest are impassable.
  std::vector<MobilityOverrides> overrides;  // Applied last, in order.
};

// An error begins with the key of a profile file's conditions, such as "scale.top_speed_kmh".
Expected<Mobility> in_conditions(Mobility mobility, const Conditions& conditions, const WorldNames& names);

}  // namespace overland
