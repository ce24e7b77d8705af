#pragma once

#include <cmath>
#include <cstddef>

#include "planner/model/overlay.h"
#include "planner/schedule/course_segment.h"

namespace overland {

constexpr double kForever = std::numeric_limits<double>::infinity();

// A part of a route that may not be used for a time.
struct Block {
  double from_m = 0;
  double to_m = 0;
  TimeWindow during;
  std::size_t cause = 0;  // Into the overlay's closures. For a unit, other units are numbered after those.
  int member = kNoMember;

  static Block on(const CourseSegment& segment, Part part, TimeWindow during, std::size_t cause) {
    return {std::lerp(segment.from_m, segment.to_m, part.from),
            std::lerp(segment.from_m, segment.to_m, part.to), during, cause, segment.member};
  }
};

}  // namespace overland
