#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/control.h"
#include "planner/schedule/course_segment.h"

namespace overland {

// How near two movers may come.
struct Separation {
  double apart_m = 0;
  double passing_m = 0;  // In opposite lanes.
};

// A segment of one's own and another's, in one plane, that come too near each other for both to be in use.
struct Meeting {
  const CourseSegment& mine;
  std::size_t theirs;  // Into the swept ground's segments.
  PlaneSegment my_line;
  PlaneSegment their_line;
  double apart_m;

  Part my_part() const { return part_within(my_line, their_line, apart_m).value_or(Part()); }
  Part their_part() const { return part_within(their_line, my_line, apart_m).value_or(Part()); }
  double cosine() const;  // Between the ways that they go. Zero if either stands.
};

// Whether two movers on these segments could be too near, being neither in opposite lanes nor on two levels.
bool is_too_near(const CourseSegment& a, const PlaneSegment& a_line, const CourseSegment& b,
                 const PlaneSegment& b_line, const Separation& separation);

// Segments that something moves along, found by place.
class SweptGround {
 public:
  explicit SweptGround(std::vector<CourseSegment> segments);

  std::span<const CourseSegment> segments() const { return segments_; }

  // In the order of `mine`'s runs. Throws Interrupted.
  void for_each_meeting(std::span<const CourseSegment> mine, const Separation& separation,
                        const std::function<void(const Meeting&)>& visit, const Control& control) const;

 private:
  std::vector<CourseSegment> segments_;
  BoxIndex runs_;
};

}  // namespace overland
