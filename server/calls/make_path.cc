#include "server/calls/make_path.h"

#include <chrono>

#include "planner/fields/follow.h"
#include "planner/plan.h"
#include "server/service.h"
#include "server/wire/read_request.h"
#include "server/wire/write_result.h"

namespace overland {
namespace {

PlanResult plan(const v1::MakePathRequest& message, const Worlds::Pinned& served, Work& work) {
  if (work.control.stop.stop_requested()) {
    return {.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted before it began."};
  }
  PlanRequest request = read_plan_request(message, *served);
  use_kept_overlay(message.overlay_hash(), work.service.overlays(), {}, request.mover);
  const std::optional<double> horizon_m = read_horizon(message);
  return or_throw(horizon_m ? plan_to_horizon(work.service.fields(), field_world(served), request, *horizon_m,
                                              work.control)
                            : plan_route(*served->world, served->metrics, request, work.control));
}

}  // namespace

v1::MakePathResponse answer_plan(const v1::MakePathRequest& request, Work& work) {
  const auto began = std::chrono::steady_clock::now();
  const Worlds::Pinned served = work.service.worlds().find(request.world());
  v1::MakePathResponse response = to_message(plan(request, served, work));
  response.set_world_version(served->world->version());
  response.mutable_statistics()->set_planning_time_ms(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  return response;
}

Reply<v1::MakePathResponse> make_path(const v1::MakePathRequest& request, Work& work) {
  v1::MakePathResponse response = answer_plan(request, work);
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
