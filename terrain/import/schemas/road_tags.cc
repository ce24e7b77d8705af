#include "terrain/import/schemas/road_tags.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace overland {
namespace {

constexpr float kLaneM = 3.25F;
constexpr float kSingleLaneRoadM = 4;
constexpr float kUsualFerrySpeedMps = 10 / 3.6F;
// The usual height of the bar over the way into a car park.
constexpr float kUsualHeightRestrictorM = 2.2F;

constexpr auto kUsualWidthsM = std::to_array<std::pair<std::string_view, float>>({{"road.motorway", 7.5},
                                                                                  {"road.trunk", 7.5},
                                                                                  {"road.primary", 7},
                                                                                  {"road.secondary", 6.5},
                                                                                  {"road.residential", 5.5},
                                                                                  {"road.unclassified", 5},
                                                                                  {"road.pedestrian", 5},
                                                                                  {"road.living_street", 4.5},
                                                                                  {"road.service", 4},
                                                                                  {"road.track", 3},
                                                                                  {"road.pier", 3},
                                                                                  {"road.cycleway", 2},
                                                                                  {"road.footway", 2},
                                                                                  {"road.bridleway", 2},
                                                                                  {"road.steps", 2},
                                                                                  {"road.corridor", 2},
                                                                                  {"road.path", 1},
                                                                                  {"road.via_ferrata", 1},
                                                                                  {"road.ladder", 1}});

using Keys = std::initializer_list<std::string_view>;

// Counted from 1. Zero if the value is not among the words.
std::uint8_t rank_of(const Tags& tags, std::string_view key, Keys words) {
  const auto* const found = tags.has(key) ? std::ranges::find(words, tags.word(key)) : words.end();
  return found == words.end() ? 0 : static_cast<std::uint8_t>(found - words.begin() + 1);
}

std::optional<float> least_of(const Tags& tags, Keys keys, std::optional<float> (*parse)(std::string_view)) {
  std::optional<float> least;
  for (const std::string_view key : keys) {
    if (const auto value = parse(tags.text(key)); value && (!least || value < least)) {
      least = value;
    }
  }
  return least;
}

// Of a list such as "agricultural;destination", the most permissive.
std::optional<Access> parse_access(std::string_view text) {
  std::optional<Access> best;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(';'), text.size());
    const std::string word = folded(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    const auto consider = [&](Access access, Keys words) {
      best = is_among(word, words) ? std::min(access, best.value_or(access)) : best;
    };
    consider(Access::kYes, {"yes", "permissive", "designated", "official", "public"});
    consider(Access::kFarmTraffic, {"agricultural", "forestry"});
    consider(Access::kDestination, {"destination", "delivery", "customers", "residents", "local"});
    consider(Access::kPrivate, {"private", "permit", "military", "restricted"});
    consider(Access::kNo, {"no", "emergency", "psv", "bus"});
  }
  return best;
}

std::optional<Access> first_access(const Tags& tags, Keys keys) {
  for (const std::string_view key : keys) {
    if (const auto access = parse_access(tags.text(key))) {
      return access;
    }
  }
  return std::nullopt;
}

// The most specific key wins. Empty if no key speaks of this mode.
std::optional<Access> stated_access(const Tags& tags, AccessMode mode) {
  if (mode == AccessMode::kFoot) {
    const auto general = first_access(tags, {"access"});
    const auto own = first_access(tags, {"foot"});
    // Signs for through traffic and farm traffic are meant for vehicles.
    return own ? own : (general && general < Access::kPrivate ? Access::kYes : general);
  }
  const auto general = first_access(tags, {"motor_vehicle", "vehicle", "access"});
  const auto car = first_access(tags, {"motorcar"});
  if (mode == AccessMode::kMotorcar) {
    return car ? car : general;
  }
  // A sign that bars cars bars lorries too, but one that admits cars does not admit them.
  const auto own = first_access(tags, {"hgv"});
  return own ? own : (car > Access::kYes ? std::max(car, general) : general);
}

