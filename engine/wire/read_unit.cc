#include "engine/wire/read_unit.h"

#include <fmt/format.h>

#include "engine/wire/read_position.h"
#include "engine/wire/read_request.h"
#include "planner/units/pace.h"
#include "planner/units/weakest.h"

namespace overland {
namespace {

constexpr std::size_t kMaxNameBytes = 256;
constexpr double kMaxGapM = 1000;
constexpr double kLongestSpellS = 86'400;
constexpr double kFurthestToFallInM = 50'000;

static_assert(static_cast<int>(Formation::kVee) == v1::FORMATION_VEE);

PlanRequest read_route(const v1::MakePathRequest& message, const ServedWorld& world,
                       const RequestPath& at) try {
  const RequestPath top;
  PlanRequest route = read_plan_request(message, world);
  if (message.start_speed_mps() != 0 || message.goal_speed_mps() != 0) {
    (top / (message.start_speed_mps() != 0 ? "start_speed_mps" : "goal_speed_mps"))
        .fail("a unit moves from rest to rest; leave it out");
  }
  if (message.search().has_horizon_m()) {
    (top / "search" / "horizon_m").fail("a unit is planned all the way; leave it out");
  }
  if (message.max_alternatives() != 0) {
    (top / "max_alternatives").fail("a unit takes one route; leave it out");
  }
  check_plan_request(route);
  for (std::size_t i = 0; i <= route.via.size(); ++i) {
    const Place& stop = i < route.via.size() ? route.via[i] : route.goal;
    if (distance(to_surface(stop.geodetic()), to_surface(route.start.geodetic())) > kFarthestGoalM) {
      const RequestPath via = top / "via";
      (i < route.via.size() ? via[i] : top / "goal")
          .fail(fmt::format("is over {:.0f} km from the start; split the march", kFarthestGoalM / 1000));
    }
  }
  return route;
} catch (const Failure& failure) {
  throw Failure(failure.error().inside(at.path()));
}

// Protobuf's merge would add a list to the one before, where a mobility's lists replace it.
void lay_over(const v1::Mobility& changes, v1::Mobility& mobility) {
  std::vector<const google::protobuf::FieldDescriptor*> given;
  v1::Mobility::GetReflection()->ListFields(changes, &given);
  for (const auto* field : given) {
    if (!field->is_map()) {
      v1::Mobility::GetReflection()->ClearField(&mobility, field);
    }
  }
  mobility.MergeFrom(changes);
}

Member read_member(const v1::Member& message, const v1::MakePathRequest& route, const ServedWorld& world,
                   const RequestPath& at) {
  v1::MakePathRequest own;
  own.set_profile(message.profile().empty() ? route.profile() : message.profile());
  own.set_metric(route.metric());
  own.set_conditions(route.conditions());
  *own.mutable_metric_parameters() = route.metric_parameters();
  *own.mutable_mobility() = route.mobility();
  lay_over(message.mobility(), *own.mutable_mobility());
  Member member{
      .mover = read_mover(own, world, at),
      .start_heading_deg =
          (at / "start_heading_deg")
              .within(given(message.has_start_heading_deg(), message.start_heading_deg()), -360, 360)};
  if (message.has_start()) {
    member.start = read_position(message.start(), world, at / "start");
  } else if (member.start_heading_deg) {
    (at / "start_heading_deg").fail("is the way that it faces at its start; give `start` too");
  }
  return member;
}

void check_starts(const Unit& unit, const RequestPath& at) {
  std::vector<Geocentric> starts;
  for (std::size_t i = 0; i < unit.members.size(); ++i) {
    const std::optional<Place>& start = unit.members[i].start;
    if (start.has_value() != unit.falls_in()) {
      (at[unit.falls_in() ? i : 0] / "start").fail("is missing; give a start for every member, or for none");
    }
    if (!start) {
      continue;
    }
    const Geocentric here = to_surface(start->geodetic());
    if (distance(here, to_surface(unit.route.start.geodetic())) > kFurthestToFallInM) {
      (at[i] / "start")
          .fail(fmt::format("is over {:.0f} km from the route's start; move it there first",
                            kFurthestToFallInM / 1000));
    }
    for (std::size_t other = 0; other < starts.size(); ++other) {
      const double widths_m =
          (unit.members[i].mover.mobility.width_m + unit.members[other].mover.mobility.width_m) / 2;
      if (distance(here, starts[other]) <= widths_m) {
        (at[i] / "start")
            .fail(fmt::format("is where members[{}] stands; give each a place of its own, or give no starts",
                              other));
      }
    }
    starts.push_back(here);
  }
}

void read_pace(const v1::Unit& message, const RequestPath& at, Unit& unit) {
  unit.gap_m = (at / "gap_m").within(given(message.has_gap_m(), message.gap_m()), 1, kMaxGapM);
  unit.speed_kmh = (at / "speed_kmh")
                       .within(given(message.has_speed_kmh(), message.speed_kmh()), kSlowestKmh, kFastestKmh);
  unit.catch_up_speed_kmh = (at / "catch_up_speed_kmh")
                                .within(given(message.has_catch_up_speed_kmh(), message.catch_up_speed_kmh()),
                                        unit.speed_kmh.value_or(kSlowestKmh), kFastestKmh);
  const Mobility weakest = weakest_of(unit).mobility;
  if (const double least_m = least_gap_m(unit, weakest); gap_of(unit, weakest) < least_m) {
    (at / "gap_m")
        .fail(fmt::format("got {}; members this long need {} or more to pass one another in this formation",
                          gap_of(unit, weakest), least_m));
  }
  if (message.has_halts()) {
    const RequestPath halts = at / "halts";
    const double every_s = (halts / "every_s").within(message.halts().every_s(), 60, kLongestSpellS);
    unit.halts = {every_s, (halts / "for_s").positive(message.halts().for_s(), every_s - 1)};
  }
}

}  // namespace

Unit read_unit(const v1::MoveUnitsRequest& request, int index, const ServedWorld& world,
               OverlayStore& overlays) {
  const RequestPath top;
  const RequestPath units = top / "units";
  const RequestPath at = units[index];
  const RequestPath members = at / "members";
  const v1::Unit& message = request.units(index);
  (at / "route").require(message.has_route(), "the places and times of the unit's move");
  members.require(!message.members().empty(), "at least one member");
  members.count_at_most(message.members_size(), kMaxMembers);
  if (message.name().size() > kMaxNameBytes) {
    (at / "name")
        .fail(fmt::format("got {} bytes, over the limit of {}", message.name().size(), kMaxNameBytes));
  }
  if (!v1::Formation_IsValid(message.formation())) {
    (at / "formation").fail("is not a formation; give a column, a line, a wedge or a vee");
  }
  Unit unit{
      .route = read_route(message.route(), world, at / "route"),
      .formation = static_cast<Formation>(std::max(message.formation(), v1::FORMATION_COLUMN)),
      .name = message.name().empty() ? at.path() : fmt::format("{} (\"{}\")", at.path(), message.name())};
  use_kept_overlay(message.route().overlay_hash(), overlays, at / "route", unit.route.mover);
  for (int i = 0; i < message.members_size(); ++i) {
    unit.members.push_back(read_member(message.members(i), message.route(), world, members[i]));
  }
  check_starts(unit, members);
  read_pace(message, at, unit);
  return unit;
}

}  // namespace overland
