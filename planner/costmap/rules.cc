#include "planner/costmap/rules.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner/costmap/road_access.h"
#include "planner/model/type_list.h"
#include "planner/model/type_names.h"

namespace overland {
namespace {

// OSRM's limits for a car, by RoadAttributes::track_grade and by Smoothness. Only tracks get past the last.
constexpr std::array kTrackGradeKmh{kFastestKmh, 60.0, 40.0, 30.0, 25.0, 20.0};
constexpr std::array kSmoothnessKmh{kFastestKmh, 80.0, 40.0, 20.0, 10.0, 5.0, 5.0};

float to_mps(double speed_kmh) { return static_cast<float>(speed_kmh * kMpsPerKmh); }

Going easier(Going a, Going b) {
  return {std::max(a.speed_limit_mps, b.speed_limit_mps), std::min(a.time_factor, b.time_factor)};
}

const RasterRange* range_holding(const RasterRule& rule, float value) {
  const auto range = std::ranges::find_if(rule.ranges, [value](const RasterRange& r) {
    return !(r.min && exceeds(*r.min, value)) && !(r.max && exceeds(value, *r.max));
  });
  return range == rule.ranges.end() ? nullptr : &*range;
}

RasterRange effect_of(const RasterRule& rule, float value) {
  if (std::isnan(value)) {
    return {};
  }
  if (const RasterRange* range = range_holding(rule, value)) {
    return *range;
  }
  switch (rule.values_are) {
    case RasterValues::kSpeedKmh:
      return value < kSlowestKmh ? RasterRange{.closed = true} : RasterRange{.speed_kmh = value};
    case RasterValues::kTimeFactor:
      return {.time_factor = std::clamp<double>(value, 1, kMaxFactor)};
    case RasterValues::kCostFactor:
      return {.cost_factor = std::clamp<double>(value, 1, kMaxFactor)};
    case RasterValues::kIgnored:
      break;
  }
  return {};
}

}  // namespace

Rules::Rules(const World& world, const Mobility& mobility) : mobility_(&mobility) {
  const double top_kmh = mobility.top_speed_kmh;
  ground_ = {to_mps(std::min(mobility.speed_by_type_kmh.find(kOpenGround).value_or(top_kmh), top_kmh)),
             static_cast<float>(mobility.time_factor_by_type.find(kOpenGround).value_or(1))};
  plain_road_ = rule_for("road");
  wading_speed_mps_ = to_mps(mobility.speed_by_type_kmh.find("river").value_or(top_kmh));
  easiest_across_ = ground_;
  easiest_along_ = plain_road_.going;

  const auto names = world.features().type_names();
  types_.reserve(names.size());
  for (const std::string& name : names) {
    const bool in_network = world.network().has_type(static_cast<TypeIndex>(types_.size()));
    const TypeRule& rule = types_.emplace_back(rule_for(name));
    const std::string_view kind = kind_name_of(name);
    if (!rule.shunned && (rule.preferred || kind == "gate")) {
      easiest_along_ = easier(easiest_along_, rule.going);
      follows_some_line_ = follows_some_line_ || in_network;
    }
    if (kind == "road") {
      blocks_some_road_ = blocks_some_road_ || rule.impassable;
    } else {
      easiest_across_ = easier(easiest_across_, rule.going);
    }
  }
  for (const RasterRule& rule : mobility.rasters) {
    const auto rasters = world.raster_names();
    if (const auto found = std::ranges::find(rasters, rule.raster); found != rasters.end()) {
      rasters_.push_back(static_cast<std::size_t>(found - rasters.begin()));
      raster_rules_.push_back(&rule);
      if (rule.values_are != RasterValues::kIgnored ||
          !std::ranges::all_of(rule.ranges, &RasterRange::closed)) {
        priced_rasters_.push_back(rasters_.back());
      }
    }
  }
}

Rules::TypeRule Rules::rule_for(std::string_view type) const {
  const Mobility& mobility = *mobility_;
  const std::size_t preferred = closeness(mobility.preferred_types, type);
  const std::size_t named = closeness(mobility.impassable_types, type);
  const bool impassable = named > 0 && named > closeness(mobility.passable_types, type);
  const auto speed_kmh = mobility.speed_by_type_kmh.find(type);
  const double usual_factor = kind_name_of(type) == "road" ? 1 : ground_.time_factor;
  return {
      .going = {speed_kmh ? to_mps(std::min(*speed_kmh, mobility.top_speed_kmh)) : ground_.speed_limit_mps,
                static_cast<float>(mobility.time_factor_by_type.find(type).value_or(usual_factor))},
      .impassable = impassable,
      .preferred = preferred > 0,
      // A mover that prefers "road" but cannot cross "road.motorway" does not want to follow the motorway.
      .shunned = (impassable && named > preferred) || closeness(mobility.forbidden_types, type) > 0,
      .limited_access =
          !mobility.ignore_traffic_rules &&
          (type == "road.motorway" || type == "road.motorway_link" || kind_name_of(type) == "railway")};
}

const Rules::TypeRule& Rules::rule_of(const Feature& feature) const {
  return feature.type == 0 && feature.kind == Kind::kRoad ? plain_road_ : types_[feature.type];
}

bool Rules::blocks(const Feature& feature) const {
  const bool named = rule_of(feature).impassable;
  if (feature.kind != Kind::kRiver && feature.kind != Kind::kWater) {
    return named;
  }
  if (feature.level != Level::kGround) {
    return false;
  }
  if (named && mobility_->impassable_is_absolute) {
    return true;
  }
  return !mobility_->swims &&
         (feature.depth_m ? exceeds(*feature.depth_m, mobility_->fording_depth_m) : named);
}

bool Rules::follows(const Feature& line, bool forward) const {
  const TypeRule& rule = rule_of(line);
  return !rule.shunned && (line.kind == Kind::kGate ||
                           (rule.preferred && closed_by(line, forward, *mobility_) == ClosedBy::kNothing));
}

bool Rules::is_destination_only(const Feature& line) const {
  const Access access = line.road().access_for(access_mode_of(*mobility_));
  const bool is_through_route =
      access == Access::kYes || (access == Access::kFarmTraffic && mobility_->uses_farm_tracks);
  return !is_through_route && !mobility_->ignore_traffic_rules;
}

std::string Rules::why_closed(const Feature& line, bool forward) const {
  if (follows(line, forward)) {
    return {};
  }
  const TypeRule& rule = rule_of(line);
  if (rule.shunned || !rule.preferred) {
    return rule.shunned ? "a forbidden type" : "not a preferred type";
  }
  return describe(closed_by(line, forward, *mobility_), line, *mobility_);
}

bool Rules::obeys(const TurnRestriction& restriction) const {
  return !mobility_->ignore_traffic_rules && restriction.binds(access_mode_of(*mobility_));
}

bool Rules::bars_surface(const Feature& line) const {
  const TypeRule& rule = rule_of(line);
  return rule.preferred ? !follows(line, true) || !follows(line, false) : rule.shunned || rule.limited_access;
}

Going Rules::along(const Feature& line) const {
  Going going = rule_of(line).going;
  const auto limit_to = [&going](float speed_mps) {
    going.speed_limit_mps = std::min(going.speed_limit_mps, std::max(speed_mps, to_mps(kSlowestKmh)));
  };
  if (const auto speed_kmh =
          line.surface.empty() ? std::nullopt : mobility_->speed_by_surface_kmh.find(line.surface)) {
    limit_to(to_mps(*speed_kmh));
  }
  const RoadAttributes& road = line.road();
  if (road.ferry_speed_mps) {
    limit_to(*road.ferry_speed_mps);
  }
  if (!mobility_->pedestrian) {
    limit_to(to_mps(std::min(kTrackGradeKmh[road.track_grade],
                             kSmoothnessKmh[static_cast<std::size_t>(road.smoothness)])));
  }
  if (line.max_speed_mps && !mobility_->ignore_traffic_rules && !mobility_->pedestrian) {
    limit_to(*line.max_speed_mps);
  }
  if (line.ford) {
    limit_to(wading_speed_mps_);
  }
  return going;
}

Going Rules::across(const Feature& area) const {
  return area.kind == Kind::kRoad || area.kind == Kind::kUnmapped ? ground_ : rule_of(area).going;
}

void Rules::apply_raster(std::size_t raster, std::span<const float> values, std::span<float> speed_limit_mps,
                         std::span<float> time_factor, std::span<float> cost_factor) const {
  const RasterRule& rule =
      *raster_rules_[static_cast<std::size_t>(std::ranges::find(rasters_, raster) - rasters_.begin())];
  RasterRange effect;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i == 0 || values[i] != values[i - 1]) {  // Classes come in runs.
      effect = effect_of(rule, values[i]);
    }
    speed_limit_mps[i] = std::min(speed_limit_mps[i], to_mps(effect.speed_kmh.value_or(HUGE_VAL)));
    time_factor[i] *= static_cast<float>(effect.time_factor.value_or(1));
    cost_factor[i] =
        effect.closed ? kRefused : cost_factor[i] * static_cast<float>(effect.cost_factor.value_or(1));
  }
}

}  // namespace overland
