#include "planner/plan.h"

#include <fmt/format.h>

#include "planner/legs.h"
#include "planner/router.h"
#include "planner/stops.h"
#include "planner/trajectory/sections.h"

namespace overland {
namespace {

constexpr int kMostReplans = 12;

// Search, smooth, fit to the turning radius, clamp to the ground, validate, and time.
//
// The search reads the ground only at its own steps, and rough ground can hide a slope between them. The
// validator reads the finished route closely. Wherever it objects, the plan is made again and keeps out of
// that spot. Later tries also validate each edge near it.
PlanResult plan(const PlanRequest& request, Permissions permissions, const Router& router,
                SearchBudget& budget) {
  for (int replans = 0;; ++replans, ++budget.statistics().retries) {
    auto [result, sections] = search_and_smooth(request, permissions, router, budget);
    if (sections.empty()) {
      return result;
    }
    const auto goal_heading_deg = result.outcome == Outcome::kFound ? request.goal_heading_deg : std::nullopt;
    const FinishedLegs finished = fit_turns_and_clamp(std::move(sections), request.start_heading_deg,
                                                      goal_heading_deg, budget.control());
    if (finished.faults.empty()) {
      result.path = make_trajectory(finished.legs, permissions.world(), permissions.mobility(), request.path,
                                    request.start_heading_deg);
      return result;
    }
    if (replans == kMostReplans) {
      const Fault& fault = finished.faults.front();
      return {.outcome = Outcome::kUnreachable,
              .detail = fmt::format("Each of the {} routes that were tried breaks a limit; the last {}.",
                                    replans + 1, fault.why),
              .where = Place::on_ground(fault.where),
              .is_out_of_tries = true};
    }
    for (const Fault& fault : finished.faults) {
      permissions.add(fault.keep_out(replans));
    }
  }
}

}  // namespace

Expected<PlanResult> plan_with(const Router& router, const PlanRequest& request,
                               const Permissions& permissions, const Control& control) {
  SearchBudget budget(control, request.search.max_expansions);
  if (request.search.report_explored) {
    budget.explored().emplace();
  }
  PlanResult result;
  try {
    throw_if_stopped(control);
    result = plan(request, permissions, router, budget);
    result.explored = std::move(budget.explored()).value_or(std::vector<Strip>());
  } catch (const Interrupted&) {
    result = {.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted."};
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
  result.statistics = budget.statistics();
  return result;
}

Expected<PlanResult> plan_route(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                                const Control& control, const PreparedSource& prepared) try {
  if (auto refusal = refuse_distant_stops(world, request)) {
    return std::move(*refusal);
  }
  const Permissions permissions(world, request.mover);
  Expected<PlanResult> result = plan_with(oriented_grid(metrics, prepared), request, permissions, control);
  // A fast plan's corridor may hold only routes that break a limit.
  if (request.search.fast && result && result->is_out_of_tries) {
    PlanRequest thorough = request;
    thorough.search.fast = false;
    return plan_with(oriented_grid(metrics, prepared), thorough, permissions, control);
  }
  return result;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

}  // namespace overland
