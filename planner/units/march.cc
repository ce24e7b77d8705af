#include "planner/units/march.h"

#include <algorithm>
#include <cmath>

#include "planner/schedule/check_in.h"
#include "planner/schedule/course_cutter.h"
#include "planner/units/leader.h"

namespace overland {
namespace {

constexpr double kShortLoopM = 100;
constexpr double kShortOfBlockM = 3;  // From the leader's nose.
constexpr double kLeastDelayS = 1;
constexpr double kLeastGapM = 1;
constexpr double kLongStandS =
    10;  // Behind one that stands this long, the next keeps off bridges and junctions.
// How far back it goes to do so: at a halt, and at the goal.
constexpr double kFurthestBackM = 500;
constexpr double kFurthestBackAtGoalM = 100;

}  // namespace

March::March(std::shared_ptr<const Unit> unit, std::shared_ptr<const Layout> layout, const EndStates& ends,
             std::size_t first_unit_cause, Control control)
    : unit_(std::move(unit)),
      layout_(std::move(layout)),
      ends_(ends),
      first_unit_cause_(first_unit_cause),
      control_(std::move(control)),
      end_m_(track(0).length_m()),
      longest_loop_m_(kShortLoopM) {
  leader_limits_ = leader_limits(*layout_, end_states(0), control_);
  route_limits_ =
      speed_limits_of(track(0).course(), layout_->weakest, end_states(0), layout_->pace.catch_up_mps);
  allow_for_braking(route_limits_, layout_->pace.braking_mps2);
  fit_gaps();
}

EndStates March::end_states(std::size_t member) const {
  EndStates ends{.goal_heading_deg =
                     member == 0 && short_of_goal_m() == 0 ? ends_.goal_heading_deg : std::nullopt};
  if (unit_->falls_in() || member == 0) {
    ends.start_heading_deg =
        unit_->falls_in() ? unit_->members[member].start_heading_deg : ends_.start_heading_deg;
    ends.start_speed_mps = 0;
  }
  return ends;
}

WaitingPlaces March::places(std::size_t member) const {
  return {track(member).course(), layout_->as_planned.world(), layout_->pace.lengths_m[member]};
}

double March::ahead_of_leader_m() const {
  return layout_->slots.empty() ? 0 : std::max(0.0, -layout_->slots.back().behind_m);
}

void March::stop_short_of(double route_m) {
  const double at_m = track(0).own_m(route_m - (layout_->is_open_at(route_m) ? ahead_of_leader_m() : 0) -
                                     layout_->pace.gap_m);
  end_m_ = places(0).before(std::min(at_m, end_m_ - 1), kFurthestBackAtGoalM);
  fit_gaps();
}

// A column that appears at the start must have room for all of it on the route.
void March::fit_gaps() {
  const Pace& pace = layout_->pace;
  const bool appears = !unit_->falls_in() && !layout_->is_open_at(0) && pace.lengths_m.size() > 1;
  const double room_m = end_m_ - kLeastGapM - pace.depth_m(0);
  last_gap_m_ =
      appears && end_m_ - kLeastGapM < pace.depth_m(pace.gap_m)
          ? std::clamp(room_m / static_cast<double>(pace.lengths_m.size() - 1), kLeastGapM, pace.gap_m)
          : pace.gap_m;
  closed_gap_m_ = std::min(pace.closed_gap_m, last_gap_m_);
}

// A member that has no place of its own to start from waits on the approach, `behind_m` back.
Orders March::first_orders(std::size_t member, double behind_m) const {
  const double zero_s = clock_s(0);
  if (unit_->falls_in()) {
    return {.start = {0, depart_s_ - zero_s}, .stops = {{0, set_off_s_ - zero_s}}};
  }
  return {.start = {layout_->is_open_at(0) || member == 0 ? 0 : -behind_m, set_off_s_ - zero_s}};
}

void March::drive_leader(std::span<const Hold> holds) {
  const Course& course = track(0).course();
  const WaitingPlaces halting_places = places(0);
  set_off_s_ = !holds.empty() && holds.front().at_m < 0 ? holds.front().until_s : depart_s_;
  Orders orders = first_orders(0, 0);
  orders.end_m = end_m_;
  orders.halts = unit_->halts;
  orders.halting_places = &halting_places;
  for (const Hold& hold : holds) {
    orders.stops.push_back({hold.at_m, hold.until_s - clock_s(0)});
  }
  const std::vector<double>& waits_s = unit_->route.schedule.via_waits_s;
  for (std::size_t via = 0; via < std::min(waits_s.size(), course.leg_ends.size() - 1); ++via) {
    orders.stops.push_back({.at_m = course.distance_m[course.leg_ends[via]], .for_s = waits_s[via]});
  }
  Drive driven = drive(leader_limits_, layout_->pace, std::move(orders), control_);
  halts_m_ = std::move(driven.halts_m);
  motions_.clear();
  motions_.reserve(layout_->tracks.size());
  motions_.push_back(std::move(driven.motion));
}

// In column it must be able to stop behind where the one ahead could have stopped a moment ago, which is
// Newell's rule with Gipps's braking. In the open it keeps its slot instead. Before a defile it falls back at
// half the leader's speed, and it enters in its turn.
std::function<double(double)> March::authority_of(std::size_t member, double behind_m) const {
  const Pace& pace = layout_->pace;
  const auto stopping_place_m = [this, &pace](std::size_t of, double time_s, std::size_t& hint) {
    const Fix fix = motions_[of].at(time_s, hint);
    return track(of).route_m(fix.at_m + fix.speed_mps * fix.speed_mps / (2 * pace.braking_mps2));
  };
  return [this, member, behind_m, stopping_place_m, spacing_m = pace.spacing_m(member, closed_gap_m_),
          lag_s = pace.lag_s(closed_gap_m_), hint = std::size_t{0},
          leader_hint = std::size_t{0}](double time_s) mutable {
    double route_m = stopping_place_m(member - 1, time_s - lag_s, hint) - spacing_m;
    if (layout_->is_open_at(route_m)) {
      const OpenStretch& opening = *layout_->opening_from(route_m);
      const double leader_m = stopping_place_m(0, time_s, leader_hint);
      route_m = std::clamp(
          std::min(leader_m - layout_->slots[member].behind_m, (leader_m - behind_m + opening.to_m) / 2),
          opening.from_m, opening.to_m);
    }
    return track(member).own_m(route_m);
  };
}

// What the one ahead will do is known, so a member can be told beforehand where to wait for it.
void March::add_stops_behind(std::size_t member, std::vector<Stop>& stops) const {
  const Pace& pace = layout_->pace;
  const Track& mine = track(member);
  const Track& ahead = track(member - 1);
  const std::span<const Fix> fixes = motions_[member - 1].fixes();
  for (std::size_t i = 1; i < fixes.size(); ++i) {
    if (fixes[i].at_m == fixes[i - 1].at_m && fixes[i].time_s - fixes[i - 1].time_s >= kLongStandS) {
      const double route_m = ahead.route_m(fixes[i].at_m) - pace.spacing_m(member, closed_gap_m_);
      if (const double at_m = mine.own_m(route_m); at_m > 0 && !layout_->is_open_at(route_m)) {
        stops.push_back(
            {places(member).before(at_m, kFurthestBackM), fixes[i].time_s + pace.lag_s(closed_gap_m_)});
      }
    }
  }
  double cleared_m = -kForever;
  for (const Crossing& loop : layout_->loops) {
    if (loop.length_m() <= longest_loop_m_ && loop.far.to_m > cleared_m) {
      cleared_m = loop.far.to_m;
      const double at_m = mine.own_m(loop.near.from_m) - kLeastCutM;
      stops.push_back({cuttable_m(mine.course(), unit_->falls_in() ? std::max(at_m, 0.0) : at_m),
                       motions_[member - 1].leave_s(ahead.own_m(loop.far.to_m))});
    }
  }
  // One that stands still says nothing of where those before it are, so members pull out in order.
  if (layout_->falls_in_to_column()) {
    stops.push_back({0, motions_[member - 1].leave_s(0)});
  }
  for (const Crossing& crossing : layout_->crossings[member]) {
    const double cleared_s = motions_[crossing.other].leave_s(track(crossing.other).own_m(crossing.far.to_m));
    stops.push_back({0, cleared_s - mine.own_m(crossing.near.from_m) / pace.catch_up_mps});
  }
}

void March::drive_follower(std::size_t member, double behind_m, double depth_left_m) {
  const Pace& pace = layout_->pace;
  const Track& mine = track(member);
  Orders orders = first_orders(member, behind_m);
  orders.authority_m = authority_of(member, behind_m);
  add_stops_behind(member, orders.stops);
  orders.end_m = std::min(mine.length_m(), orders.authority_m(kForever));
  if (!layout_->is_open_at(mine.route_m(orders.end_m))) {
    const double slot_m = mine.own_m(track(member - 1).route_m(motions_[member - 1].last().at_m) -
                                     pace.spacing_m(member, last_gap_m_));
    const double spare_m = std::min(kFurthestBackAtGoalM, slot_m - depth_left_m - kLeastGapM);
    orders.end_m = std::min(orders.end_m, slot_m > 0 ? places(member).before(slot_m, spare_m) : slot_m);
  }
  for (const Stop& stop : orders.stops) {
    orders.end_m = stop.until_s == kForever ? std::min(orders.end_m, stop.at_m) : orders.end_m;
  }
  std::erase_if(orders.stops, [&](const Stop& stop) { return stop.at_m >= orders.end_m; });
  std::vector<SpeedLimit> own_limits;
  if (&mine != &track(0)) {
    own_limits = speed_limits_of(mine.course(), layout_->weakest, end_states(member), pace.catch_up_mps);
    allow_for_braking(own_limits, pace.braking_mps2);
  }
  motions_.push_back(
      drive(own_limits.empty() ? route_limits_ : own_limits, pace, std::move(orders), control_).motion);
}

// A long loop matters only if the head comes round to it before the tail is through.
bool March::heed_longer_loops() {
  const double heeded_m = longest_loop_m_;
  for (const Crossing& loop : layout_->loops) {
    if (loop.length_m() > longest_loop_m_ &&
        presence(loop.near, kNoMember, true).last_s > presence(loop.far, kNoMember, true).first_s) {
      longest_loop_m_ = loop.length_m();
    }
  }
  return longest_loop_m_ > heeded_m;
}

void March::travel(std::span<const Hold> holds) {
  const Pace& pace = layout_->pace;
  for (bool is_settled = false; !is_settled; is_settled = !heed_longer_loops()) {
    drive_leader(holds);
    double behind_m = 0;
    double depth_left_m = pace.depth_m(last_gap_m_);
    all_stopped_s_ = arrive_s();
    for (std::size_t member = 1; member < layout_->tracks.size(); ++member) {
      check_in(control_, member * motions_.back().fixes().size_bytes());
      behind_m += pace.spacing_m(member, pace.gap_m);
      depth_left_m -= pace.spacing_m(member, last_gap_m_);
      drive_follower(member, behind_m, depth_left_m);
      all_stopped_s_ = std::max(all_stopped_s_, clock_s(motions_.back().last().time_s));
    }
  }
  unhindered_s_ = holds.empty() ? arrive_s() : unhindered_s_;
}

Traveller::Presence March::presence(Span span, int member, bool stay) const {
  const std::size_t first = member == kNoMember ? 0 : member;
  std::size_t last = member == kNoMember ? motions_.size() - 1 : member;
  const double from_m = track(first).own_m(span.from_m);
  const double first_s = motions_[first].reaching(from_m).time_s;
  if (std::isinf(first_s)) {
    return {};
  }
  while (last > first && motions_[last].last().at_m < track(last).own_m(span.from_m)) {
    --last;
  }
  const double last_s = clock_s(motions_[last].leave_s(track(last).own_m(span.to_m)));
  return {clock_s(first_s), stay ? last_s : std::min(last_s, all_stopped_s_),
          unit_->falls_in() && from_m < kLeastCutM};
}

Traveller::Presence March::presence(const Block& block) const {
  return presence({block.from_m, block.to_m}, block.member, block.cause >= first_unit_cause_);
}

Hold March::hold_short_of(double at_m, double delay_s) const {
  const double nose_m = layout_->weakest.length_m / 2 + (layout_->is_open_at(at_m) ? ahead_of_leader_m() : 0);
  const double place_m =
      places(0).before(std::min(track(0).own_m(at_m - nose_m - kShortOfBlockM), end_m_ - 1), kForever);
  const double later_s = std::max(delay_s, kLeastDelayS);
  if (place_m > 0) {
    return {place_m, clock_s(motions_.front().leave_s(place_m)) + later_s};
  }
  return {-1, set_off_s_ + later_s};
}

std::optional<std::size_t> March::member_with_no_room() const {
  const auto found =
      std::ranges::find_if(motions_, [](const Motion& motion) { return motion.last().at_m < 0; });
  return found == motions_.end() ? std::nullopt : std::optional<std::size_t>(found - motions_.begin());
}

}  // namespace overland
