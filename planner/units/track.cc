#include "planner/units/track.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner/schedule/block.h"
#include "planner/schedule/course_cutter.h"

namespace overland {
namespace {

constexpr double kLongestSegmentM = 20;

}  // namespace

Track::Track(const Course& route, std::span<const TrackPart> own, bool begins_off_route, bool ends_off_route,
             const Mobility& mobility) {
  std::vector<Station> stations;
  // Where two parts meet, the station is that of the one that leaves.
  const auto add = [&](const Station& station, double route_m, bool is_own) {
    bool is_tight = station.tight_turn;
    if (!stations.empty() && route_m <= route_m_.back()) {
      is_tight = is_tight || stations.back().tight_turn;
      stations.pop_back();
      route_m_.pop_back();
      is_own_.pop_back();
    }
    stations.emplace_back(station).tight_turn = is_tight;
    route_m_.push_back(route_m);
    is_own_.push_back(is_own);
  };
  const auto follow_route_to = [&](double to_m) {
    const double from_m = route_m_.empty() ? 0 : route_m_.back();
    for (std::size_t i = std::ranges::lower_bound(route.distance_m, from_m) - route.distance_m.begin();
         i <= route.last() && route.distance_m[i] <= to_m; ++i) {
      add(route.stations[i], route.distance_m[i], false);
    }
  };
  for (const TrackPart& part : own) {
    if (!stations.empty() || !begins_off_route) {
      follow_route_to(part.route_m.front());
    }
    for (std::size_t i = 0; i < part.stations.size(); ++i) {
      add(part.stations[i], part.route_m[i], true);
    }
  }
  if (!ends_off_route) {
    follow_route_to(kForever);
  }
  course_ = course_of({&stations, 1}, mobility);
  course_.leg_ends.clear();
  for (const std::size_t end : std::span(route.leg_ends).first(route.leg_ends.size() - 1)) {
    const std::size_t station = std::ranges::lower_bound(route_m_, route.distance_m[end]) - route_m_.begin();
    course_.leg_ends.push_back(std::min(station, course_.last()));
  }
  course_.leg_ends.push_back(course_.last());
}

void Track::lead_in(std::vector<Station> stations, double join_m, const World& world,
                    const Mobility& mobility) {
  const std::array<double, 2> cuts_m{cuttable_m(course_, std::max(0.0, own_m(join_m))), length_m()};
  const Course rest = CourseCutter(course_, world).cut(cuts_m);
  const std::size_t join = std::ranges::lower_bound(rest.distance_m, cuts_m[0]) - rest.distance_m.begin();
  const std::size_t lead = stations.size() - 1;
  const bool is_tight = stations.back().tight_turn;
  stations.pop_back();
  std::ranges::copy(std::span(rest.stations).subspan(join), std::back_inserter(stations));
  stations[lead].tight_turn = stations[lead].tight_turn || is_tight;
  Course joined = course_of({&stations, 1}, mobility);
  joined.leg_ends.clear();
  for (const std::size_t end : rest.leg_ends) {
    joined.leg_ends.push_back(std::max(end, join) - join + lead);
  }
  std::vector<double> level_m;
  std::vector<bool> is_own;
  for (std::size_t i = 0; i <= joined.last(); ++i) {
    const double was_m = rest.distance_m[std::max(i, lead) - lead + join];
    level_m.push_back(route_m(was_m) - std::max(0.0, joined.distance_m[lead] - joined.distance_m[i]));
    is_own.push_back(i < lead || (!is_own_.empty() && is_own_[course_.segment_at(was_m)]));
  }
  course_ = std::move(joined);
  route_m_ = std::move(level_m);
  is_own_ = std::move(is_own);
}

double Track::convert(double at_m, std::span<const double> from_m, std::span<const double> to_m) const {
  if (route_m_.empty()) {
    return at_m;
  }
  if (at_m <= from_m.front() || at_m >= from_m.back()) {
    return at_m <= from_m.front() ? to_m.front() + (at_m - from_m.front())
                                  : to_m.back() + (at_m - from_m.back());
  }
  const std::size_t i = std::ranges::upper_bound(from_m, at_m) - from_m.begin() - 1;
  return std::lerp(to_m[i], to_m[i + 1], (at_m - from_m[i]) / (from_m[i + 1] - from_m[i]));
}

void Track::add_segments(bool own, int member, std::vector<CourseSegment>& segments) const {
  const std::span<const double> level_m = route_m_.empty() ? course_.distance_m : route_m_;
  for (std::size_t i = 0; i < course_.last(); ++i) {
    if (own != (!is_own_.empty() && is_own_[i])) {
      continue;
    }
    const Station& from = course_.stations[i];
    const Station& to = course_.stations[i + 1];
    const double parts = std::ceil(course_.length_m(i) / kLongestSegmentM);
    for (int part = 0; part < parts; ++part) {
      const double begins = part / parts;
      const double ends = (part + 1) / parts;
      segments.push_back({.from = from.surface + begins * (to.surface - from.surface),
                          .to = from.surface + ends * (to.surface - from.surface),
                          .from_m = std::lerp(level_m[i], level_m[i + 1], begins),
                          .to_m = std::lerp(level_m[i], level_m[i + 1], ends),
                          .height_m = std::lerp(from.height_m, to.height_m, (begins + ends) / 2),
                          .road = from.road,
                          .way = from.way,
                          .reversing = from.reversing,
                          .member = member});
    }
  }
}

}  // namespace overland
