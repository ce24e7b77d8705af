#include "tests/units/playback.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "planner/units/move_unit.h"
#include "tests/support/path_checker.h"

namespace overland::test {
namespace {

constexpr double kTickS = 0.2;

struct Entity {
  std::string name;
  const Playback* playback;
  const Mobility* mobility;
};

bool may_be_near(const Entity& a, const Playback::State& one, const Entity& b, const Playback::State& other) {
  const bool are_opposed =
      std::abs(std::remainder(one.point->heading_deg - other.point->heading_deg, 360)) > 135;
  const bool are_in_lanes = is_road(one.point->way) && is_road(other.point->way) && are_opposed &&
                            distance(one.at, other.at) >= (a.mobility->width_m + b.mobility->width_m) / 2;
  return are_in_lanes || ((is_span(one.point->way) || is_span(other.point->way)) &&
                          std::abs(one.point->geodetic.height_m - other.point->geodetic.height_m) > 2.5);
}

std::string first_collision(const std::vector<Entity>& all) {
  double from_s = HUGE_VAL;
  double until_s = -HUGE_VAL;
  for (const Entity& entity : all) {
    from_s = std::min(from_s, entity.playback->first_s());
    until_s = std::max(until_s, entity.playback->last_s());
  }
  std::vector<Playback::State> states(all.size());
  for (int tick = 0; from_s + tick * kTickS < until_s + kTickS; ++tick) {
    const double now_s = from_s + tick * kTickS;
    for (std::size_t i = 0; i < all.size(); ++i) {
      states[i] = all[i].playback->at(now_s);
      for (std::size_t k = 0; k < i && now_s >= all[i].playback->first_s(); ++k) {
        const double apart_m = distance(states[i].at, states[k].at);
        if (apart_m < std::max(all[i].mobility->length_m, all[k].mobility->length_m) &&
            now_s >= all[k].playback->first_s() && !may_be_near(all[i], states[i], all[k], states[k])) {
          return fmt::format("{} and {} are {:.1f} m apart at ({:.0f}, {:.0f}), at {:.1f} s", all[k].name,
                             all[i].name, apart_m, states[i].at.x, states[i].at.y, now_s);
        }
      }
    }
  }
  return "";
}

}  // namespace

Playback::Playback(const Landscape& land, Path path) : path_(std::move(path)) {
  for (const PathPoint& point : path_.points) {
    line_.push_back(land.ground().to_local(point.geodetic));
  }
}

Playback::State Playback::at(double time_s) const {
  const std::vector<PathPoint>& points = path_.points;
  const auto next = std::ranges::upper_bound(points, time_s - path_.depart_at_s, {}, &PathPoint::time_s);
  if (next == points.begin() || next == points.end()) {
    const std::size_t i = next == points.end() ? points.size() - 1 : 0;
    return {line_[i], points[i].distance_m, 0, &points[i]};
  }
  const std::size_t i = next - points.begin() - 1;
  const double share = (time_s - path_.depart_at_s - points[i].time_s) / (next->time_s - points[i].time_s);
  return {lerp(line_[i], line_[i + 1], share), std::lerp(points[i].distance_m, next->distance_m, share),
          std::lerp(points[i].speed_mps, next->speed_mps, share), &points[i]};
}

double Playback::first_near_s(PlanePoint place, double within_m) const {
  constexpr double kFineTickS = 0.05;
  for (int tick = 0; first_s() + tick * kFineTickS <= last_s() + kFineTickS; ++tick) {
    if (distance(at(first_s() + tick * kFineTickS).at, place) < within_m) {
      return first_s() + tick * kFineTickS;
    }
  }
  return HUGE_VAL;
}

std::vector<Playback::Wait> Playback::waits() const {
  std::vector<Wait> waits;
  for (std::size_t i = 1; i < line_.size(); ++i) {
    if (line_[i] == line_[i - 1]) {
      waits.push_back({line_[i], path_.depart_at_s + path_.points[i - 1].time_s,
                       path_.depart_at_s + path_.points[i].time_s});
    }
  }
  return waits;
}

Unit unit_of(const Landscape& land, PlanePoint from, PlanePoint to, const std::vector<std::string>& profiles,
             const MobilityOverrides& overrides) {
  Unit unit{.route = land.request(from, to, profiles.front(), overrides), .name = "the other unit"};
  for (const std::string& profile : profiles) {
    unit.members.push_back({land.request(from, to, profile, overrides).mover});
  }
  return unit;
}

// The checker of lone paths knows no waits, so each is folded into the segment that follows it.
std::vector<std::string> broken_promises(const Landscape& land, const Mover& mover, const Path& path) {
  PlanResult result{.path = path, .statistics = {.node_spacing_m = 15}};
  std::vector<PathPoint>& points = result.path.points;
  points.clear();
  for (const PathPoint& point : path.points) {
    if (points.empty() || point.geocentric != points.back().geocentric) {
      points.push_back(point);
    } else if (point.speed_mps != 0 || points.back().speed_mps != 0 || point.time_s <= points.back().time_s) {
      return {"has two points at one place that are no wait"};
    }
  }
  points.back() = path.points.back();
  result.path.legs = {{.last_point = static_cast<std::uint32_t>(points.size() - 1)}};
  const auto place = [](const PathPoint& point) {
    return Place{point.geodetic.latitude_deg, point.geodetic.longitude_deg};
  };
  PlanRequest request{.start = place(points.front()), .goal = place(points.back()), .mover = mover};
  if (points.front().speed_mps == 0) {
    request.start_speed_mps = 0;
  }
  return check_path(land, request, result);
}

std::vector<Moved> move_all(const Landscape& land, const std::vector<Unit>& units) {
  std::vector<Moved> all;
  std::vector<SharedTraffic> traffic;
  for (const Unit& unit : units) {
    UnitMove move = move_unit(unit, traffic, {land.world(), MetricRegistry(), {}, {}});
    std::ranges::copy(move.traffic(), std::back_inserter(traffic));
    Moved& moved = all.emplace_back(Moved{unit, move.plan()});
    for (std::size_t i = 0; move.has_members() && i < unit.members.size(); ++i) {
      moved.members.emplace_back(land, move.member_path(i, {}));
    }
  }
  std::vector<Entity> entities;
  for (const Moved& moved : all) {
    for (std::size_t i = 0; i < moved.members.size(); ++i) {
      Mover mover = moved.unit.members[i].mover;
      mover.overlay = moved.unit.route.mover.overlay;
      entities.push_back({fmt::format("member {} of unit {}", i, &moved - all.data()), &moved.members[i],
                          &moved.unit.members[i].mover.mobility});
      EXPECT_THAT(broken_promises(land, mover, moved.members[i].path()), ::testing::IsEmpty())
          << entities.back().name;
    }
  }
  EXPECT_EQ(first_collision(entities), "");
  return all;
}

}  // namespace overland::test
