#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/costmap/query_context.h"
#include "planner/smoothing/curves.h"

namespace overland {

// A smoothed route as the guide for curves that replace parts of it: it says which segments of a curve still
// count as following its roads, and whether the rest can be driven off road.
class ReferenceLine {
 public:
  // Both must outlive this. The route has two points at least.
  ReferenceLine(const Route& route, QueryContext& context);

  const Route& route() const { return route_; }
  double along_m(std::size_t point) const { return along_m_[point]; }
  double length_m() const { return along_m_.back(); }

  // The segment that holds a distance from the start.
  std::size_t segment_at(double along_m) const;
  PlanePoint heading(std::size_t segment) const { return unit(route_[segment + 1].at - route_[segment].at); }

  // A corner, with its distance from the start; and the radians that the route turns left there.
  Waypoint corner_at(std::size_t corner) const;
  double turn_at(std::size_t corner) const { return turns_[corner]; }
  // The length of the bend that a slight corner stands for, and the turning for each metre within that reach
  // of it.
  double bend_m(std::size_t corner) const;
  double mean_curvature(std::size_t corner, double reach_m) const;

  // A point of the route, with the segment that leaves it.
  Waypoint point_at(double along_m) const { return point_on(segment_at(along_m), along_m); }

  // Lays a drawn curve over the part of the route between two distances. Its first point must say how it was
  // reached (`road` and `along_m`); each segment of the result has its road, and each point its height. Empty
  // if an obstacle, a limit or the metric forbids it.
  std::optional<Route> lay(std::span<const Waypoint> curve, double from_m, double to_m);

  // Whether a laid curve that ends at this point may carry on along the route from a distance.
  bool may_join(const Waypoint& last, double along_m) const;

 private:
  struct Foot {
    std::size_t segment = 0;
    double along_m = 0;
    double squared_gap = SearchArea::kUnbounded;
  };

  // The centre line of a segment, as nearest() reads it.
  struct Centre {
    PlanePoint from;
    PlanePoint along;
    double per_square_m = 0;
  };

  Waypoint point_on(std::size_t segment, double along_m) const;
  Foot nearest(PlanePoint point, bool roads_only) const;
  PlaneSegment centre_of(std::size_t segment) const;
  bool must_keep_to_road(const Foot& foot) const;
  std::optional<Waypoint> lay_piece(const PlaneSegment& piece);
  bool follows_road(const PlaneSegment& piece, const Foot& foot, Hazards avoided);
  bool is_continuous(const Waypoint& before, const Waypoint& after) const;

  const Route& route_;
  QueryContext& context_;
  std::vector<double> along_m_;
  std::vector<Centre> centres_;
  std::vector<double> turns_;
  double stray_m_;  // How far from a road's centre a segment may still follow it.
  SlopeLimits turning_limits_;
  std::size_t first_segment_ = 0;  // Of the part being laid over.
  std::size_t last_segment_ = 0;
};

}  // namespace overland
