#pragma once

#include <vector>

#include "planner/costmap/route.h"
#include "planner/model/path.h"
#include "terrain/geo/frame.h"

namespace overland {

// The ground that a route takes up, for telling whether two routes differ. Off road a place counts as on the
// route from further away than on a road, since there no two routes coincide.
class Footprint {
 public:
  Footprint(const Route& route, const Frame& frame);
  explicit Footprint(std::span<const PathPoint> points);  // At least one.

  double length_m() const { return marks_.back().along_m; }

  // Whether a place on the ellipsoid, which is off road, is on the route.
  bool covers(Geocentric place) const;

  // The greater of the share of this that lies on the other, and of the other that lies on this.
  double overlap(const Footprint& other) const { return std::max(share_on(other), other.share_on(*this)); }

  // Metres of road beside which the route passes again, on the same level and much further along.
  double doubled_m() const;

 private:
  // A point of the route, with the stretch that leaves it.
  struct Mark {
    Geocentric surface;
    double height_m = 0;
    double along_m = 0;
    bool on_road = false;
  };
  // Holds some consecutive stretches.
  struct Ball {
    Geocentric centre;
    double radius_m = 0;
  };

  void add(Mark mark);
  void index();
  double off_road_reach_m() const;
  double share_on(const Footprint& other) const;
  template <class Test>
  bool any_stretch_near(Geocentric place, double reach_m, std::size_t& hint, const Test& test) const;

  std::vector<Mark> marks_;
  std::vector<Ball> balls_;
};

}  // namespace overland
