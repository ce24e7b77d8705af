#pragma once

#include <span>
#include <vector>

#include "base/control.h"
#include "planner/costmap/query_context.h"
#include "planner/trajectory/course.h"

namespace overland {

// The line that a formation is laid out from: its route in the plane, drawn on straight past each end, and
// smoothed so that a wing does not swing at each of the leader's small turns.
class FormationAxis {
 public:
  struct Step {
    double route_m = 0;
    PlanePoint on_route;
    PlanePoint smoothed;
    PlanePoint right;  // Of unit length.

    // A wing's place, which moves out from the route as `spread` goes from 0 to 1.
    PlanePoint at(double right_m, double spread = 1) const {
      return lerp(on_route, smoothed + right_m * right, spread);
    }
    double stray_m() const { return distance(on_route, smoothed); }
  };

  struct Extent {
    double behind_m = 0;  // Of the route's start.
    double beyond_m = 0;  // Its end.
    double half_width_m = 0;
    double step_m = 0;
  };

  // The route has some length.
  FormationAxis(const Course& route, const Frame& frame, const Extent& extent);

  std::span<const Step> steps() const { return steps_; }

  // For each step but the last, whether wings at these offsets can go on to the next about as fast as the
  // leader can, with nothing between them. Throws Interrupted.
  std::vector<bool> find_open(std::span<const double> offsets_m, double most_stray_m, QueryContext& context,
                              const Control& control) const;

 private:
  bool leader_is_in_the_open(std::size_t step) const;
  void close_where_wing_cannot_go(double right_m, QueryContext& context, std::vector<bool>& open) const;

  const Course& route_;
  double step_m_;
  std::vector<Step> steps_;
};

}  // namespace overland
