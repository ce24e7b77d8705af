#include "engine/calls/make_path.h"

#include <chrono>

#include "engine/engine.h"
#include "engine/wire/read_request.h"
#include "engine/wire/write_result.h"

namespace overland {
namespace {

PlanResult plan(const v1::MakePathRequest& message, const Worlds::Pinned& served, Work& work) {
  if (work.control.stop.stop_requested()) {
    return {.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted before it began."};
  }
  PlanRequest request = read_plan_request(message, *served);
  use_kept_overlay(message.overlay_hash(), work.engine.overlays(), {}, request.mover);
  request.horizon_m = read_horizon(message);
  return work.engine.plan(served, std::move(request), work.control);
}

}  // namespace

v1::MakePathResponse answer_plan(const v1::MakePathRequest& request, Work& work) {
  const auto began = std::chrono::steady_clock::now();
  const Worlds::Pinned served = work.engine.worlds().find(request.world());
  v1::MakePathResponse response = to_message(plan(request, served, work), work.control);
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
  (RequestPath() / "plan_id").require(!request.plan_id().empty(), "the id that the plan was sent with");
  check_plan_id(request.plan_id());
  v1::InterruptResponse response;
  response.set_interrupted(work.call.interrupt_plans(request.plan_id()));
  return response;
}

}  // namespace overland
