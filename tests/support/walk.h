// What the path checker's checks share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner/model/request.h"
#include "planner/model/result.h"
#include "tests/support/landscape.h"

namespace overland::test {

// A path laid on its landscape, with the checker's own reading of what the entity may do.
struct Walk {
  Walk(const Landscape& landscape, const PlanRequest& asked, const PlanResult& answer);

  std::size_t legs() const { return xy.size() - 1; }
  PlaneSegment leg(std::size_t i) const { return {xy[i], xy[i + 1]}; }
  bool on_span(std::size_t i) const { return points[i].way == Way::kBridge || points[i].way == Way::kTunnel; }
  bool on_road(std::size_t i) const { return points[i].way == Way::kRoad || on_span(i); }
  double off_centre_m() const { return std::max(5.0, limits.turning_radius_m / 2); }
  std::string at(std::size_t i) const;

  bool blocks(const Shape& shape) const;
  bool may_follow(const Shape& line, PlaneSegment edge, PlanePoint direction) const;
  double speed_limit_mps(const Shape& shape) const;

  const Landscape& land;
  const PlanRequest& request;
  const PlanResult& result;
  const Mobility& limits;
  const std::vector<PathPoint>& points;
  std::vector<Shape> shapes;  // The landscape's, and the overlay's roads.
  Line xy;
  std::vector<double> along_m;
  std::vector<double> height_m;  // Without the request's offset.
};

using Fault = std::optional<std::string>;

Fault check_ground(const Walk& walk);
Fault check_sag(const Walk& walk);
Fault check_spans(const Walk& walk);
Fault check_slopes(const Walk& walk);

Fault check_obstacles(const Walk& walk);
Fault check_roads(const Walk& walk);
Fault check_zones(const Walk& walk);

Fault check_turns(const Walk& walk);
Fault check_headings(const Walk& walk);
Fault check_speeds(const Walk& walk);
Fault check_states(const Walk& walk);
Fault check_accelerations(const Walk& walk);

}  // namespace overland::test
