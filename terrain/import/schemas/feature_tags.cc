#include "terrain/import/schemas/feature_tags.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "terrain/import/schemas/meaning.h"
#include "terrain/import/schemas/road_tags.h"

namespace overland {
namespace {

constexpr double kGateWidthM = 4;
constexpr double kFootGateWidthM = 1.5;
// How much of a road a point applies to.
constexpr double kBarrierSectionM = 2;
constexpr double kFordSectionM = 10;
constexpr double kBridgeSectionM = 20;
// An OSM node is on a road only if it is one of the road's own. Other points are placed by hand.
constexpr double kOsmReachM = 0.005;
constexpr double kReachM = 1;

Level level_of(Kind kind, const Tags& tags) {
  const bool is_river = kind == Kind::kRiver;
  const bool is_passage = kind == Kind::kRoad && tags.is("tunnel", {"building_passage"});
  const bool is_buried = (is_river && tags.is_set("covered")) ||
                         ((is_river || kind == Kind::kRailway) && tags.is("location", {"underground"}));
  const bool is_tunnel = (tags.is_set("tunnel") && !is_passage) || is_buried;
  if ((tags.is_set("bridge") && !(is_river && is_tunnel)) ||
      (is_river && tags.is("location", {"overhead"}))) {
    return Level::kBridge;
  }
  return is_tunnel ? Level::kTunnel : Level::kGround;
}

bool is_ford(const Record& record) {
  return record.tags.is_set("ford") || record.tags.is("highway", {"ford"}) ||
         (!record.tags.has("ford") && is_among(folded(record.layer), {"ford", "fords"}));
}

}  // namespace

Feature feature_of(std::string_view type, const Tags& tags, double length_m) {
  const Kind kind = kind_of(type);
  Feature feature{.kind = kind,
                  .level = level_of(kind, tags),
                  .width_m = parse_length_m(tags.text("width")),
                  .depth_m = parse_length_m(tags.text("depth")),
                  .max_speed_mps = parse_speed_mps(tags.text("maxspeed")),
                  .max_weight_t = weight_limit_t(tags),
                  .surface = tags.word("surface"),
                  .name = std::string(tags.text("name"))};
  if (kind == Kind::kRoad) {
    feature.oneway = oneway_of(type, tags);
    feature.ford = tags.is_set("ford") || tags.is("highway", {"ford"});
    feature.road_attributes =
        std::make_shared<const RoadAttributes>(road_attributes_of(type, tags, length_m));
    feature.level = feature.is_ferry() ? Level::kBridge : feature.level;
  }
  return feature;
}

std::vector<std::string_view> unread_quantities(const Tags& tags) {
  using Quantity = std::pair<std::string_view, std::optional<float> (*)(std::string_view)>;
  constexpr auto kQuantities = std::to_array<Quantity>({{"width", parse_length_m},
                                                        {"depth", parse_length_m},
                                                        {"maxspeed", parse_speed_mps},
                                                        {"maxweight", parse_weight_t},
                                                        {"maxheight", parse_length_m},
                                                        {"maxwidth", parse_length_m},
                                                        {"maxlength", parse_length_m},
                                                        {"maxaxleload", parse_weight_t}});
  std::vector<std::string_view> keys;
  for (const auto& [key, parse] : kQuantities) {
    if (tags.text(key).find_first_of("123456789") != std::string_view::npos && !parse(tags.text(key))) {
      keys.push_back(key);
    }
  }
  return keys;
}

std::optional<double> gate_width_m(const Record& record) {
  const std::string barrier = record.tags.word("barrier");
  const bool on_foot = is_foot_gate(barrier) || barrier == "bollard";
  if (!on_foot && kind_of_layer(record.layer) != Kind::kGate && !record.tags.is_set("entrance") &&
      !barrier.ends_with("gate") &&
      !is_among(barrier, {"entrance", "cattle_grid", "sally_port", "toll_booth"})) {
    return std::nullopt;
  }
  const auto width_m = parse_length_m(record.tags.text("width"));
  return width_m ? *width_m : (on_foot ? kFootGateWidthM : kGateWidthM);
}

std::optional<LineModifier> point_modifier_of(const Record& record, bool is_crossing) {
  const Tags& tags = record.tags;
  const bool in_gate_layer = kind_of_layer(record.layer) == Kind::kGate;
  const bool is_barrier = (tags.is_set("barrier") && !tags.is("barrier", {"kerb"})) || in_gate_layer;
  const RoadAttributes rules =
      point_attributes_of(tags, is_barrier ? (tags.has("barrier") ? tags.word("barrier") : "gate") : "");
  LineModifier point{.reach_m = record.is_osm ? kOsmReachM : kReachM,
                     .gap_m = gate_width_m(record).value_or(0)};
  if (is_ford(record)) {
    point.section_m = kFordSectionM;
  } else if (is_crossing) {
    point.section_m = kBridgeSectionM;
  } else if (is_barrier || rules != kPlainRoad || weight_limit_t(tags)) {
    point.section_m = kBarrierSectionM;
  }
  if (tags.is_set("locked")) {
    point.gap_m = rules.obstructs(AccessMode::kFoot) ? 0 : std::min(point.gap_m, kFootGateWidthM);
  }
  if (point.section_m == 0 && point.gap_m == 0) {
    return std::nullopt;
  }
  point.feature = {.kind = Kind::kRoad,
                   .level = is_crossing ? level_of(Kind::kRoad, tags) : Level::kGround,
                   .ford = is_ford(record),
                   .width_m = is_barrier || is_crossing ? parse_length_m(tags.text("width")) : std::nullopt,
                   .depth_m = parse_length_m(tags.text("depth")),
                   .max_weight_t = weight_limit_t(tags),
                   .name = std::string(tags.text("name")),
                   .road_attributes = std::make_shared<const RoadAttributes>(rules)};
  return point;
}

}  // namespace overland
