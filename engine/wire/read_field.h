#pragma once

#include <optional>
#include <vector>

#include "engine/wire/read_request.h"
#include "overland/v1/field.pb.h"
#include "planner/fields/definition.h"

namespace overland {

// A definition with no goals, from any message that has a mover, overlay_hash, node_spacing_m and
// snap_radius_m.
template <class Message>
FieldDefinition read_field_rules(const Message& message, const ServedWorld& world, OverlayStore& overlays,
                                 const RequestPath& at) {
  FieldDefinition definition{
      .mover = read_mover(message, world, at),
      .node_spacing_m = (at / "node_spacing_m")
                            .within(given(message.has_node_spacing_m(), message.node_spacing_m()),
                                    kMinNodeSpacingM, kMaxNodeSpacingM),
      .snap_radius_m =
          (at / "snap_radius_m")
              .within(message.has_snap_radius_m() ? message.snap_radius_m() : kDefaultSnapRadiusM, 0,
                      10'000)};
  use_kept_overlay(message.overlay_hash(), overlays, at, definition.mover);
  refuse_windows(definition.mover, at, "a field has no clock");
  return definition;
}

FieldDefinition read_field(const v1::Field& field, const ServedWorld& world, OverlayStore& overlays,
                           const RequestPath& at);

// There must be from 1 to kMaxFieldGoals positions.
std::vector<Place> read_places(const google::protobuf::RepeatedPtrField<v1::Position>& positions,
                               const ServedWorld& world, const RequestPath& at);

std::optional<double> read_max_cost(bool present, double max_cost, const RequestPath& at);

}  // namespace overland
