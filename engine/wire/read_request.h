#pragma once

#include "engine/validation/checks.h"
#include "engine/validation/limits.h"
#include "engine/validation/status.h"
#include "engine/wire/mobility.h"
#include "engine/wire/read_overlay.h"
#include "engine/worlds/worlds.h"
#include "overland/v1/plan.pb.h"
#include "planner/fields/definition.h"
#include "planner/model/request.h"

namespace overland {

// From any message that has MakePathRequest's profile, metric, metric_parameters, mobility, conditions and
// overlay, and perhaps its move_type. The metric's name and parameters are checked when it is made.
template <class Message>
Mover read_mover(const Message& message, const ServedWorld& world, const RequestPath& at) {
  (at / "metric_parameters").count_at_most(message.metric_parameters().size(), kMaxMobilityEntries);
  const MoverChoice choice{
      .profile = message.profile(),
      .metric = message.metric(),
      .metric_parameters = {message.metric_parameters().begin(), message.metric_parameters().end()},
      .mobility =
          message.has_mobility() ? read_mobility(message.mobility(), at / "mobility") : MobilityOverrides(),
      .conditions = message.conditions()};
  Mover mover = checked_mover(choice, world.profiles, *world.world, at);
  if constexpr (requires { message.move_type(); }) {
    mover.move_type = read_move_type(message.move_type(), at / "move_type");
  }
  mover.overlay = read_overlay(message.overlay(), world, at / "overlay");
  return mover;
}

std::optional<double> read_horizon(bool present, double horizon_m, const RequestPath& at);
// Also refuses the via points and search options that cannot be given with a horizon.
std::optional<double> read_horizon(const v1::MakePathRequest& request);

// These only translate. Engine::plan checks the ranges of the options.
PathOptions read_path_options(const v1::PathOptions& options);
PlanRequest read_plan_request(const v1::MakePathRequest& request, const ServedWorld& world);

}  // namespace overland