// A lone vehicle may cross at the one-way class, which is the higher.
std::optional<float> load_class_of(const Tags& tags, Keys specific) {
  for (const Keys keys : {specific, Keys{"mlc", "mlc:oneway"}}) {
    std::optional<double> highest;
    for (const std::string_view key : keys) {
      highest = std::max(highest, parse_number(tags.text(key)));
    }
    if (highest > 0) {
      return static_cast<float>(std::min(highest.value_or(0), 1e6));
    }
  }
  return std::nullopt;
}

RoadAttributes limits_of(const Tags& tags) {
  RoadAttributes road{
      .max_height_m = least_of(tags, {"maxheight", "maxheight:physical"}, parse_length_m),
      .max_width_m = least_of(tags, {"maxwidth", "maxwidth:physical"}, parse_length_m),
      .max_length_m = parse_length_m(tags.text("maxlength")),
      .max_axle_load_t = parse_weight_t(tags.text("maxaxleload")),
      .max_hgv_weight_t = least_of(tags, {"maxweight:hgv", "maxweightrating:hgv"}, parse_weight_t),
      .wheeled_load_class = load_class_of(tags, {"mlc:wheeled", "mlc:wheeled_oneway", "mlc:wheeled:oneway"}),
      .tracked_load_class = load_class_of(tags, {"mlc:tracked", "mlc:tracked_oneway", "mlc:tracked:oneway"})};
  if (tags.is_set("impassable")) {
    road.obstructed.fill(true);
    road.obstruction = "destroyed or unfinished";
  }
  return road;
}

float carriageway_of(std::string_view type, const Tags& tags, const RoadAttributes& road) {
  if (const auto width_m = least_of(tags, {tags.has("width") ? "width" : "est_width"}, parse_length_m)) {
    return *width_m;
  }
  if (road.lanes > 0) {
    return std::max(kSingleLaneRoadM, kLaneM * static_cast<float>(road.lanes));
  }
  const auto* const usual =
      std::ranges::find_if(kUsualWidthsM, [&](const auto& entry) { return entry.first == type; });
  const float width_m = usual == kUsualWidthsM.end() ? kPlainRoad.carriageway_m : usual->second;
  // A one-way street has one lane, but one side of a main road has two, and a roundabout has room for a
  // lorry.
  const bool keeps_its_width =
      road.roundabout || is_among(type, {"road.motorway", "road.trunk", "road.primary"});
  return oneway_of(type, tags) == Oneway::kNo || keeps_its_width ? width_m
                                                                 : std::min(width_m, kSingleLaneRoadM + 0.5F);
}

void read_ferry(const Tags& tags, double length_m, RoadAttributes& road) {
  const auto duration_s = parse_duration_s(tags.text("duration"));
  road.ferry_speed_mps =
      duration_s && length_m > 0 ? static_cast<float>(length_m / *duration_s) : kUsualFerrySpeedMps;
  // A ferry that names only its passengers carries nothing else.
  const bool names_vehicles = first_access(tags, {"motorcar", "hgv", "motor_vehicle", "vehicle"}).has_value();
  const bool is_for_passengers =
      !names_vehicles && (tags.is_set("foot") || tags.is_set("bicycle") || tags.is("ferry", {"footway"}));
  for (const AccessMode mode : {AccessMode::kMotorcar, AccessMode::kHgv}) {
    if (is_for_passengers || road.access_for(mode) == Access::kNo) {
      road.obstructed[static_cast<std::size_t>(mode)] = true;
      road.obstruction = "a ferry that does not carry such vehicles";
    }
  }
}

