#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/costmap/route.h"
#include "planner/validation/slope_check.h"
#include "planner/validation/violation.h"

namespace overland {

// The one definition of a path that its mover can follow. Turn fitting holds each curve to it, the planner
// each route before it is delivered, and CheckPath whatever it is given. It finds obstacles by the costmap's
// one test and reads slopes by the one sampler, as the search and smoothing do.
class PathValidator {
 public:
  // The context must outlive this.
  PathValidator(QueryContext& context, Strictness strictness) : context_(context), strictness_(strictness) {}

  // Where a path meets an obstacle or a closed zone: once for each run of segments that does.
  std::vector<Violation> obstacles(std::span<const PathSegment> path) const;

  // Where it is too steep off road.
  std::vector<Violation> slopes(std::span<const PathSegment> path) const;

  // Where the metric refuses it off road, for longer than the search's steps could hide.
  std::vector<Violation> refusals(std::span<const PathSegment> path) const;

  // The first of any of those, or of a road taken against its rules. Throws Interrupted.
  std::optional<Violation> first_violation(std::span<const PathSegment> path, const Control& control) const;

 private:
  std::optional<Violation> obstacle_on(const PlaneSegment& move, Hazards avoided) const;
  std::vector<Violation> zigzags_along_closed_roads(std::span<const PathSegment> run) const;
  std::string why(Hazards hazards, const Feature* feature) const;
  const ObstacleEdge* edge_met(const PlaneSegment& move, Hazards avoided) const;

  QueryContext& context_;
  Strictness strictness_;
};

std::vector<PathSegment> segments_of(std::span<const Waypoint> route);

// Whether a move off road has a spot that is too steep for the validator, which pricing steps can miss. It is
// slow, so it looks only where earlier plans have shown the ground to be rough.
bool hides_a_slope(QueryContext& context, const PlaneSegment& move);

// Whether a move off road is allowed, leaving its price aside.
inline bool is_passable(QueryContext& context, const PlaneSegment& move) {
  return context.costmap.is_clear(move) && !hides_a_slope(context, move);
}

}  // namespace overland
