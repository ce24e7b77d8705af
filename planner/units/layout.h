#pragma once

#include <memory>
#include <vector>

#include "planner/schedule/block.h"
#include "planner/units/formation.h"
#include "planner/units/pace.h"
#include "planner/units/swept_ground.h"
#include "planner/units/unit_route.h"

namespace overland {

// From one distance along a unit's route to another.
struct Span {
  double from_m = 0;
  double to_m = 0;
};

// Two parts of tracks that are too near each other for members to be on both, though they are not near each
// other along the route: where it turns back on itself, or where two members' ways to it cross.
struct Crossing {
  Span near;
  Span far;
  std::size_t other = 0;  // The member that passes `far` first, where members fall in.

  double length_m() const { return far.to_m - near.from_m; }
};

// All of a unit's move that does not depend on time.
struct Layout {
  Mobility weakest;
  Pace pace;
  std::vector<Permissions> permissions;              // They own the added roads that stations point to.
  Permissions as_planned;                            // The weakest mover's.
  std::vector<std::shared_ptr<const Track>> tracks;  // For each member. A plain column's are all one.
  std::vector<Slot> slots;                           // For each member. Empty in a column.
  std::vector<OpenStretch> openings;
  double route_length_m = 0;
  double join_m = -kForever;                     // Where members that fall in have joined the route.
  std::vector<CourseSegment> segments;           // Those of the route, and then each member's own.
  std::vector<Crossing> loops;                   // Of the route with itself, in order of `near`.
  std::vector<std::vector<Crossing>> crossings;  // For each member, on its way to the route.

  Separation separation() const { return {keep_apart_m(weakest.length_m), weakest.width_m}; }
  // The last that begins at or before a distance, or null.
  const OpenStretch* opening_from(double route_m) const;
  bool is_open_at(double route_m) const;
  bool falls_in_to_column() const { return join_m > -kForever && opening_from(join_m) == nullptr; }
};

// Lays out a unit on a route that has a path, or says why it cannot be. Throws Failure or Interrupted.
tl::expected<Layout, UnitPlan> lay_out(const Unit& unit, const Mover& weakest, const PlannedRoute& planned,
                                       std::span<const Defile> defiles, const Theatre& theatre);

}  // namespace overland
