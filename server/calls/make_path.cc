#include "server/calls/make_path.h"

#include <chrono>

#include "planner/fields/follow.h"
#include "planner/plan.h"
#include "server/calls/put_overlay.h"
#include "server/service.h"
#include "server/wire/read_request.h"
#include "server/wire/write_result.h"
#include "terrain/positions.h"

namespace overland {
namespace {

// The commonest reason for a place to be off the terrain.
void hint_if_swapped(const PlanRequest& request, const World& world, PlanResult& result) {
  std::vector<Place> places = {request.start, request.goal};
  places.insert(places.end(), request.via.begin(), request.via.end());
  for (const Place& place : places) {
    if (const auto hint = looks_swapped(place.geodetic(), world.report().extent)) {
      result.detail += (result.detail.ends_with('.') ? " " : ". ") + *hint;
      return;
    }
  }
}

PlanResult plan(const v1::MakePathRequest& message, const Worlds::Pinned& served, Work& work) {
  if (work.control.stop.stop_requested()) {
    return {.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted before it began."};
  }
  PlanRequest request = read_plan_request(message, *served);
  use_kept_overlay(message.overlay_hash(), work.service, {}, request.mover);
  const std::optional<double> horizon_m = read_horizon(message);
  PlanResult result =
      or_throw(horizon_m ? plan_to_horizon(work.service.fields(), field_world(served), request, *horizon_m,
                                           work.control)
                         : plan_route(*served->world, served->metrics, request, work.control));
  if (result.outcome == Outcome::kOffTerrain) {
    hint_if_swapped(request, *served->world, result);
  }
  return result;
}

}  // namespace

Reply<v1::MakePathResponse> make_path(const v1::MakePathRequest& request, Work& work) {
  const auto began = std::chrono::steady_clock::now();
  const Worlds::Pinned served = work.service.worlds().find(request.world());
  v1::MakePathResponse response = to_message(plan(request, served, work));
  response.set_world_version(served->world->version());
  response.mutable_statistics()->set_planning_time_ms(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  work.call.note_outcome(v1::Outcome_Name(response.outcome()));
  return response;
}

void name_plan(const v1::MakePathRequest& request, Call& call) {
  if (request.replace()) {
    call.interrupt_plans(request.plan_id());
  }
  call.name_plan(request.plan_id());
}

Reply<v1::InterruptResponse> interrupt(const v1::InterruptRequest& request, Work& work) {
  (Field() / "plan_id").require(!request.plan_id().empty(), "the id that the plan was sent with");
  check_plan_id(request.plan_id());
  v1::InterruptResponse response;
  response.set_interrupted(work.service.live_plans().interrupt(work.call.caller(), request.plan_id()));
  return response;
}

}  // namespace overland
