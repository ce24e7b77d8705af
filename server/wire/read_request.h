#pragma once

#include "overland/v1/plan.pb.h"
#include "planner/fields/definition.h"
#include "planner/model/request.h"
#include "server/limits.h"
#include "server/status.h"
#include "server/wire/field.h"
#include "server/wire/mobility.h"
#include "server/wire/read_overlay.h"
#include "server/worlds.h"

namespace overland {

// All but the overlay.
Mover make_mover(const MoverChoice& choice, MoveType move_type, const ServedWorld& world, const Field& at);

// From any message that has MakePathRequest's profile, metric, metric_parameters, mobility, move_type and
// overlay. The metric's name and parameters are checked when it is made.
template <class Message>
Mover read_mover(const Message& message, const ServedWorld& world, const Field& at) {
  (at / "metric_parameters").count_at_most(message.metric_parameters().size(), kMaxMobilityEntries);
  const MoverChoice choice{
      .profile = message.profile(),
      .metric = message.metric(),
      .metric_parameters = {message.metric_parameters().begin(), message.metric_parameters().end()},
      .mobility =
          message.has_mobility() ? read_mobility(message.mobility(), at / "mobility") : MobilityOverrides()};
  Mover mover = make_mover(choice, read_move_type(message.move_type(), at / "move_type"), world, at);
  mover.overlay = read_overlay(message.overlay(), world, at / "overlay");
  return mover;
}

std::optional<double> read_horizon(bool present, double horizon_m, const Field& at);
// Also refuses what a field cannot serve.
std::optional<double> read_horizon(const v1::MakePathRequest& request);

inline FieldWorld field_world(const Worlds::Pinned& served) {
  return {served->world, {served, &served->metrics}};
}

PathOptions read_path_options(const v1::PathOptions& options, const Field& at);
PlanRequest read_plan_request(const v1::MakePathRequest& request, const ServedWorld& world);

}  // namespace overland
