#include "planner/costmap/road_access.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/model/load.h"

namespace overland {
namespace {

constexpr double kHeaviestCarT = 3.5;
constexpr float kUnknownFordDepthM = 0.5F;
constexpr int kLeastClimbingSacScale = 5;

bool is_over(double value, std::optional<float> limit) { return limit && exceeds(value, *limit); }

std::optional<float> load_class_limit(const RoadAttributes& road, const Mobility& mobility) {
  return mobility.tracked ? road.tracked_load_class : road.wheeled_load_class;
}

std::optional<float> weight_limit_t(const Feature& line, const Mobility& mobility) {
  const auto for_goods =
      access_mode_of(mobility) == AccessMode::kHgv ? line.road().max_hgv_weight_t : std::nullopt;
  return for_goods ? for_goods : line.max_weight_t;
}

ClosedBy closed_by_its_state(const Feature& line, const Mobility& mobility) {
  const RoadAttributes& road = line.road();
  if (road.obstructs(access_mode_of(mobility))) {
    return ClosedBy::kObstruction;
  }
  if (is_over(mobility.width_m, line.width_m)) {
    return ClosedBy::kNarrow;
  }
  if (line.ford && !mobility.swims &&
      exceeds(line.depth_m.value_or(kUnknownFordDepthM), mobility.fording_depth_m)) {
    return ClosedBy::kDeepFord;
  }
  if (road.ice_road) {
    return ClosedBy::kIceRoad;
  }
  return road.sac_scale >= kLeastClimbingSacScale ? ClosedBy::kClimb : ClosedBy::kNothing;
}

ClosedBy closed_to_vehicle(const RoadAttributes& road, const Mobility& mobility) {
  if (road.smoothness == Smoothness::kImpassable && !mobility.tracked) {
    return ClosedBy::kSurface;
  }
  if (is_over(mobility.height_m, road.max_height_m)) {
    return ClosedBy::kHeightLimit;
  }
  if (is_over(mobility.width_m, road.max_width_m)) {
    return ClosedBy::kWidthLimit;
  }
  return is_over(load_class(mobility), load_class_limit(road, mobility)) ? ClosedBy::kLoadClass
                                                                         : ClosedBy::kNothing;
}

ClosedBy closed_by_law(const Feature& line, bool forward, const Mobility& mobility) {
  const RoadAttributes& road = line.road();
  if (road.access_for(access_mode_of(mobility)) == Access::kNo) {
    return ClosedBy::kAccess;
  }
  if (mobility.pedestrian) {
    return ClosedBy::kNothing;
  }
  if (is_over(mobility.mass_t, weight_limit_t(line, mobility))) {
    return ClosedBy::kWeightLimit;
  }
  if (is_over(axle_load_t(mobility), road.max_axle_load_t)) {
    return ClosedBy::kAxleLimit;
  }
  if (is_over(mobility.length_m, road.max_length_m)) {
    return ClosedBy::kLengthLimit;
  }
  const bool is_allowed =
      line.oneway == Oneway::kNo || line.oneway == (forward ? Oneway::kForward : Oneway::kBackward);
  return is_allowed ? ClosedBy::kNothing : ClosedBy::kOneWay;
}

std::string with_limit(std::string_view what, std::optional<float> limit, std::string_view unit) {
  return fmt::format("{} {:.3g}{}", what, limit.value_or(0), unit);
}

}  // namespace

AccessMode access_mode_of(const Mobility& mobility) {
  if (mobility.pedestrian) {
    return AccessMode::kFoot;
  }
  return mobility.mass_t > kHeaviestCarT ? AccessMode::kHgv : AccessMode::kMotorcar;
}

ClosedBy closed_by(const Feature& line, bool forward, const Mobility& mobility) {
  ClosedBy cause = closed_by_its_state(line, mobility);
  if (cause == ClosedBy::kNothing && !mobility.pedestrian) {
    cause = closed_to_vehicle(line.road(), mobility);
  }
  if (cause == ClosedBy::kNothing && !mobility.ignore_traffic_rules) {
    cause = closed_by_law(line, forward, mobility);
  }
  return cause;
}

std::string describe(ClosedBy cause, const Feature& line, const Mobility& mobility) {
  constexpr std::array kTraffic{"pedestrians", "cars", "vehicles over 3.5 t"};
  const RoadAttributes& road = line.road();
  switch (cause) {
    case ClosedBy::kNothing:
      break;
    case ClosedBy::kObstruction:
      return road.obstruction;
    case ClosedBy::kNarrow:
      return with_limit("only", line.width_m, " m wide");
    case ClosedBy::kDeepFord:
      return line.depth_m ? with_limit("ford", line.depth_m, " m deep") : "ford of unknown depth";
    case ClosedBy::kIceRoad:
      return "ice road";
    case ClosedBy::kClimb:
      return "needs climbing";
    case ClosedBy::kSurface:
      return "impassable on wheels";
    case ClosedBy::kHeightLimit:
      return with_limit("height limit", road.max_height_m, " m");
    case ClosedBy::kWidthLimit:
      return with_limit("width limit", road.max_width_m, " m");
    case ClosedBy::kLoadClass:
      return with_limit("load class", load_class_limit(road, mobility), "");
    case ClosedBy::kAccess:
      return fmt::format("no access for {}", kTraffic[static_cast<std::size_t>(access_mode_of(mobility))]);
    case ClosedBy::kWeightLimit:
      return with_limit("weight limit", weight_limit_t(line, mobility), " t");
    case ClosedBy::kAxleLimit:
      return with_limit("axle load limit", road.max_axle_load_t, " t");
    case ClosedBy::kLengthLimit:
      return with_limit("length limit", road.max_length_m, " m");
    case ClosedBy::kOneWay:
      return line.oneway == Oneway::kReversible ? "one way, in a direction that changes" : "one way";
  }
  return {};
}

}  // namespace overland
