#pragma once

#include <span>
#include <vector>

#include "planner/schedule/course_segment.h"
#include "planner/trajectory/course.h"

namespace overland {

// Stations, each with the distance along the unit's route that it is level with. Those distances rise, and
// may be below zero.
struct TrackPart {
  std::vector<Station> stations;
  std::vector<double> route_m;
};

// The line that a member follows: the unit's route, but for parts of its own where it falls in or keeps its
// slot in a formation.
class Track {
 public:
  // The route itself.
  explicit Track(Course route) : course_(std::move(route)) {}

  // Own parts are in order. Each begins and ends at a station of the route, unless it begins or ends the
  // track.
  Track(const Course& route, std::span<const TrackPart> own, bool begins_off_route, bool ends_off_route,
        const Mobility& mobility);

  // Begins it with other stations, which end where it was at a distance along the route.
  void lead_in(std::vector<Station> stations, double join_m, const World& world, const Mobility& mobility);

  const Course& course() const { return course_; }
  double length_m() const { return course_.distance_m.back(); }

  // From distances along the route to those along this, and back. Beyond its ends they run alike.
  double own_m(double route_m) const { return convert(route_m, route_m_, course_.distance_m); }
  double route_m(double own_m) const { return convert(own_m, course_.distance_m, route_m_); }

  // Those of its own parts, or else of the rest, measured along the route. None is long, so that the time at
  // which one is passed says much of all of it.
  void add_segments(bool own, int member, std::vector<CourseSegment>& segments) const;

 private:
  double convert(double at_m, std::span<const double> from_m, std::span<const double> to_m) const;

  Course course_;
  std::vector<double> route_m_;  // For each station. Empty if this is the route.
  std::vector<bool> is_own_;     // For each segment, likewise.
};

}  // namespace overland
