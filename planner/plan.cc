#include "planner/plan.h"

#include <fmt/format.h>

#include "planner/legs.h"
#include "planner/planned_route.h"
#include "planner/router.h"
#include "planner/run_out.h"
#include "planner/stops.h"
#include "planner/trajectory/exposure.h"
#include "planner/trajectory/sections.h"

namespace overland {
namespace {

constexpr int kMostReplans = 12;

// A path that is fitted afresh differs a little from the one that the entity was on. Up to the first of
// these, too much speed for a bend is put down to that. Past the second, the entity cannot take the bend at
// all.
constexpr double kSlightOverspeed = 1.15;
constexpr double kMostOverspeed = 2;
// A moving entity whose place is blocked may be put this far away: no more than a state can be out by.
constexpr double kMostShiftM = 5;

struct Attempt {
  PlanResult result;
  double overspeed = 0;
  std::optional<RouteSection> beginning;  // The first section's settings and first point.
  std::vector<std::vector<Station>> legs;
};

// The request for what follows a run-out.
PlanRequest after(const RouteSection& run_out, PlanRequest request) {
  const Waypoint& end = run_out.route.back();
  const PlanePoint moving = end.at - run_out.route[run_out.route.size() - 2].at;
  request.start = place_of(end, run_out.settings.frame);
  request.start_heading_deg =
      run_out.settings.frame.heading_deg(end.at, (end.reversing ? -1.0 : 1.0) * moving);
  request.start_reversing = end.reversing;
  return request;
}

// Fills in the path, and where it really ends.
double deliver(const FinishedLegs& finished, const PlanRequest& request, const Permissions& permissions,
               PlanResult& result) {
  auto [path, overspeed] =
      make_trajectory(finished.legs, permissions.world(), permissions.mobility(), request.path,
                      end_states(request, result.outcome, finished.ends_at_horizon));
  result.path = std::move(path);
  result.path.depart_at_s = request.schedule.depart_at_s;
  const Geocentric end = to_surface(result.path.points.back().geodetic);
  if (finished.ends_at_horizon) {
    result.outcome = Outcome::kPartial;
    result.partial_reason = PartialReason::kHorizon;
    result.detail = horizon_detail(request.horizon_m.value_or(0));
    result.where = Place::on_ground(end);
  }
  if (finished.ends_at_horizon || request.goal_radius_m > 0) {
    result.goal_offset_m = offset_m(request.goal, end);
  }
  return overspeed;
}

// Search, smooth, fit to the turning radius, clamp to the ground, validate, and time.
//
// The search reads the ground only at its own steps, and rough ground can hide a slope between them. The
// validator reads the finished route closely. Wherever it objects, the plan is made again and keeps out of
// that spot. Later tries also validate each edge near it.
Attempt attempt(const PlanRequest& request, const RouteSection* run_out, Permissions permissions,
                const Router& router, SearchBudget& budget) {
  for (int replans = 0;; ++replans, ++budget.statistics().retries) {
    auto [result, sections] = search_and_smooth(run_out != nullptr ? after(*run_out, request) : request,
                                                permissions, router, budget);
    if (sections.empty()) {
      return {std::move(result)};
    }
    RouteSection beginning{.settings = sections.front().settings, .route = {sections.front().route.front()}};
    if (run_out != nullptr && result.start_offset_m > 0) {
      return {{.outcome = Outcome::kCannotStop,
               .detail = "The entity cannot go on from where it would stop.",
               .where = after(*run_out, request).start}};
    }
    if (run_out != nullptr) {
      sections.insert(sections.begin(), *run_out);
    }
    FinishedLegs finished = fit_turns_and_clamp(std::move(sections), request,
                                                result.outcome == Outcome::kFound, budget.control());
    if (finished.faults.empty()) {
      const double overspeed = deliver(finished, request, permissions, result);
      mark_exposure(std::span(finished.legs).first(result.path.legs.size()), request.path.height_offset_m,
                    permissions.sight(), budget.control(), result.path);
      return {std::move(result), overspeed, std::move(beginning), std::move(finished.legs)};
    }
    if (replans == kMostReplans) {
      const Fault& fault = finished.faults.front();
      return {{.outcome = Outcome::kUnreachable,
               .detail = fmt::format("Each of the {} routes that were tried breaks a limit; the last {}.",
                                     replans + 1, fault.why),
               .where = Place::on_ground(fault.where)}};
    }
    for (const Fault& fault : finished.faults) {
      permissions.add(fault.keep_out(replans));
    }
  }
}

// An entity that is too fast for the best route first goes on for as long as it needs to stop. Its route is
// planned from there, and it stops only if that route needs it to.
Attempt plan(const PlanRequest& request, const Permissions& permissions, const Router& router,
             SearchBudget& budget) {
  Attempt direct = attempt(request, nullptr, permissions, router, budget);
  if (request.start_speed_mps > 0 && direct.result.start_offset_m > kMostShiftM) {
    return {
        {.outcome = Outcome::kUnreachable,
         .detail = fmt::format(
             "No way leads on from where the entity is, and one that is moving is not moved by over {:g} m.",
             kMostShiftM),
         .where = request.start}};
  }
  if (direct.overspeed <= kSlightOverspeed || !direct.beginning) {
    return direct;
  }
  ++budget.statistics().retries;
  const auto way_on =
      run_out(request, direct.beginning->settings, direct.beginning->route.front(), budget.control());
  Attempt later = way_on ? attempt(request, &*way_on, permissions, router, budget)
                         : Attempt{{.outcome = Outcome::kCannotStop,
                                    .detail = way_on.error().detail,
                                    .where = Place::on_ground(way_on.error().where)}};
  if (direct.overspeed <= kMostOverspeed &&
      (!later.beginning || later.overspeed * kSlightOverspeed > direct.overspeed)) {
    return direct;
  }
  if (later.overspeed > kMostOverspeed) {
    return {{.outcome = Outcome::kCannotStop,
             .detail = fmt::format("At {:.1f} m/s the entity cannot slow down enough for the bend ahead.",
                                   request.start_speed_mps.value_or(0)),
             .where = request.start}};
  }
  later.result.start_offset_m = direct.result.start_offset_m;
  return later;
}

bool finds_no_way(const PlanResult& result) {
  return result.outcome == Outcome::kUnreachable || result.outcome == Outcome::kNotInSearchArea ||
         result.partial_reason == PartialReason::kNearestReachable;
}

}  // namespace

PlannedRoute plan_stations_with(const Router& router, const PlanRequest& request,
                                const Permissions& permissions, const Control& control) {
  SearchBudget budget(control, request.search.max_expansions);
  if (request.search.report_explored) {
    budget.explored().emplace();
  }
  PlannedRoute route{.permissions = permissions};
  try {
    throw_if_stopped(control);
    Attempt made = plan(request, permissions, router, budget);
    route.result = std::move(made.result);
    route.legs = std::move(made.legs);
    route.result.explored = std::move(budget.explored()).value_or(std::vector<Strip>());
  } catch (const Interrupted&) {
    route.result = {.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted."};
  }
  route.result.statistics = budget.statistics();
  return route;
}

EndStates end_states(const PlanRequest& request, Outcome outcome, bool ends_at_horizon) {
  const bool arrives = outcome == Outcome::kFound;
  return {.start_heading_deg = request.start_heading_deg,
          .start_speed_mps = request.start_speed_mps,
          .start_reversing = request.start_reversing,
          .goal_speed_mps = arrives ? request.goal_speed_mps : 0,
          .ends_at_horizon = ends_at_horizon,
          .goal_heading_deg = arrives && !ends_at_horizon ? request.goal_heading_deg : std::nullopt};
}

Expected<PlanResult> plan_with(const Router& router, const PlanRequest& request,
                               const Permissions& permissions, const Control& control) try {
  return plan_stations_with(router, request, permissions, control).result;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

PlannedRoute plan_stations(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                           const Control& control, const GuideSource& guides) {
  const PreparedSource prepared = [&] { return guides ? guides(request.mover) : nullptr; };
  if (auto refusal = refuse_distant_stops(world, request)) {
    return *refusal ? PlannedRoute{std::move(**refusal)} : throw Failure(refusal->error());
  }
  const Permissions permissions(world, request.mover);
  PlannedRoute route = plan_stations_with(oriented_grid(metrics, prepared), request, permissions, control);
  // A fast plan tries fewer directions and can miss a route, so a thorough plan confirms its refusal.
  if (request.search.fast && finds_no_way(route.result)) {
    PlanRequest thorough = request;
    thorough.search.fast = false;
    return plan_stations_with(oriented_grid(metrics, prepared), thorough, permissions, control);
  }
  return route;
}

Expected<PlanResult> plan_route(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                                const Control& control, const PreparedSource& prepared) try {
  const GuideSource guides = [&](const Mover&) { return prepared ? prepared() : nullptr; };
  return plan_stations(world, metrics, request, control, guides).result;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

}  // namespace overland
