#include "planner/units/collisions.h"

#include <algorithm>

#include "planner/schedule/check_in.h"

namespace overland {
namespace {

constexpr double kTickS = 0.25;
constexpr double kLeastTravelM = 0.1;
constexpr double kStubM = 0.01;

// A member at one moment, as a segment just long enough to have a direction.
struct Sighting {
  std::size_t member = 0;
  CourseSegment segment;
  PlaneSegment line;
};

Sighting sight(std::size_t member, const Course& course, double at_m, const Frame& frame) {
  const std::size_t i = course.segment_at(at_m);
  const Station& station = course.stations[i];
  const Geocentric place = course.surface_at(at_m);
  const CourseSegment segment{.from = place,
                              .to = course.last() == 0 ? place : place + kStubM * course.directions[i],
                              .height_m = station.height_m,
                              .road = station.road,
                              .way = station.way,
                              .reversing = station.reversing};
  return {member, segment, segment.in(frame)};
}

std::optional<Contact> collision_among(std::vector<Sighting>& seen, const March& march) {
  const Layout& layout = march.layout();
  const auto start_of = [&](const Sighting& one) {
    return layout.tracks[one.member]->course().stations[0].surface;
  };
  std::ranges::stable_sort(seen, {}, [](const Sighting& one) { return one.line.from.x; });
  for (auto a = seen.begin(); a != seen.end(); ++a) {
    for (auto b = a + 1; b != seen.end() && b->line.from.x - a->line.from.x < layout.weakest.length_m; ++b) {
      double apart_m = std::max(layout.pace.lengths_m[a->member], layout.pace.lengths_m[b->member]);
      if (const double at_start_m = distance(start_of(*a), start_of(*b));
          march.unit().falls_in() && at_start_m < keep_apart_m(apart_m) + 1) {
        apart_m = std::min(apart_m, std::max(at_start_m / 2, at_start_m - 1) - 2 * kStubM);
      }
      if (apart_m > 0 &&
          is_too_near(a->segment, a->line, b->segment, b->line, {apart_m, layout.weakest.width_m})) {
        return Contact{std::max(a->member, b->member), std::min(a->member, b->member), a->segment.from};
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Contact> first_collision(const March& march, const Control& control) {
  const Layout& layout = march.layout();
  const Course& route = layout.tracks.front()->course();
  const Frame frame(to_geodetic(route.surface_at(route.distance_m.back() / 2)), 0);
  const double tick_s = std::max(kTickS, kLeastTravelM / layout.pace.catch_up_mps);
  std::vector<std::size_t> hints(layout.tracks.size());
  std::vector<Sighting> seen;
  double next_s = march.motion(0).fixes().front().time_s;
  while (next_s < kForever) {
    check_in(control);
    const double time_s = std::exchange(next_s, kForever);
    seen.clear();
    for (std::size_t member = 0; member < layout.tracks.size(); ++member) {
      const Fix fix = march.motion(member).at(time_s, hints[member]);
      // While all stand, nothing changes until one moves.
      const double moves_s = fix.speed_mps > 0 ? time_s : march.motion(member).leave_s(fix.at_m);
      next_s = std::min(next_s, std::max(moves_s, time_s + tick_s));
      if (fix.at_m >= 0) {
        seen.push_back(sight(member, layout.tracks[member]->course(), fix.at_m, frame));
      }
    }
    if (const auto collision = collision_among(seen, march)) {
      return collision;
    }
  }
  return std::nullopt;
}

}  // namespace overland
