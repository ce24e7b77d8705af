#include "planner/units/unit_route.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "planner/check.h"
#include "planner/schedule/wait_or_go_round.h"
#include "planner/units/formation.h"
#include "planner/units/pace.h"
#include "planner/units/weakest.h"

namespace overland {
namespace {

constexpr int kMostReplans = 4;
constexpr double kKeepOutM = 3;
constexpr double kMostRoomM = 200;
constexpr double kSpareRoomM = 5;
constexpr double kMostLongerForRoom = 1.2;

struct Objection {
  std::size_t member = 0;
  PathCheck check;
};

// One mobility cannot say everything of a mixed unit: a bridge has a class for tracks and one for wheels, and
// a road may be closed to people alone. So each kind of member checks the route for itself.
std::optional<Objection> objection_to(const Path& path, const Unit& unit, const Mover& weakest,
                                      const Theatre& theatre) {
  const std::vector<std::size_t> kinds = kinds_of(unit.members);
  if (kinds.size() == 1) {
    return std::nullopt;
  }
  std::vector<FollowedPoint> points;
  for (const PathPoint& point : path.points) {
    points.push_back({point.geodetic, point.way, point.escaping, point.reversing});
  }
  for (const std::size_t kind : kinds) {
    Mover mover = moving_as(weakest, unit.members[kind].mover);
    // It follows the others' line through bends, which may be further from a road's middle than its own.
    mover.mobility.turning_radius_m = weakest.mobility.turning_radius_m;
    const Expected<PathCheck> check =
        check_path(theatre.world, theatre.metrics, {mover, points}, theatre.control);
    if (!check) {
      throw Failure(check.error());
    }
    if (check->problem == PathProblem::kBlocked) {
      return Objection{kind, *check};
    }
  }
  return std::nullopt;
}

PlannedRoute plan_for_all(const Unit& unit, const Mover& weakest, const Theatre& theatre) {
  PlanRequest request = unit.route;
  request.mover = weakest;
  request.path = {.centre_line = unit.route.path.centre_line};
  for (int replans = 0;; ++replans) {
    PlannedRoute route =
        plan_stations(theatre.world, theatre.metrics, request, theatre.control, theatre.guides);
    throw_if_stopped(theatre.control);
    const auto objection =
        route.legs.empty() ? std::nullopt : objection_to(route.result.path, unit, weakest, theatre);
    if (!objection) {
      return route;
    }
    const Geocentric where = to_surface(objection->check.where);
    if (replans == kMostReplans) {
      return {{.outcome = Outcome::kUnreachable,
               .detail = fmt::format(
                   "No route was found that members[{}] can take with the others. On the last: {}",
                   objection->member, objection->check.detail),
               .where = Place::on_ground(where)}};
    }
    Overlay overlay = route.permissions->overlay();
    overlay.zones.push_back({ZoneBuffer{{where}, kKeepOutM}});
    request.mover.overlay = std::make_shared<Overlay>(std::move(overlay));
  }
}

}  // namespace

PlannedRoute plan_unit_route(const Unit& unit, const Mover& weakest, const Theatre& theatre) {
  PlannedRoute route = plan_for_all(unit, weakest, theatre);
  const double half_width_m =
      std::abs(slot_of(unit.formation, unit.members.size() - 1, gap_of(unit, weakest.mobility)).right_m);
  if (half_width_m == 0 || !route.result.path.length_by_way_m.contains(Way::kOffRoad)) {
    return route;
  }
  Mover wide = weakest;
  wide.mobility.clearance_m =
      std::max(wide.mobility.clearance_m,
               std::min(wide.mobility.clearance_m + half_width_m + kSpareRoomM, kMostRoomM));
  PlannedRoute roomy = plan_for_all(unit, wide, theatre);
  const bool is_as_good = dislike_s(roomy.result, route.result, false) == 0 &&
                          roomy.result.path.cost <= kMostLongerForRoom * route.result.path.cost;
  return is_as_good ? std::move(roomy) : std::move(route);
}

SlowestMember::SlowestMember(const Unit& unit, const QuerySettings& settings) {
  const std::vector<std::size_t> kinds = kinds_of(unit.members);
  for (std::size_t i = 0; kinds.size() > 1 && i < kinds.size(); ++i) {
    QuerySettings own = settings;
    own.permissions = Permissions(settings.permissions.world(),
                                  moving_as(settings.permissions.mover(), unit.members[kinds[i]].mover));
    kinds_.push_back(kinds_.empty() ? std::make_unique<QueryContext>(own)
                                    : kinds_.front()->with(own.permissions));
  }
}

void SlowestMember::retime(std::span<Station> stations) const {
  if (kinds_.empty()) {
    return;
  }
  const Frame& frame = kinds_.front()->frame;
  std::vector<RouteSegment> segments;
  for (std::size_t i = 0; i + 1 < stations.size(); ++i) {
    segments.push_back({frame.to_plane(stations[i].surface), frame.to_plane(stations[i + 1].surface),
                        stations[i].road, static_cast<float>(stations[i + 1].height_m - stations[i].height_m),
                        stations[i].road != nullptr ? static_cast<float>(stations[i].grade) : 0});
  }
  for (const auto& kind : kinds_) {
    const std::vector<SegmentPrice> prices = kind->segments.price(segments, {});
    for (std::size_t i = 0; i < prices.size(); ++i) {
      stations[i].time_s =
          std::max(stations[i].time_s, std::isfinite(prices[i].time_s) ? prices[i].time_s : 0);
    }
  }
}

}  // namespace overland
