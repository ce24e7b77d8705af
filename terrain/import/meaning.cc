#include "terrain/import/meaning.h"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "base/text.h"

namespace overland {
namespace {

constexpr std::array<std::string_view, 9> kKindNames{"road",      "river", "water",   "building", "barrier",
                                                     "landcover", "gate",  "railway", "unmapped"};
constexpr double kGateWidthM = 4;
constexpr double kFootGateWidthM = 1.5;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string first_word(const Tags& tags, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (!tags.text(key).empty()) {
      return tags.word(key);
    }
  }
  return {};
}

// One name for ground that OSM has several for.
std::string usual_cover(const std::string& name) {
  constexpr auto kUsual =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"wood", "forest"},
                                                                    {"trees", "forest"},
                                                                    {"grassland", "grass"},
                                                                    {"farm", "farmland"},
                                                                    {"marsh", "wetland"},
                                                                    {"beach", "sand"},
                                                                    {"dune", "sand"},
                                                                    {"bare_rock", "rock"},
                                                                    {"scree", "rock"}});
  for (const auto& [other, usual] : kUsual) {
    if (name == other) {
      return std::string(usual);
    }
  }
  return name;
}

std::string class_of(Kind kind, const Tags& tags) {
  switch (kind) {
    case Kind::kRoad:
      return first_word(tags, {"highway", "class", "fclass"});
    case Kind::kRiver:
      return first_word(tags, {"waterway", "class", "fclass"});
    case Kind::kBarrier:
      return tags.word("natural") == "cliff" ? "cliff" : first_word(tags, {"barrier", "class"});
    case Kind::kLandcover:
      return usual_cover(first_word(tags, {"class", "landcover", "landuse", "natural", "fclass"}));
    default:
      return {};
  }
}

std::optional<Kind> kind_of_layer(std::string_view layer) {
  std::string name = folded(layer);
  std::erase(name, '_');
  if (name.ends_with('s')) {
    name.pop_back();
  }
  if (is_among(name, {"stream", "waterway"})) {
    return Kind::kRiver;
  }
  if (name == "lake") {
    return Kind::kWater;
  }
  if (name == "landuse") {
    return Kind::kLandcover;
  }
  const Kind kind = kind_of(name);
  return kind == Kind::kOther ? std::nullopt : std::optional(kind);
}

std::optional<Kind> kind_of_area(const Tags& tags) {
  const std::string natural = tags.word("natural");
  if (tags.is_set("building")) {
    return Kind::kBuilding;
  }
  if (natural == "water" || is_among(tags.word("waterway"), {"riverbank", "dock"}) ||
      is_among(tags.word("landuse"), {"reservoir", "basin"})) {
    return Kind::kWater;
  }
  if (tags.is_set("landuse") || tags.is_set("landcover") ||
      is_among(natural, {"wood", "scrub", "heath", "grassland", "fell", "tundra", "wetland", "marsh", "mud",
                         "sand", "beach", "dune", "shingle", "scree", "rock", "bare_rock", "glacier"})) {
    return Kind::kLandcover;
  }
  return std::nullopt;
}

std::vector<Kind> kinds_by_tags(const Record& record) {
  const Tags& tags = record.tags;
  std::vector<Kind> kinds;
  if (record.dimension < 1) {
    return kinds;
  }
  if (!tags.text("highway").empty()) {
    kinds.push_back(Kind::kRoad);
  }
  if (tags.is_set("barrier") || tags.word("natural") == "cliff") {
    kinds.push_back(Kind::kBarrier);
  }
  if (is_among(tags.word("waterway"), {"river", "stream", "canal", "ditch", "drain", "tidal_channel"})) {
    kinds.push_back(Kind::kRiver);
  }
  // The shore keeps routes off a sea that the elevation shows as flat ground.
  if (tags.word("natural") == "coastline") {
    kinds.push_back(Kind::kWater);
  }
  if (const auto area = kind_of_area(tags); area && record.dimension == 2) {
    kinds.push_back(*area);
  }
  return kinds;
}

// Empty if it is kept.
std::string why_left_out(Kind kind, const std::string& name) {
  if (kind == Kind::kRoad) {
    if (is_among(name,
                 {"proposed", "planned", "construction", "abandoned", "disused", "razed", "dismantled"})) {
      return "road not in use (highway=" + name + ")";
    }
    if (is_among(name, {"no", "platform", "bus_stop", "elevator", "rest_area", "services"})) {
      return "not a road (highway=" + name + ")";
    }
  }
  if (kind == Kind::kBarrier && is_among(name, {"kerb", "bollard", "cattle_grid", "toll_booth"})) {
    return "can be crossed (barrier=" + name + ")";
  }
  return {};
}

bool passes(const AttributeTest& test, const Tags& tags) {
  const std::string value = tags.word(folded(test.attribute));
  const auto number = parse_number(value);
  return std::ranges::any_of(test.values, [&](const std::string& wanted) {
    return wanted == "*" ? !value.empty()
                         : folded(wanted) == value || (number && number == parse_number(wanted));
  });
}

const FeatureRule* rule_for(const Record& record, const FeatureSource& source) {
  for (const FeatureRule& rule : source.rules) {
    if ((rule.layer.empty() || folded(rule.layer) == folded(record.layer)) &&
        std::ranges::all_of(rule.tests,
                            [&](const AttributeTest& test) { return passes(test, record.tags); })) {
      return &rule;
    }
  }
  return nullptr;
}

