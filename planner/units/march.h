#pragma once

#include <memory>
#include <vector>

#include "planner/schedule/give_way.h"
#include "planner/units/driver.h"
#include "planner/units/layout.h"

namespace overland {

// A unit's members in motion on their tracks. The leader drives to the timetable, and each of the others
// keeps station on those before it. Holds are on the leader's track, and one below zero delays the whole
// unit. Motions count their seconds from the request's `depart_at_s`; every other time is on the scenario's
// clock.
class March final : public Traveller {
 public:
  // Blocks whose cause is `first_unit_cause` or more are other units, which also meet members that have
  // stopped for good.
  March(std::shared_ptr<const Unit> unit, std::shared_ptr<const Layout> layout, const EndStates& ends,
        std::size_t first_unit_cause, Control control);

  void depart_at(double depart_s) { depart_s_ = depart_s; }
  // Has the leader end short of the goal, at or before a distance along the route.
  void stop_short_of(double route_m);

  void travel(std::span<const Hold> holds) override;
  Presence presence(const Block& block) const override;
  Hold hold_short_of(double at_m, double delay_s) const override;

  // When members are on a part of the route, or of one's own track. If they `stay`, for ever where one ends.
  Presence presence(Span span, int member, bool stay) const;

  const Unit& unit() const { return *unit_; }
  const Layout& layout() const { return *layout_; }
  const Motion& motion(std::size_t member) const { return motions_[member]; }
  std::span<const double> halts_m() const { return halts_m_; }  // By the rule, on the leader's track.
  EndStates end_states(std::size_t member) const;
  double clock_s(double time_s) const { return unit_->route.schedule.depart_at_s + time_s; }
  double depart_s() const { return depart_s_; }
  double arrive_s() const { return clock_s(motions_.front().last().time_s); }
  double unhindered_s() const { return unhindered_s_; }  // The arrival when it last had no holds.
  double all_stopped_s() const { return all_stopped_s_; }
  double short_of_goal_m() const { return track(0).length_m() - end_m_; }
  // The first member that ends before it has appeared, for want of room.
  std::optional<std::size_t> member_with_no_room() const;

 private:
  const Track& track(std::size_t member) const { return *layout_->tracks[member]; }
  WaitingPlaces places(std::size_t member) const;
  double ahead_of_leader_m() const;
  void fit_gaps();
  Orders first_orders(std::size_t member, double behind_m) const;
  void drive_leader(std::span<const Hold> holds);
  void drive_follower(std::size_t member, double behind_m, double depth_left_m);
  std::function<double(double)> authority_of(std::size_t member, double behind_m) const;
  void add_stops_behind(std::size_t member, std::vector<Stop>& stops) const;
  bool heed_longer_loops();

  std::shared_ptr<const Unit> unit_;
  std::shared_ptr<const Layout> layout_;
  EndStates ends_;
  std::size_t first_unit_cause_;
  Control control_;
  std::vector<SpeedLimit> leader_limits_;
  std::vector<SpeedLimit> route_limits_;  // For followers on the leader's own track.
  double depart_s_ = 0;
  double end_m_;  // On the leader's track.
  double closed_gap_m_ = 0;
  double last_gap_m_ = 0;  // At the goal. Both are less than the pace's where the route is too short.
  double longest_loop_m_;  // Members go round loops up to this long one at a time.

  double set_off_s_ = 0;
  std::vector<Motion> motions_;
  std::vector<double> halts_m_;
  double unhindered_s_ = 0;
  double all_stopped_s_ = 0;
};

}  // namespace overland
