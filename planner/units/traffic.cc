#include "planner/units/traffic.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "planner/costmap/lane_offset.h"
#include "planner/units/thinning.h"

namespace overland {
namespace {

constexpr double kHeadwayS = 5;  // Between one unit and the next at any place.
// A unit that has yet to be planned is given this long to leave its start, and this much more for each
// member.
constexpr double kToLeaveS = 60;
constexpr double kToLeaveEachS = 20;
constexpr double kHeadOnCosine = -0.5;
constexpr double kLineErrorM = 0.5;
constexpr double kDearFactor = 4;
constexpr double kBesideM = 3;
// Reservations do not know who will meet them, so they leave room for a vehicle of this length.
constexpr double kUsualLengthM = 8;
constexpr double kLeastReservationM = 200;
constexpr double kMostReservations = 1000;

CourseSegment standing_at(Geocentric place, const Station& station) {
  return {.from = place, .to = place, .height_m = station.height_m, .road = station.road, .way = station.way};
}

// A zone round segments that follow one another.
Zone zone_round(std::span<const CourseSegment> line, double radius_m) {
  const auto point = [&](std::size_t i) { return i < line.size() ? line[i].from : line.back().to; };
  const auto error_m = [&](std::size_t from, std::size_t to, std::size_t i) {
    const Geocentric along = point(to) - point(from);
    const double share = dot(along, along) > 0 ? dot(point(i) - point(from), along) / dot(along, along) : 0;
    return distance(point(i), point(from) + std::clamp(share, 0.0, 1.0) * along);
  };
  std::vector<std::size_t> kept;
  add_needed_points(0, line.size(), kLineErrorM, error_m, kept);
  ZoneBuffer buffer{{point(0)}, radius_m + kLineErrorM};
  for (const std::size_t i : kept) {
    if (point(i) != buffer.points.back()) {
      buffer.points.push_back(point(i));
    }
  }
  return {std::move(buffer)};
}

// How many segments, from the first, follow one another and are alike.
template <class AreAlike>
std::size_t line_length(std::span<const CourseSegment> segments, const AreAlike& are_alike) {
  std::size_t count = 1;
  while (count < segments.size() && distance(segments[count].from, segments[count - 1].to) < kLineErrorM &&
         are_alike(segments.front(), segments[count])) {
    ++count;
  }
  return count;
}

}  // namespace

Traffic::Traffic(Kind kind, const Unit& unit, std::vector<CourseSegment> segments,
                 std::vector<TimeWindow> during)
    : kind_(kind),
      name_(unit.name),
      goal_(to_surface(unit.route.goal.geodetic())),
      largest_{.pedestrian = true},
      ground_(std::move(segments)),
      during_(std::move(during)) {
  for (const Member& member : unit.members) {
    largest_.width_m = std::max(largest_.width_m, member.mover.mobility.width_m);
    largest_.length_m = std::max(largest_.length_m, member.mover.mobility.length_m);
    largest_.pedestrian = largest_.pedestrian && member.mover.mobility.pedestrian;
  }
}

Traffic Traffic::waiting(const Unit& unit) {
  std::vector<CourseSegment> segments;
  for (const Member& member : unit.members) {
    if (member.start) {
      segments.push_back(standing_at(to_surface(member.start->geodetic()), {}));
    }
  }
  const double left_s =
      unit.route.schedule.depart_at_s + kToLeaveS + kToLeaveEachS * static_cast<double>(segments.size());
  std::vector<TimeWindow> during(segments.size(), {.until_s = left_s});
  return {Kind::kWaitingToLeave, unit, std::move(segments), std::move(during)};
}

Traffic Traffic::moving(const March& march) {
  std::vector<CourseSegment> segments;
  std::vector<TimeWindow> during;
  for (const CourseSegment& segment : march.layout().segments) {
    const Traveller::Presence presence =
        march.presence({segment.from_m, segment.to_m}, segment.member, false);
    if (presence.first_s < kForever) {
      segments.push_back(segment);
      during.push_back({presence.first_s - kHeadwayS, presence.last_s + kHeadwayS});
    }
  }
  Traffic traffic(Kind::kMoving, march.unit(), std::move(segments), std::move(during));
  traffic.permissions_ = march.layout().permissions;
  return traffic;
}

Traffic Traffic::arrived(const March& march) {
  constexpr double kTailM = 0.1;  // Gives it a direction, so that another can pass it in the opposite lane.
  std::vector<CourseSegment> segments;
  std::vector<TimeWindow> during;
  for (std::size_t member = 0; member < march.layout().tracks.size(); ++member) {
    const Course& course = march.layout().tracks[member]->course();
    const Fix& end = march.motion(member).last();
    segments.push_back(
        standing_at(course.surface_at(end.at_m), course.stations[course.segment_at(end.at_m)]));
    segments.back().from = course.surface_at(end.at_m - kTailM);
    during.push_back({.from_s = march.clock_s(end.time_s) - kHeadwayS});
  }
  Traffic traffic(Kind::kArrived, march.unit(), std::move(segments), std::move(during));
  traffic.permissions_ = march.layout().permissions;
  return traffic;
}

Separation Traffic::separation_from(const Mobility& other) const {
  return {keep_apart_m(std::max(largest_.length_m, other.length_m)), (largest_.width_m + other.width_m) / 2};
}

Traffic::Conflicts Traffic::conflicts_with(const Layout& other, std::size_t cause,
                                           const Control& control) const {
  struct Met {
    std::vector<Block> blocks;  // One for each time that this passes.
    bool is_head_on = false;
  };
  std::map<const CourseSegment*, Met> met;
  const auto note = [&](const Meeting& meeting) {
    const Block block = Block::on(meeting.mine, meeting.my_part(), during_[meeting.theirs], cause);
    Met& here = met[&meeting.mine];
    here.is_head_on = here.is_head_on || meeting.cosine() < kHeadOnCosine;
    if (here.blocks.empty() ||
        !here.blocks.back().during.overlaps(block.during.from_s, block.during.until_s)) {
      here.blocks.push_back(block);
    }
    Block& merged = here.blocks.back();
    merged = {std::min(merged.from_m, block.from_m),
              std::max(merged.to_m, block.to_m),
              {std::min(merged.during.from_s, block.during.from_s),
               std::max(merged.during.until_s, block.during.until_s)},
              cause,
              block.member};
  };
  ground_.for_each_meeting(other.segments, separation_from(other.weakest), note, control);
  Conflicts conflicts;
  for (const auto& [segment, here] : met) {
    std::ranges::copy(here.blocks, std::back_inserter(conflicts.blocks));
    conflicts.head_on_m += here.is_head_on ? segment->to_m - segment->from_m : 0;
  }
  return conflicts;
}

std::vector<Zone> Traffic::zones_for(const Mobility& other) const {
  const auto has_lanes = [&](const CourseSegment& segment) {
    return segment.road != nullptr && lane_offset_m(*segment.road, largest_) > 0 && !other.pedestrian;
  };
  const double apart_m = separation_from(other).apart_m;
  std::vector<Zone> zones;
  for (std::span<const CourseSegment> rest = ground_.segments(); !rest.empty();) {
    const std::size_t count =
        line_length(rest, [&](const auto& a, const auto& b) { return has_lanes(a) == has_lanes(b); });
    if (kind_ != Kind::kMoving) {
      zones.push_back(zone_round(rest.first(count), apart_m));
    } else if (!has_lanes(rest.front())) {
      zones.emplace_back(zone_round(rest.first(count), apart_m + kBesideM)).cost_factor = kDearFactor;
    }
    rest = rest.subspan(count);
  }
  return zones;
}

std::vector<Closure> Traffic::reservations() const {
  double length_m = 0;
  for (const CourseSegment& segment : ground_.segments()) {
    length_m += segment.to_m - segment.from_m;
  }
  const double each_m = std::max(kLeastReservationM, length_m / kMostReservations);
  const double radius_m = keep_apart_m(std::max(largest_.length_m, kUsualLengthM));
  std::vector<Closure> closures;
  for (std::size_t first = 0; first < during_.size();) {
    const std::span<const CourseSegment> rest = ground_.segments().subspan(first);
    const std::size_t count =
        line_length(rest, [&](const auto& a, const auto& b) { return b.to_m - a.from_m <= each_m; });
    const std::span<const TimeWindow> windows = std::span(during_).subspan(first, count);
    closures.push_back({zone_round(rest.first(count), radius_m),
                        {std::ranges::min(windows, {}, &TimeWindow::from_s).from_s,
                         std::ranges::max(windows, {}, &TimeWindow::until_s).until_s}});
    first += count;
  }
  return closures;
}

}  // namespace overland
