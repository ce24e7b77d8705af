#include "terrain/import/schemas/meaning.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.h"
#include "terrain/import/schemas/rule_file.h"
#include "terrain/import/schemas/rule_matching.h"

namespace overland {
namespace {

constexpr std::array<std::string_view, 9> kKindNames{"road",      "river", "water",   "building", "barrier",
                                                     "landcover", "gate",  "railway", "unmapped"};
// A building that starts this high above the ground can be driven under.
constexpr float kHeadroomM = 4;

std::string first_word(const Tags& tags, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (tags.has(key)) {
      return tags.word(key);
    }
  }
  return {};
}

bool has_natural_ground(const Tags& tags) {
  return tags.is("natural",
                 {"wood", "scrub", "heath", "grassland", "fell", "tundra", "wetland", "marsh", "mud", "sand",
                  "beach", "dune", "shingle", "scree", "rock", "bare_rock", "glacier"});
}

// `natural` says what the ground is, and `landuse` only what it is for. Ground with several names gets one.
std::string cover_of(const Tags& tags) {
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
  const std::string name = has_natural_ground(tags)
                               ? first_word(tags, {"class", "natural"})
                               : first_word(tags, {"class", "landcover", "landuse", "natural", "fclass"});
  const auto* const usual =
      std::ranges::find_if(kUsual, [&](const auto& names) { return names.first == name; });
  return usual == kUsual.end() ? name : std::string(usual->second);
}

// Of the ways that are travelled along although they have no `highway` tag. Empty for any other.
std::string class_of_other_way(const Tags& tags) {
  if (tags.is("route", {"ferry"})) {
    return "ferry";
  }
  if (tags.is("man_made", {"pier"})) {
    return "pier";
  }
  return tags.is("leisure", {"slipway"}) ? "service" : "";
}

std::string class_of(Kind kind, const Tags& tags) {
  switch (kind) {
    case Kind::kRoad: {
      const std::string other = tags.has("highway") ? "" : class_of_other_way(tags);
      return other.empty() ? first_word(tags, {"highway", "class", "fclass"}) : other;
    }
    case Kind::kRiver:
      return first_word(tags, {"waterway", "class", "fclass"});
    case Kind::kBarrier:
      return tags.is("natural", {"cliff"}) ? "cliff" : first_word(tags, {"barrier", "class"});
    case Kind::kRailway:
      return first_word(tags, {"railway", "class", "fclass"});
    case Kind::kLandcover:
      return cover_of(tags);
    default:
      return {};
  }
}

std::vector<Kind> kinds_by_tags(const Record& record) {
  const Tags& tags = record.tags;
  std::vector<Kind> kinds;
  if (record.dimension < 1) {
    return kinds;
  }
  if (tags.has("highway") || !class_of_other_way(tags).empty()) {
    kinds.push_back(Kind::kRoad);
  }
  if (tags.is_set("barrier") || tags.is("natural", {"cliff"})) {
    kinds.push_back(Kind::kBarrier);
  }
  if (is_waterway(tags)) {
    kinds.push_back(Kind::kRiver);
  }
  if (tags.is("natural", {"coastline"})) {
    kinds.push_back(Kind::kWater);
  }
  if (record.dimension == 1 &&
      tags.is("railway", {"rail", "light_rail", "narrow_gauge", "subway", "funicular", "preserved", "tram",
                          "abandoned", "disused"})) {
    kinds.push_back(Kind::kRailway);
  }
  if (const auto area = kind_of_area(tags); area && record.dimension == 2) {
    kinds.push_back(*area);
  }
  return kinds;
}

bool is_off_the_ground(Kind kind, const Tags& tags) {
  if (tags.is("location", {"underground", "underwater", "roof", "rooftop"})) {
    return true;
  }
  if (kind == Kind::kBuilding) {
    return tags.is("building", {"roof", "carport", "canopy", "bridge"}) ||
           tags.is("parking", {"underground"}) || parse_length_m(tags.text("min_height")) >= kHeadroomM ||
           parse_number(tags.text("building:min_level")) >= 1;
  }
  return kind == Kind::kWater && (tags.is_set("covered") || tags.is_set("tunnel") || tags.is_set("bridge"));
}

// Empty if it is kept.
std::string why_left_out(Kind kind, const std::string& name, const Tags& tags) {
  const bool is_unused =
      is_among(name, {"proposed", "planned", "construction", "abandoned", "disused", "razed", "dismantled"});
  switch (kind) {
    case Kind::kRoad:
      if (is_unused) {
        return "road not in use (highway=" + name + ")";
      }
      return is_among(name, {"no", "platform", "bus_stop", "elevator", "rest_area", "services"})
                 ? "not a road (highway=" + name + ")"
                 : "";
    case Kind::kRailway:
      if (is_unused || tags.is_set("disused") || tags.is_set("abandoned")) {
        return "railway not in use";
      }
      return name == "tram" || tags.is_set("embedded") ? "a tramway, which lies in the street" : "";
    case Kind::kRiver:
      return {};
    default:
      break;
  }
  if (kind == Kind::kBarrier && is_among(name, {"kerb", "bollard", "cattle_grid", "toll_booth"})) {
    return "can be crossed (barrier=" + name + ")";
  }
  if (kind == Kind::kBuilding && tags.is("building", {"no"})) {
    return "not a building (building=no)";
  }
  return is_off_the_ground(kind, tags) ? fmt::format("a {} overhead or underground",
                                                     kind == Kind::kWater ? "body of water" : name_of(kind))
                                       : "";
}

bool is_dry_bed(Kind kind, const Tags& tags) {
  if (kind != Kind::kRiver && kind != Kind::kWater) {
    return false;
  }
  const bool is_usually_dry = tags.is_set("intermittent") || tags.is("waterway", {"wadi"}) ||
                              (!tags.has("intermittent") && tags.is("basin", {"detention", "infiltration"}));
  const bool is_piped =
      tags.is_set("tunnel") || tags.is_set("covered") || tags.is_set("bridge") || tags.has("location");
  return is_usually_dry && !is_piped && !tags.is_set("tidal") && !tags.is("natural", {"coastline"});
}

Meaning meaning_by_kinds(std::span<const Kind> kinds, const Record& record) {
  Meaning meaning;
  for (const Kind kind : kinds) {
    const std::string name = class_of(kind, record.tags);
    if (std::string why = record.dimension == 0 ? "" : why_left_out(kind, name, record.tags); !why.empty()) {
      meaning.why_none = std::move(why);
    } else if (is_dry_bed(kind, record.tags)) {
      meaning.types.emplace_back("landcover.dry_bed");
    } else {
      meaning.types.push_back(std::string(name_of(kind)) + (name.empty() || name == "yes" ? "" : "." + name));
    }
  }
  return meaning;
}

Meaning meaning_by_rule(const FeatureRule& rule, Record& record) {
  if (rule.leave_out) {
    return {.why_none = "left out by a rule of the world file"};
  }
  if (kind_of(rule.type) == Kind::kGate) {
    record.tags.add("barrier", "gate");
  }
  Meaning meaning = rule.kind ? meaning_by_kinds({&*rule.kind, 1}, record) : Meaning{.types = {rule.type}};
  meaning.modifies = rule.modifies;
  return meaning;
}

Meaning usual_meaning(const Record& record, std::optional<Kind> given) {
  // A route or a whole river has none of its ways' own tags, so it would bypass their limits and culverts.
  if (is_among(record.layer, {"multilinestrings", "other_relations"}) &&
      !record.tags.is("type", {"multilinestring"})) {
    return {.why_none = "an OSM relation of ways that are read on their own"};
  }
  given = given ? given : kind_of_layer(record.layer);
  if (given == Kind::kLandcover && kind_of_area(record.tags) == Kind::kWater) {
    given = Kind::kWater;
  }
  const std::vector<Kind> kinds = given ? std::vector{*given} : kinds_by_tags(record);
  if (kinds.empty()) {
    return {.why_none = "not a kind of feature that routes heed", .is_unknown = true};
  }
  return meaning_by_kinds(kinds, record);
}

// A built-in schema is only a guess about a file, so it never overrules what the user or the layer's name
// says.
Meaning meaning_by_schema(Record& record, const FeatureSource& source) {
  const auto guesses = record.is_osm ? std::span<const Schema>() : built_in_schemas();
  Tags translated;
  for (const Schema& schema : source.schema ? std::span(source.schema.get(), 1) : guesses) {
    const FeatureRule* rule = translate(schema, record.layer, record.tags, translated);
    if (rule == nullptr) {
      continue;
    }
    if (rule->leave_out) {
      const Meaning usual = usual_meaning(record, source.kind);
      return usual.is_unknown || source.schema ? Meaning{.why_none = "not a kind of feature that routes heed"}
                                               : usual;
    }
    if (source.schema || !source.kind || source.kind == rule->kind.value_or(kind_of(rule->type))) {
      record.tags = std::move(translated);
      return meaning_by_rule(*rule, record);
    }
  }
  return usual_meaning(record, source.kind);
}

}  // namespace

