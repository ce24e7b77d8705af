#pragma once

#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "terrain/geo/coordinates.h"

namespace overland {

// Shapes lie on the ellipsoid (height zero).
struct ZonePolygon {
  std::vector<std::vector<Geocentric>> rings;  // The outer ring, then its holes. Open or closed.
  friend bool operator==(const ZonePolygon&, const ZonePolygon&) = default;
};

// All within `radius_m` of a line. With one point, a circle.
struct ZoneBuffer {
  std::vector<Geocentric> points;
  double radius_m = 0;
  friend bool operator==(const ZoneBuffer&, const ZoneBuffer&) = default;
};

struct Zone {
  std::variant<ZonePolygon, ZoneBuffer> shape;
  std::optional<double> cost_factor;  // 1 or more; where zones overlap, the greatest. Unset: closed.
  friend bool operator==(const Zone&, const Zone&) = default;
};

struct AddedRoad {
  std::vector<Geocentric> points;
  std::string type = "road";
  bool bridge = false;  // Joined only at its ends, which give it its height.
  friend bool operator==(const AddedRoad&, const AddedRoad&) = default;
};

// Seconds on the scenario's clock. Neither end is part of it.
struct TimeWindow {
  double from_s = -std::numeric_limits<double>::infinity();
  double until_s = std::numeric_limits<double>::infinity();

  bool overlaps(double first_s, double last_s) const { return first_s < until_s && last_s > from_s; }
  friend bool operator==(const TimeWindow&, const TimeWindow&) = default;
};

// A zone, or the closing of the feature with an id, that holds only for a time.
struct Closure {
  std::variant<Zone, std::string> what;
  TimeWindow during;
  friend bool operator==(const Closure&, const Closure&) = default;
};

// Where someone looks from, and how far.
struct Viewpoint {
  Geocentric surface;
  double eye_height_m = 2;  // Above the ground.
  double range_m = 0;       // 1 to 30,000.
  friend bool operator==(const Viewpoint&, const Viewpoint&) = default;
};

struct Observer {
  Viewpoint viewpoint;
  double cost_factor = 1;  // Where the mover would be seen. 1 only measures.
  friend bool operator==(const Observer&, const Observer&) = default;
};

// What one side knows that the world does not.
struct Overlay {
  std::vector<Zone> zones;
  std::vector<std::string> closed_feature_ids;  // Not followed if a line, not entered if an area.
  std::vector<AddedRoad> added_roads;
  std::vector<Closure> closures;  // The search does not see these: planner/schedule/ keeps paths out of them.
  std::vector<Observer> observers;
  friend bool operator==(const Overlay&, const Overlay&) = default;
};

}  // namespace overland
