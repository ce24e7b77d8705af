#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/gis/vector_file.h"
#include "terrain/import/load.h"

namespace overland {

// What a record stands for. A fenced meadow stands for two things.
struct Meaning {
  std::vector<std::string> types;
  std::string why_none;               // If there are no types.
  bool is_unknown = false;            // Nothing said what it is, as opposed to its being left out on purpose.
  const FeatureRule* rule = nullptr;  // The one that said so, if any.
};

// By the source's rules, else its kind, else the layer's name, else OSM tags. First renames and adds to the
// record's tags as the source says.
Meaning meaning_of(Record& record, const FeatureSource& source);

// By the part before the dot.
Kind kind_of(std::string_view type);
std::string_view name_of(Kind kind);

// All but the type, the id and the shape.
Feature feature_of(Kind kind, const Tags& tags);

// The keys of the quantities that the tags give a number for, and that the feature still lacks.
std::vector<std::string_view> unread_quantities(const Feature& feature, const Tags& tags);

// How wide a gap a point or line opens in a barrier. Empty if it is no gate.
std::optional<double> gate_width_m(const Record& record);
bool is_ford(const Record& record);

}  // namespace overland
