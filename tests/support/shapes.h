// Plane geometry for tests, written apart from the planner's so that they cannot share a mistake.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "terrain/geo/plane.h"

namespace overland::test {

using Line = std::vector<PlanePoint>;
using Tags = std::map<std::string, std::string>;
inline const Tags kBridge{{"bridge", "yes"}};

// Rings are open: the last point joins the first.
Line rectangle(PlanePoint min, PlanePoint max);
Line circle(PlanePoint centre, double radius_m, int sides = 32);
PlanePoint towards(double bearing_deg, double distance_m);

// From one end of a segment to the other, at most `step_m` apart.
Line points_along(PlaneSegment segment, double step_m);

double gap_m(PlanePoint point, PlaneSegment segment);
double gap_m(PlaneSegment a, PlaneSegment b);

// A feature as a test drew it.
struct Shape {
  std::string type;        // Such as "road.track".
  std::vector<Line> runs;  // One line, or an area's outer ring and holes.
  bool is_area = false;
  Tags tags;  // As OpenStreetMap spells them: bridge, tunnel, oneway, maxspeed, maxweight, width, depth,
              // ford, id.

  std::string kind() const { return type.substr(0, type.find('.')); }
  bool has(const std::string& tag) const { return tags.contains(tag); }
  std::optional<double> number(const std::string& tag) const;

  std::vector<PlaneSegment> edges() const;
  bool contains(PlanePoint point) const;
  double gap_to_outline_m(PlaneSegment segment) const;
  double gap_m(PlaneSegment segment) const;  // Zero inside an area.
};

}  // namespace overland::test
