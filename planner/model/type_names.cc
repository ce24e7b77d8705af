#include "planner/model/type_names.h"

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>
#include <vector>

#include "base/text.h"
#include "terrain/features/feature.h"

namespace overland {
namespace {

// Each kind, with the classes that OpenStreetMap commonly gives it, if they are read.
constexpr std::array<std::pair<const char*, const char*>, 8> kStandardClasses{{
    {"river", "river stream canal ditch drain tidal_channel"},
    {"water", ""},
    {"building", ""},
    {"barrier", "cliff city_wall dam ditch fence guard_rail hedge retaining_wall wall"},
    {"gate", ""},
    {"railway", "rail light_rail narrow_gauge subway funicular preserved"},
    {"landcover",
     "forest scrub heath meadow grass farmland orchard vineyard wetland sand rock glacier residential "
     "industrial mud dry_bed bare tundra"},
    {"road",
     "motorway trunk primary secondary tertiary motorway_link trunk_link primary_link secondary_link "
     "tertiary_link unclassified residential service living_street track road busway raceway footway path "
     "steps "
     "pedestrian cycleway bridleway corridor platform elevator via_ferrata construction proposed "
     "bus_guideway escape ladder pier ferry"},
}};

const std::vector<std::string>& standard_types() {
  static const std::vector<std::string> types = [] {
    std::vector<std::string> names;
    for (const auto& [kind, classes] : kStandardClasses) {
      names.emplace_back(kind);
      std::istringstream words(classes);
      for (std::string word; words >> word;) {
        names.push_back(std::string(kind) + '.' + word);
      }
    }
    return names;
  }();
  return types;
}

}  // namespace

bool is_known_type(std::string_view name, std::span<const std::string> world_types) {
  const auto is_named = [name](const std::string& type) { return type_matches(name, type); };
  return name != kOpenGround &&
         (std::ranges::any_of(standard_types(), is_named) || std::ranges::any_of(world_types, is_named));
}

std::string nearest_type(std::string_view name, std::span<const std::string> world_types) {
  std::vector<std::string_view> candidates;
  for (const auto types : {world_types, std::span<const std::string>(standard_types())}) {
    for (const std::string& type : types) {
      if (type.ends_with('.' + std::string(name))) {  // A class without its kind.
        return type;
      }
      if (type != kOpenGround) {
        candidates.insert(candidates.end(), {type, kind_name_of(type)});
      }
    }
  }
  return std::string(nearest_word(name, candidates));
}

}  // namespace overland
