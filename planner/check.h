#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/control.h"
#include "base/error.h"
#include "planner/metrics/registry.h"
#include "planner/model/path.h"
#include "planner/model/request.h"
#include "terrain/world.h"

namespace overland {

// What a check reads of a path's point.
struct FollowedPoint {
  Geodetic place;
  Way way = Way::kOffRoad;
  bool escaping = false;
  bool reversing = false;
};

struct CheckRequest {
  Mover mover;
  std::span<const FollowedPoint> points;  // At least one.
  std::optional<Place> current;           // Unset: at the first point.
  double max_stray_m = 25;
  double min_remaining_m = 1;
  std::optional<double> travelled_m;  // About how far along the path the entity is.
};

enum class PathProblem : std::uint8_t { kNone, kBlocked, kStrayed, kUsedUp };

struct PathCheck {
  PathProblem problem = PathProblem::kNone;
  std::string detail;
  Geodetic where;                 // Of the problem; with none, the path's nearest point to the entity.
  std::uint32_t point_index = 0;  // Of the point that begins the stretch that `where` is on.
  double distance_ahead_m = 0;    // Along the path, from the entity to `where`.
  double remaining_m = 0;
  double stray_m = 0;
};

// Whether an entity can still follow the rest of a path, with no search. Where the path passes the entity
// more than once, the rest begins at the pass that is nearest `travelled_m`, or else at the first. Points lie
// within 100 km of each other. Throws Interrupted.
Expected<PathCheck> check_path(const World& world, const MetricRegistry& metrics, const CheckRequest& request,
                               const Control& control = {});

}  // namespace overland
