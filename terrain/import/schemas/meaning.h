#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/gis/vector_file.h"
#include "terrain/import/draft/sources.h"

namespace overland {

// What a record stands for. A fenced meadow stands for two things.
struct Meaning {
  std::vector<std::string> types;
  std::string why_none;     // If there are no types.
  bool is_unknown = false;  // Nothing said what it is, as opposed to its being left out on purpose.
  bool modifies = false;    // As FeatureRule::modifies.
  std::vector<const FeatureRule*> rules;  // Those of the source that matched.
};

// By the source's rules, else a schema, else the source's kind, else the layer's name, else OSM tags. Also
// renames and adds to the record's tags as the rules and the schema say.
Meaning meaning_of(Record& record, const FeatureSource& source);

// By the part before the dot.
Kind kind_of(std::string_view type);
std::string_view name_of(Kind kind);

std::optional<Kind> kind_of_layer(std::string_view layer);
// What OSM tags make of an area, if anything.
std::optional<Kind> kind_of_area(const Tags& tags);
// Whether OSM tags describe the centre line of a river, stream or ditch.
bool is_waterway(const Tags& tags);

}  // namespace overland