Level level_of(Kind kind, const Tags& tags) {
  const bool passage = kind == Kind::kRoad && tags.word("tunnel") == "building_passage";
  const bool tunnel = tags.is_set("tunnel") && !passage;
  if (tags.is_set("bridge") && (!tunnel || kind != Kind::kRiver)) {
    return Level::kBridge;
  }
  return tunnel ? Level::kTunnel : Level::kGround;
}

Oneway oneway_of(const Tags& tags) {
  const std::string value = tags.word("oneway");
  if (is_among(value, {"yes", "true", "1", "y", "f", "ft", "forward"})) {
    return Oneway::kForward;
  }
  if (is_among(value, {"-1", "reverse", "backward", "t", "tf"})) {
    return Oneway::kBackward;
  }
  const bool implied = tags.word("junction") == "roundabout" || tags.word("highway") == "motorway";
  return value.empty() && implied ? Oneway::kForward : Oneway::kNo;
}

}  // namespace

Meaning meaning_of(Record& record, const FeatureSource& source) {
  const FeatureRule* rule = rule_for(record, source);
  for (const auto& [ours, theirs] : source.attributes) {
    const std::string_view value = record.tags.text(folded(theirs));
    if (!value.empty()) {
      record.tags.replace(ours, value);
    }
  }
  if (rule != nullptr) {
    for (const auto& [key, value] : rule->tags) {
      record.tags.add(key, value);
    }
    if (rule->type.empty()) {
      return {.why_none = "left out by a rule of the world file", .rule = rule};
    }
    if (kind_of(rule->type) == Kind::kGate) {
      record.tags.add("barrier", "gate");
    }
    return {.types = {rule->type}, .rule = rule};
  }
  // A route or a whole river has none of its ways' own tags, so it would bypass their limits and culverts.
  if (is_among(record.layer, {"multilinestrings", "other_relations"}) &&
      record.tags.word("type") != "multilinestring") {
    return {.why_none = "an OSM relation of ways that are read on their own"};
  }
  auto given = source.kind ? source.kind : kind_of_layer(record.layer);
  if (given == Kind::kLandcover && kind_of_area(record.tags) == Kind::kWater) {
    given = Kind::kWater;
  }
  const std::vector<Kind> kinds = given ? std::vector{*given} : kinds_by_tags(record);
  if (kinds.empty()) {
    return {.why_none = "not a kind of feature that routes heed", .is_unknown = true};
  }
  Meaning meaning;
  for (const Kind kind : kinds) {
    const std::string name = class_of(kind, record.tags);
    meaning.why_none = why_left_out(kind, name);
    if (!meaning.why_none.empty()) {
      continue;
    }
    meaning.types.push_back(std::string(name_of(kind)) + (name.empty() || name == "yes" ? "" : "." + name));
  }
  return meaning;
}

Kind kind_of(std::string_view type) {
  const auto* const found = std::ranges::find(kKindNames, kind_name_of(type));
  return static_cast<Kind>(found - kKindNames.begin());  // One past the last is kOther.
}

std::string_view name_of(Kind kind) {
  return kind == Kind::kOther ? "other" : kKindNames[static_cast<std::size_t>(kind)];
}

Feature feature_of(Kind kind, const Tags& tags) {
  const bool is_road = kind == Kind::kRoad;
  return {.kind = kind,
          .level = level_of(kind, tags),
          .oneway = is_road ? oneway_of(tags) : Oneway::kNo,
          .ford = is_road && (tags.is_set("ford") || tags.word("highway") == "ford"),
          .width_m = parse_length_m(tags.text("width")),
          .depth_m = parse_length_m(tags.text("depth")),
          .max_speed_mps = parse_speed_mps(tags.text("maxspeed")),
          .max_weight_t = parse_weight_t(tags.text("maxweight")),
          .surface = tags.word("surface"),
          .name = std::string(tags.text("name"))};
}

std::vector<std::string_view> unread_quantities(const Feature& feature, const Tags& tags) {
  std::vector<std::string_view> keys;
  for (const auto& [key, value] :
       {std::pair("width", feature.width_m), std::pair("depth", feature.depth_m),
        std::pair("maxspeed", feature.max_speed_mps), std::pair("maxweight", feature.max_weight_t)}) {
    if (!value && tags.text(key).find_first_of("123456789") != std::string_view::npos) {
      keys.emplace_back(key);
    }
  }
  return keys;
}

std::optional<double> gate_width_m(const Record& record) {
  const std::string barrier = record.tags.word("barrier");
  const bool on_foot =
      is_among(barrier, {"stile", "kissing_gate", "turnstile", "wicket_gate", "cycle_barrier",
                         "full_height_turnstile", "horse_stile", "bollard"});
  if (!on_foot && kind_of_layer(record.layer) != Kind::kGate && !record.tags.is_set("entrance") &&
      !barrier.ends_with("gate") &&
      !is_among(barrier, {"entrance", "cattle_grid", "sally_port", "toll_booth"})) {
    return std::nullopt;
  }
  const auto width_m = parse_length_m(record.tags.text("width"));
  return width_m ? *width_m : (on_foot ? kFootGateWidthM : kGateWidthM);
}

bool is_ford(const Record& record) {
  return record.tags.is_set("ford") || record.tags.word("highway") == "ford" ||
         (record.tags.text("ford").empty() && is_among(folded(record.layer), {"ford", "fords"}));
}

}  // namespace overland