Meaning meaning_of(Record& record, const FeatureSource& source) {
  MatchedRules matched = match_rules(source.rules, record.layer, record.tags);
  // Of several attributes for one tag the first wins, so it is copied last.
  for (const auto& [ours, theirs] : std::views::reverse(source.attributes)) {
    if (const std::string_view value = record.tags.text(folded(theirs)); !value.empty()) {
      record.tags.replace(ours, value);
    }
  }
  add_tags_of(matched, record.tags);
  Meaning meaning = matched.decider != nullptr ? meaning_by_rule(*matched.decider, record)
                                               : meaning_by_schema(record, source);
  meaning.rules = std::move(matched.all);
  return meaning;
}

Kind kind_of(std::string_view type) {
  const auto* const found = std::ranges::find(kKindNames, kind_name_of(type));
  return static_cast<Kind>(found - kKindNames.begin());  // One past the last is kOther.
}

std::string_view name_of(Kind kind) {
  return kind == Kind::kOther ? "other" : kKindNames[static_cast<std::size_t>(kind)];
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
  const bool is_building = tags.is_set("building");
  if (is_building && !is_off_the_ground(Kind::kBuilding, tags)) {
    return Kind::kBuilding;
  }
  if (tags.is("natural", {"water"}) || tags.is("waterway", {"riverbank", "dock"}) ||
      (tags.is("landuse", {"reservoir", "basin"}) && !has_natural_ground(tags))) {
    return Kind::kWater;
  }
  if (has_natural_ground(tags) || tags.is_set("landuse") || tags.is_set("landcover")) {
    return Kind::kLandcover;
  }
  return is_building ? std::optional(Kind::kBuilding) : std::nullopt;
}

bool is_waterway(const Tags& tags) {
  return tags.is("waterway", {"river", "stream", "canal", "ditch", "drain", "tidal_channel", "wadi"});
}

}  // namespace overland
