#include "planner/costmap/road_penalties.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace overland {
namespace {

// OSRM's figures for a car: the most that a turn takes, and what a U-turn adds.
constexpr double kTurnS = 7.5;
constexpr double kUTurnS = 20;

// A driver would sooner go on for half a minute, to a roundabout or a side street, than turn round in the
// road.
constexpr double kMidRoadUTurnS = 60;

// A turn sharper than the angle with this cosine, 150 degrees, is a U-turn.
constexpr double kUTurnCosine = -0.866;

// A search for the least time ignores preferences, but a kerb or a gate still takes about this long.
constexpr double kMostRealDelayS = 15;

constexpr double kLeastAccessPenaltyS = 120;

// The share of the verge penalty that a private road charges, since entering it has been paid for already.
constexpr double kPrivateVergeShare = 0.25;

double cost_of_preference(QueryContext& context, double seconds) {
  switch (context.permissions.objective()) {
    case Objective::kTime:
      return std::min(seconds, kMostRealDelayS);
    case Objective::kLength:
      return 0;
    case Objective::kMetricCost:
      break;
  }
  return context.segments.cost_of_penalty(seconds);
}

}  // namespace

double joining_cost(QueryContext& context, const Feature& road) {
  const Permissions& permissions = context.permissions;
  const bool is_fenced = road.kind == Kind::kRoad && permissions.rules().is_limited_access(road);
  return is_fenced && permissions.move_type() != MoveType::kCrossCountry
             ? context.segments.cost_of_penalty(kLastResortS)
             : 0;
}

double leaving_cost(QueryContext& context, const Feature& road) {
  const Permissions& permissions = context.permissions;
  if (road.kind != Kind::kRoad || permissions.move_type() == MoveType::kCrossCountry) {
    return 0;
  }
  const double share = permissions.rules().is_destination_only(road) ? kPrivateVergeShare : 1;
  return joining_cost(context, road) +
         cost_of_preference(context, share * permissions.mobility().verge_penalty_s);
}

double access_cost(QueryContext& context, const Feature& from, const Feature& to) {
  const Rules& rules = context.permissions.rules();
  if (&from == &to || rules.is_destination_only(from) || !rules.is_destination_only(to)) {
    return 0;
  }
  return cost_of_preference(context,
                            std::max(kLeastAccessPenaltyS, context.permissions.mobility().verge_penalty_s));
}

double junction_cost(QueryContext& context, double angle) {
  const Mobility& mobility = context.permissions.mobility();
  if (mobility.pedestrian) {
    return 0;
  }
  const double cosine = std::cos(angle);
  const double turning_round_s = cosine < kUTurnCosine ? kUTurnS + mobility.tight_turn_time_s : 0;
  return context.segments.cost_of_delay(kTurnS * (1 - cosine) / 2 + turning_round_s);
}

double turning_round_cost(QueryContext& context) {
  return junction_cost(context, std::numbers::pi) + context.segments.cost_of_delay(kMidRoadUTurnS);
}

}  // namespace overland
