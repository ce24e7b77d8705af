#pragma once

#include "engine/dispatch/call.h"
#include "overland/v1/plan.pb.h"

namespace overland {

// Answers one plan of a call that may have many, so it does not record the outcome as the call's. Throws
// Failure or Refused.
v1::MakePathResponse answer_plan(const v1::MakePathRequest& request, Work& work);

Reply<v1::MakePathResponse> make_path(const v1::MakePathRequest& request, Work& work);

// Lists the plan for Interrupt while it still waits in the queue.
void name_plan(const v1::MakePathRequest& request, Call& call);

Reply<v1::InterruptResponse> interrupt(const v1::InterruptRequest& request, Work& work);

}  // namespace overland
