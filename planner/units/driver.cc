#include "planner/units/driver.h"

#include <algorithm>
#include <cmath>

#include "planner/schedule/check_in.h"
#include "planner/trajectory/speed_limits.h"

namespace overland {
namespace {

constexpr double kApproachM = 1e7;
constexpr double kLeastMoveM = 0.05;
constexpr double kAtAPlaceM = 0.005;
constexpr double kTraceM = 1e-5;
constexpr double kLeastTickM = 0.25;
constexpr double kNearlyThereS = 60;  // No halt is called this near the end.

double square(double x) { return x * x; }

class Driver {
 public:
  Driver(std::span<const SpeedLimit> limits, const Pace& pace, Orders orders)
      : limits_(limits),
        pace_(pace),
        orders_(std::move(orders)),
        now_(orders_.start),
        result_{Motion(now_)},
        tick_s_(std::clamp(pace.lag_s(pace.closed_gap_m), 0.5, 1.0)) {
    orders_.end_m = at_a_limit_m(orders_.end_m);
    for (Stop& stop : orders_.stops) {
      stop.at_m = at_a_limit_m(stop.at_m);
    }
    std::erase_if(orders_.stops, [&](const Stop& stop) { return stop.at_m < now_.at_m; });
    std::ranges::stable_sort(orders_.stops, {}, &Stop::at_m);
  }

  Drive run(const Control& control) {
    constexpr std::size_t kStepsBetweenChecks = 1 << 14;
    arrive(now_);
    restart_spell();
    for (std::size_t steps = 1; !is_at(orders_.end_m); ++steps) {
      if (steps % kStepsBetweenChecks == 0) {
        check_in(control, result_.motion.fixes().size_bytes());
      }
      call_halt_if_due();
      if (now_.speed_mps == 0) {
        wait_for_room();
      }
      arrive(step());
    }
    return std::move(result_);
  }

 private:
  // A stop a hair past a station would leave a segment too short to have a direction.
  double at_a_limit_m(double at_m) const {
    const auto near = std::ranges::lower_bound(limits_, at_m - kAtAPlaceM, {}, &SpeedLimit::at_m);
    return near != limits_.end() ? std::min(at_m, near->at_m) : at_m;
  }

  bool is_at(double place_m) const { return place_m <= now_.at_m + (now_.speed_mps == 0 ? kAtAPlaceM : 0); }

  double stopping_m(double speed_mps) const { return square(speed_mps) / (2 * pace_.braking_mps2); }
  double speed_to_stop_in(double room_m) const {
    return std::sqrt(2 * pace_.braking_mps2 * std::max(0.0, room_m));
  }
  double authority_m(double time_s) const {
    return orders_.authority_m ? orders_.authority_m(time_s) : kForever;
  }

  // The end, or the next stop that is still in force, if it could matter to the next step.
  double stop_line_m() const {
    const double top_mps = limits_[limit_].cruise_mps;
    const double sight_m = now_.at_m + stopping_m(top_mps) + 2 * (top_mps * tick_s_ + kLeastTickM);
    for (std::size_t i = stop_; i < orders_.stops.size() && orders_.stops[i].at_m <= sight_m; ++i) {
      if (orders_.stops[i].for_s > 0 || orders_.stops[i].until_s > now_.time_s) {
        return std::min(orders_.stops[i].at_m, orders_.end_m);
      }
    }
    return orders_.end_m;
  }

  Fix moved_to(double at_m, double speed_mps) const {
    return {at_m, now_.time_s + 2 * (at_m - now_.at_m) / (now_.speed_mps + speed_mps), speed_mps};
  }

  // To the next limit or stop line if that is within a tick, and otherwise for one tick.
  Fix step() const {
    const double line_m = stop_line_m();
    const SpeedLimit& next = limits_[limit_ + 1];
    const double mark_m = std::min(next.at_m, line_m);
    const double mark_mps = std::min(next.passing_mps, speed_to_stop_in(line_m - mark_m));
    const double cruise_mps = limits_[limit_].cruise_mps;
    const double tick_s = std::max(tick_s_, kLeastTickM / std::min(cruise_mps, pace_.rate_mps));
    const double room_m = mark_m - now_.at_m;
    const double speed_mps = now_.speed_mps;

    const double free_mps =
        std::min(mark_mps, std::sqrt(square(speed_mps) + 2 * pace_.acceleration_mps2 * room_m));
    if (2 * room_m <= tick_s * (speed_mps + free_mps)) {
      const double beyond_m = authority_m(moved_to(mark_m, free_mps).time_s) - mark_m;
      const double braked_mps = speed_to_stop_in(stopping_m(speed_mps) - room_m);
      const double held_mps = std::min(free_mps, std::max(speed_to_stop_in(beyond_m), braked_mps));
      if (beyond_m >= 0 && room_m <= tick_s * (speed_mps + held_mps)) {
        return moved_to(mark_m, held_mps);
      }
    }
    // Gipps's rule: the greatest speed after a tick from which it can still stop in time.
    const double stop_by_m = std::min(mark_m + stopping_m(mark_mps), authority_m(now_.time_s + tick_s));
    const double shed_mps = pace_.braking_mps2 * tick_s;
    const double safe_mps =
        speed_to_stop_in(stop_by_m - now_.at_m + stopping_m(shed_mps / 2) - speed_mps * tick_s / 2) -
        shed_mps / 2;
    const double end_mps = std::max(
        std::min({speed_mps + pace_.acceleration_mps2 * tick_s, cruise_mps, safe_mps}), speed_mps - shed_mps);
    const double end_m = end_mps > 0 ? now_.at_m + (speed_mps + end_mps) / 2 * tick_s
                                     : std::max(stop_by_m, now_.at_m + stopping_m(speed_mps));
    if (end_m >= mark_m) {
      const double share = room_m / (end_m - now_.at_m);
      return moved_to(
          mark_m,
          std::min(mark_mps, std::sqrt(std::lerp(square(speed_mps), square(std::max(end_mps, 0.0)), share))));
    }
    return moved_to(end_mps <= 0 && mark_m - end_m < kAtAPlaceM ? mark_m : end_m, std::max(end_mps, 0.0));
  }

