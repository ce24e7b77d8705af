#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/support/walk.h"

namespace overland::test {
namespace {

constexpr double kMostTurnRad = 15.2 * kRadiansPerDegree;
constexpr double kRounding = 1.01;

// Positive to the right.
double turn_rad(PlanePoint from, PlanePoint to) { return std::atan2(-cross(from, to), dot(from, to)); }

double turn_at(const Walk& walk, std::size_t i) {
  return turn_rad(walk.xy[i] - walk.xy[i - 1], walk.xy[i + 1] - walk.xy[i]);
}

PlanePoint nose_along(const Walk& walk, std::size_t i) {
  return (walk.points[i].reversing ? -1.0 : 1.0) * (walk.xy[i + 1] - walk.xy[i]);
}

bool only_changes_gear(const Walk& walk, std::size_t i) {
  return i > 0 && walk.points[i].reversing != walk.points[i - 1].reversing &&
         std::abs(turn_rad(nose_along(walk, i - 1), nose_along(walk, i))) <= kMostTurnRad + 0.02;
}

// The least that braking from the start speed can leave.
double speed_from_start_mps(const Walk& walk, std::size_t i) {
  const double start_mps = walk.request.start_speed_mps.value_or(0);
  return std::sqrt(std::max(0.0, start_mps * start_mps - 2 * walk.limits.max_braking_mps2 * walk.along_m[i]));
}

PlanePoint direction_of(const Walk& walk, std::size_t i, double heading_deg) {
  const PlanePoint north = walk.land.ground().to_local({walk.points[i].geodetic.latitude_deg + 1e-5,
                                                        walk.points[i].geodetic.longitude_deg}) -
                           walk.xy[i];
  return towards(heading_deg + std::atan2(north.x, north.y) / kRadiansPerDegree, 1);
}

// The most that any reading of the ground under a leg allows. The search sees an area's edge only to within a
// node.
double speed_limit_mps(const Walk& walk, std::size_t i) {
  double limit_mps = walk.on_road(i) ? 0 : walk.speed_limit_mps({.type = "ground"});
  for (const Shape& shape : walk.shapes) {
    if (!shape.is_area && walk.points[i].way != Way::kOffRoad &&
        shape.gap_m(walk.leg(i)) <= walk.off_centre_m()) {
      limit_mps = std::max(limit_mps, walk.speed_limit_mps(shape));
    }
  }
  double within_mps = 0;
  for (const Shape& shape : walk.shapes) {
    if (!walk.on_road(i) && shape.contains(walk.xy[i]) &&
        shape.gap_to_outline_m(walk.leg(i)) > 1.5 * walk.result.statistics.node_spacing_m) {
      within_mps = std::max(within_mps, walk.speed_limit_mps(shape));
    } else if (shape.is_area && shape.gap_m(walk.leg(i)) <= 1.5 * walk.result.statistics.node_spacing_m) {
      within_mps = HUGE_VAL;
    }
  }
  return within_mps > 0 ? std::min(limit_mps, within_mps) : limit_mps;
}

// Of the two that meet at a corner. Points added along them, for the ground or the speed, do not end them.
double longer_straight_m(const Walk& walk, std::size_t corner) {
  const auto is_straight = [&](std::size_t i) {
    return i > 0 && i < walk.legs() && std::abs(turn_at(walk, i)) < 1e-4;
  };
  std::size_t first = corner - 1;
  while (is_straight(first)) {
    --first;
  }
  std::size_t last = corner + 1;
  while (is_straight(last)) {
    ++last;
  }
  if (first == 0 && walk.request.start_speed_mps > 0) {
    return HUGE_VAL;  // The entity is part way along it.
  }
  return std::max(walk.along_m[corner] - walk.along_m[first], walk.along_m[last] - walk.along_m[corner]);
}

}  // namespace

Fault check_turns(const Walk& walk) {
  const double radius_m = walk.limits.turning_radius_m;
  double left_rad =
      0;  // By how much the worst stretch that ends here has turned more than its length allows.
  double right_rad = 0;
  for (std::size_t i = 1; radius_m > 0 && i < walk.legs(); ++i) {
    const double earned_rad = 1.02 * (walk.along_m[i] - walk.along_m[i - 1]) / radius_m;
    const bool marked = walk.points[i].tight_turn;
    left_rad = marked ? 0 : std::max(left_rad - earned_rad, 0.0) - turn_at(walk, i);
    right_rad = marked ? 0 : std::max(right_rad - earned_rad, 0.0) + turn_at(walk, i);
    if (std::max(left_rad, right_rad) > kMostTurnRad) {
      return fmt::format("turns tighter than {:.1f} m at {}", radius_m, walk.at(i));
    }
  }
  return {};
}

Fault check_headings(const Walk& walk) {
  const auto strays = [&](std::size_t i, std::optional<double> heading_deg) {
    const PlanePoint nose = nose_along(walk, std::min(i, walk.legs() - 1));
    return heading_deg && std::abs(turn_rad(direction_of(walk, i, *heading_deg), nose)) > kMostTurnRad;
  };
  for (std::size_t i = 0; i <= walk.legs() && walk.legs() > 0; ++i) {
    const bool turns_from_rest = i == 0 && walk.request.start_speed_mps &&
                                 (walk.points[0].tight_turn || walk.limits.turning_radius_m == 0);
    const bool has_turned_at_goal =
        i == walk.legs() && walk.points[i].tight_turn && walk.request.goal_heading_deg;
    if (!turns_from_rest && !has_turned_at_goal && strays(i, walk.points[i].heading_deg)) {
      return "does not face the way it goes at " + walk.at(i);
    }
  }
  if (walk.limits.turning_radius_m == 0 || walk.legs() == 0) {
    return {};
  }
  if (!walk.points.front().tight_turn && strays(0, walk.request.start_heading_deg)) {
    return "does not set off on the heading asked for";
  }
  const bool arrives = walk.result.outcome == Outcome::kFound && !walk.points.back().tight_turn;
  return arrives && strays(walk.legs(), walk.request.goal_heading_deg)
             ? "does not arrive on the heading asked for"
             : Fault();
}

Fault check_speeds(const Walk& walk) {
  for (std::size_t i = 0; i < walk.legs(); ++i) {
    const PathPoint& point = walk.points[i];
    const double wait_s = point.tight_turn && !only_changes_gear(walk, i) ? walk.limits.tight_turn_time_s : 0;
    const double moving_s = walk.points[i + 1].time_s - point.time_s - wait_s;
    const double speed_mps = std::max(point.speed_mps, (walk.along_m[i + 1] - walk.along_m[i]) / moving_s);
    if (moving_s <= 0 || point.speed_mps < 0 || (point.tight_turn && point.speed_mps > 0)) {
      return "takes no time, or does not stop for a tight turn, at " + walk.at(i);
    }
    if (const double limit_mps = std::max(speed_limit_mps(walk, i), speed_from_start_mps(walk, i));
        speed_mps > kRounding * limit_mps) {
      return fmt::format("goes {:.2f} m/s after {}; the limit is {:.2f}", speed_mps, walk.at(i), limit_mps);
    }
  }
  return {};
}

Fault check_states(const Walk& walk) {
  const PlanRequest& request = walk.request;
  const PathPoint& first = walk.points.front();
  if (request.start_speed_mps && std::abs(first.speed_mps - *request.start_speed_mps) > 1e-6) {
    return fmt::format("starts at {:.2f} m/s", first.speed_mps);
  }
  if (request.start_speed_mps && request.start_heading_deg &&
      std::abs(std::remainder(first.heading_deg - *request.start_heading_deg, 360)) > 0.1) {
    return fmt::format("starts on a heading of {:.1f}", first.heading_deg);
  }
  for (std::size_t i = 0; i < walk.legs(); ++i) {
    const PathPoint& point = walk.points[i];
    const bool changes_gear =
        i > 0 ? point.reversing != walk.points[i - 1].reversing : point.reversing != request.start_reversing;
    if (changes_gear && (point.speed_mps > 0.2 || (i > 0 && !point.tight_turn))) {
      return "changes gear on the move, or unmarked, at " + walk.at(i);
    }
    const double mean_mps =
        (walk.along_m[i + 1] - walk.along_m[i]) / (walk.points[i + 1].time_s - point.time_s);
    if (point.reversing &&
        std::max(point.speed_mps, mean_mps) > kRounding * walk.limits.max_reverse_speed_kmh / 3.6) {
      return "reverses too fast after " + walk.at(i);
    }
  }
  return {};
}

Fault check_accelerations(const Walk& walk) {
  const auto exceeds = [](double value, double limit) { return limit > 0 && value > kRounding * limit; };
  for (std::size_t i = 0; i < walk.legs(); ++i) {
    const double speed_mps = walk.points[i].speed_mps;
    const double length_m = walk.along_m[i + 1] - walk.along_m[i];
    const double gain_mps2 =
        (std::pow(walk.points[i + 1].speed_mps, 2) - speed_mps * speed_mps) / (2 * length_m);
    if (exceeds(gain_mps2, walk.limits.max_acceleration_mps2) ||
        exceeds(-gain_mps2, walk.limits.max_braking_mps2 * (walk.request.start_speed_mps ? 1.04 : 1))) {
      return fmt::format("changes speed by {:.2f} m/s2 after {}", gain_mps2, walk.at(i));
    }
    const bool is_bend = i > 0 && std::abs(turn_at(walk, i)) > 5 * kRadiansPerDegree;
    const double bend_m = is_bend ? longer_straight_m(walk, i) / std::abs(turn_at(walk, i)) : HUGE_VAL;
    // While it brakes from its start speed, an entity may take a bend up to 15% too fast.
    const double bend_mps = speed_mps / (speed_mps <= kRounding * speed_from_start_mps(walk, i) ? 1.15 : 1);
    if (exceeds(bend_mps * bend_mps / std::max(bend_m, walk.limits.turning_radius_m),
                walk.limits.max_lateral_acceleration_mps2)) {
      return fmt::format("takes a bend of {:.1f} m at {:.2f} m/s at {}", bend_m, speed_mps, walk.at(i));
    }
  }
  return {};
}

}  // namespace overland::test
