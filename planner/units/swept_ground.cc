#include "planner/units/swept_ground.h"

#include <cmath>

#include "planner/schedule/check_in.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

constexpr double kLevelsApartM = 3.5;
constexpr double kOpposedCosine = -0.87;  // Within 30 degrees of head on.

double cosine_between(const PlaneSegment& a, const PlaneSegment& b) {
  const double lengths = distance(a.from, a.to) * distance(b.from, b.to);
  return lengths > 0 ? dot(a.to - a.from, b.to - b.from) / lengths : 0;
}

}  // namespace

double Meeting::cosine() const { return cosine_between(my_line, their_line); }

bool is_too_near(const CourseSegment& a, const PlaneSegment& a_line, const CourseSegment& b,
                 const PlaneSegment& b_line, const Separation& separation) {
  if (!within(a_line, b_line, separation.apart_m)) {
    return false;
  }
  const bool are_on_two_levels = (is_span(a.way) || is_span(b.way)) && a.road != b.road &&
                                 std::abs(a.height_m - b.height_m) > kLevelsApartM;
  const bool are_in_opposite_lanes = is_road(a.way) && is_road(b.way) && !a.reversing && !b.reversing &&
                                     cosine_between(a_line, b_line) < kOpposedCosine &&
                                     !within(a_line, b_line, std::max(separation.passing_m, 0.01));
  return !are_on_two_levels && !are_in_opposite_lanes;
}

SweptGround::SweptGround(std::vector<CourseSegment> segments) : segments_(std::move(segments)) {
  std::vector<Box> boxes;
  for (std::size_t first = 0; first < segments_.size(); first += kSegmentsInRun) {
    boxes.push_back(box_of(run_at(this->segments(), first)));
  }
  runs_ = BoxIndex(boxes);
}

void SweptGround::for_each_meeting(std::span<const CourseSegment> mine, const Separation& separation,
                                   const std::function<void(const Meeting&)>& visit,
                                   const Control& control) const {
  std::vector<std::uint32_t> near;
  std::vector<PlaneSegment> my_lines;
  check_in(control);
  for (std::size_t first = 0; first < mine.size(); first += kSegmentsInRun) {
    const std::span<const CourseSegment> run = run_at(mine, first);
    near.clear();
    runs_.find(box_of(run).grown(separation.apart_m), near);
    if (near.empty()) {
      continue;
    }
    const Frame frame(to_geodetic(run.front().from), 0);
    my_lines.clear();
    for (const CourseSegment& segment : run) {
      my_lines.push_back(segment.in(frame));
    }
    for (const std::uint32_t found : near) {
      for (const CourseSegment& theirs : run_at(segments(), found * kSegmentsInRun)) {
        const PlaneSegment their_line = theirs.in(frame);
        const PlaneBox reach = PlaneBox::around(their_line.from, their_line.to).grown(separation.apart_m);
        for (std::size_t i = 0; i < run.size(); ++i) {
          if (reach.overlaps(PlaneBox::around(my_lines[i].from, my_lines[i].to)) &&
              is_too_near(run[i], my_lines[i], theirs, their_line, separation)) {
            visit({run[i], static_cast<std::size_t>(&theirs - segments_.data()), my_lines[i], their_line,
                   separation.apart_m});
          }
        }
      }
    }
  }
}

}  // namespace overland
