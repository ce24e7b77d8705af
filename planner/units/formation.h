#pragma once

#include <memory>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/units/track.h"
#include "planner/units/unit.h"

namespace overland {

// Where a member belongs, from the leader. "Behind" is measured along the route.
struct Slot {
  double behind_m = 0;
  double right_m = 0;
};

Slot slot_of(Formation formation, std::size_t member, double spacing_m);

// A part of the route along which the members' tracks are too far apart for their order to matter. An end is
// infinite where the formation is open at the route's own end.
struct OpenStretch {
  double from_m = 0;
  double to_m = 0;
};

// A circle in which a formation is to stay closed, whatever the ground.
struct Defile {
  Geocentric centre;
  double radius_m = 0;
};

struct FormationTracks {
  std::vector<OpenStretch> openings;
  std::vector<std::vector<TrackPart>> parts;  // For each member, one for each opening. The leader has none.
};

// Lays each member's track beside the route wherever the ground lets the whole formation pass. The tracks
// fan out from the route and back to it, at places where it has no station yet. They keep every promise.
// `slots` has at least two, and `apart_m` is how near two tracks may come. Throws Interrupted.
FormationTracks lay_formation(const Course& route, std::span<const Slot> slots, double apart_m,
                              std::span<const Defile> defiles, const std::shared_ptr<QueryContext>& context,
                              const Control& control);

}  // namespace overland