bool stops(const std::string& barrier, bool is_locked, AccessMode mode, std::optional<Access> access) {
  if (is_locked) {
    return access != Access::kYes;
  }
  const bool is_admitted = access && access != Access::kNo;
  if (mode == AccessMode::kFoot) {
    return !is_admitted && is_among(barrier, {"wall", "fence", "hedge", "city_wall", "retaining_wall"});
  }
  const bool opens = barrier.ends_with("gate") ||
                     is_among(barrier, {"entrance", "cattle_grid", "border_control", "checkpoint",
                                        "toll_booth", "sally_port", "height_restrictor", "arch", "spikes"});
  return is_foot_gate(barrier) || (!opens && !is_admitted);
}

}  // namespace

Oneway oneway_of(std::string_view type, const Tags& tags) {
  const std::string value = tags.word("oneway");
  if (is_among(value, {"yes", "true", "1", "y", "f", "ft", "forward"})) {
    return Oneway::kForward;
  }
  if (is_among(value, {"-1", "reverse", "backward", "t", "tf"})) {
    return Oneway::kBackward;
  }
  if (value == "reversible") {
    return Oneway::kReversible;
  }
  const bool is_implied =
      tags.is("junction", {"roundabout", "circular"}) || (type == "road.motorway" && tags.has("highway"));
  return value.empty() && is_implied ? Oneway::kForward : Oneway::kNo;
}

std::optional<float> weight_limit_t(const Tags& tags) {
  return least_of(tags, {"maxweight", "maxweightrating"}, parse_weight_t);
}

RoadAttributes road_attributes_of(std::string_view type, const Tags& tags, double length_m) {
  RoadAttributes road = limits_of(tags);
  road.lanes = static_cast<std::uint8_t>(std::clamp(parse_number(tags.text("lanes")).value_or(0), 0.0, 20.0));
  road.track_grade = rank_of(tags, "tracktype", {"grade1", "grade2", "grade3", "grade4", "grade5"});
  road.sac_scale = rank_of(tags, "sac_scale",
                           {"hiking", "mountain_hiking", "demanding_mountain_hiking", "alpine_hiking",
                            "demanding_alpine_hiking", "difficult_alpine_hiking"});
  if (tags.is_set("via_ferrata_scale") || tags.is_set("ladder")) {
    road.sac_scale = 6;
  }
  road.smoothness = static_cast<Smoothness>(rank_of(
      tags, "smoothness", {"intermediate", "bad", "very_bad", "horrible", "very_horrible", "impassable"}));
  road.roundabout = tags.is("junction", {"roundabout", "circular"});
  road.ice_road = tags.is_set("ice_road");
  road.carriageway_m = carriageway_of(type, tags, road);
  for (const AccessMode mode : kAccessModes) {
    const bool is_barred =
        mode == AccessMode::kFoot ? tags.is_set("motorroad") : tags.is("service", {"emergency_access"});
    road.access[static_cast<std::size_t>(mode)] =
        stated_access(tags, mode).value_or(is_barred ? Access::kNo : Access::kYes);
  }
  if (type == "road.ferry") {
    read_ferry(tags, length_m, road);
  }
  return road;
}

RoadAttributes point_attributes_of(const Tags& tags, const std::string& barrier) {
  RoadAttributes point = limits_of(tags);
  if (barrier.empty()) {
    return point;
  }
  if (barrier == "height_restrictor" && !point.max_height_m) {
    point.max_height_m = kUsualHeightRestrictorM;
  }
  const bool is_locked = tags.is_set("locked");
  for (const AccessMode mode : kAccessModes) {
    const auto access = stated_access(tags, mode);
    point.access[static_cast<std::size_t>(mode)] = access.value_or(Access::kYes);
    if (stops(barrier, is_locked, mode, access)) {
      point.obstructed[static_cast<std::size_t>(mode)] = true;
      point.obstruction = (is_locked ? "locked " : "") + (barrier == "yes" ? "barrier" : barrier);
    }
  }
  std::ranges::replace(point.obstruction, '_', ' ');
  return point;
}

bool is_foot_gate(std::string_view barrier) {
  return is_among(barrier, {"stile", "kissing_gate", "turnstile", "wicket_gate", "cycle_barrier",
                            "full_height_turnstile", "horse_stile"});
}

}  // namespace overland