  void stand_until(double time_s) {
    if (time_s <= now_.time_s) {
      return;
    }
    const bool is_a_rest = orders_.halts && time_s - now_.time_s >= orders_.halts->for_s - 1e-3;
    now_.time_s = time_s;
    result_.motion.add(now_);
    if (is_a_rest) {
      restart_spell();
    }
  }

  // Takes a fix, and serves whatever makes it stand there.
  void arrive(Fix fix) {
    // Rounding can leave a trace of speed at a stop, and so a second stop a hair further on.
    if (fix.speed_mps < now_.speed_mps && stopping_m(fix.speed_mps) < kTraceM) {
      fix.speed_mps = 0;
    }
    if (fix.at_m > now_.at_m || fix.speed_mps != now_.speed_mps) {
      result_.motion.add(now_ = fix);
    }
    for (; stop_ < orders_.stops.size() && is_at(orders_.stops[stop_].at_m); ++stop_) {
      const Stop& stop = orders_.stops[stop_];
      stand_until(std::max(stop.until_s, now_.time_s + stop.for_s));
    }
    while (limit_ + 1 < limits_.size() && limits_[limit_ + 1].at_m <= now_.at_m) {
      ++limit_;
      stand_until(now_.time_s + (limits_[limit_].at_m == now_.at_m ? limits_[limit_].wait_s : 0));
    }
  }

  void wait_for_room() {
    constexpr double kPrecisionS = 0.02;
    const double wanted_m = std::min(now_.at_m + kLeastMoveM, orders_.end_m);
    double early_s = 0;
    double late_s = 0;
    while (authority_m(now_.time_s + late_s) < wanted_m) {
      early_s = std::exchange(late_s, 2 * late_s + tick_s_);
    }
    while (late_s - early_s > kPrecisionS) {
      const double middle_s = (early_s + late_s) / 2;
      (authority_m(now_.time_s + middle_s) < wanted_m ? early_s : late_s) = middle_s;
    }
    // A step looks a tick ahead, so it can set off as the room opens.
    stand_until(now_.time_s + late_s - tick_s_ / 2);
  }

  void restart_spell() {
    halt_due_s_ = orders_.halts ? now_.time_s + orders_.halts->every_s - orders_.halts->for_s : kForever;
  }

  void call_halt_if_due() {
    if (now_.time_s + now_.speed_mps / pace_.braking_mps2 < halt_due_s_) {
      return;
    }
    halt_due_s_ = kForever;
    const double at_m = orders_.halting_places->after(now_.at_m + stopping_m(now_.speed_mps) + 1);
    if (at_m + kNearlyThereS * now_.speed_mps < orders_.end_m) {
      const auto later = std::ranges::upper_bound(orders_.stops, at_m, {}, &Stop::at_m);
      orders_.stops.insert(later, {.at_m = at_m, .for_s = orders_.halts->for_s});
      result_.halts_m.push_back(at_m);
    }
  }

  std::span<const SpeedLimit> limits_;
  const Pace& pace_;
  Orders orders_;
  Fix now_;
  Drive result_;
  double tick_s_;
  std::size_t limit_ = 0;  // The last at or behind it.
  std::size_t stop_ = 0;   // The first that is ahead.
  double halt_due_s_ = kForever;
};

}  // namespace

std::vector<SpeedLimit> speed_limits_of(const Course& course, const Mobility& mobility, const EndStates& ends,
                                        double most_mps) {
  std::vector<SpeedLimit> limits{{.at_m = -kApproachM}};
  for (std::size_t i = 0; i <= course.last(); ++i) {
    const double wait_s = turning_wait_s(course, i, mobility, ends);
    const bool stops = wait_s > 0 || i == course.last();
    limits.push_back(
        {.at_m = course.distance_m[i],
         .cruise_mps = i < course.last() ? std::min(cruise_speed_mps(course, i, mobility), most_mps) : 0,
         .passing_mps = stops ? 0 : passing_speed_mps(course, i, mobility, ends),
         .wait_s = wait_s});
  }
  limits.front().cruise_mps = course.last() > 0 ? limits[1].cruise_mps : most_mps;
  return limits;
}

void allow_for_braking(std::vector<SpeedLimit>& limits, double braking_mps2) {
  for (std::size_t i = limits.size() - 2; i > 0; --i) {
    const double room_m = limits[i + 1].at_m - limits[i].at_m;
    limits[i].passing_mps =
        std::min({limits[i].passing_mps, limits[i].cruise_mps, limits[i - 1].cruise_mps,
                  std::sqrt(square(limits[i + 1].passing_mps) + 2 * braking_mps2 * room_m)});
  }
}

Drive drive(std::span<const SpeedLimit> limits, const Pace& pace, Orders orders, const Control& control) {
  return Driver(limits, pace, std::move(orders)).run(control);
}

}  // namespace overland
