#include "planner/smoothing/manoeuvres.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "planner/smoothing/hybrid_astar.h"
#include "planner/smoothing/turn_meter.h"
#include "planner/smoothing/yard.h"
#include "planner/validation/path_validator.h"
#include "planner/validation/slope_check.h"

namespace overland {
namespace {

// A turn that is within this of a half turn can be made by changing gear.
constexpr double kGearChangeSlack = 14 * kRadiansPerDegree;
// Backing this far takes about as long as turning round does.
constexpr double kShortBackM = 45;
constexpr double kLongestBackM = 1000;
// How far before and after a place a manoeuvre may reach, in turning radii.
constexpr std::array<std::array<double, 2>, 6> kReaches{
    {{0.3, 0.3}, {0.8, 0.8}, {0.2, 1.3}, {1.3, 0.2}, {1.5, 1.5}, {2.5, 2.5}}};
constexpr std::array kSearchReach{1.8, 1.8};
constexpr int kMostManoeuvrePoses = 250;
// The most effort that a manoeuvre may take, beyond the part that it replaces, in turning radii.
constexpr double kMostExtraEffort = 10;
// A forward loop at either end lies within this many turning radii of it, along the curve.
constexpr double kLoopReach = 9;

constexpr int kPlacesCompared = 7;

// Backing is not weighed here: some of it cannot be helped, and shunting to and fro to save it looks absurd.
double effort_of(const Route& curve) {
  constexpr double kStopM = 15;
  return curve.back().along_m +
         kStopM * static_cast<double>(std::ranges::count(curve, true, &Waypoint::tight_turn));
}

class Manoeuvres {
 public:
  Manoeuvres(Route& curve, const Headings& headings, QueryContext& context, const Control& control)
      : curve_(curve),
        headings_(headings),
        context_(context),
        control_(control),
        radius_m_(context.permissions.mobility().turning_radius_m) {
    measure();
  }

  void add() {
    if (headings_.start && headings_.start_speed_mps == 0 && !curve_.front().tight_turn) {
      save_a_loop(0, kLoopReach * radius_m_);
    }
    if (headings_.goal && headings_.may_end_in_reverse && !curve_.back().tight_turn) {
      save_a_loop(length_m() - kLoopReach * radius_m_, length_m());
    }
    for (std::size_t i = 0; i < curve_.size(); ++i) {
      const double at_m = curve_[i].along_m;
      if (is_spin(i) && !(is_half_turn(i) && back_to_next_spin(i, kShortBackM)) &&
          makes_three_point_turns(context_.permissions.mobility()) && turn_by_shunting(i)) {
        i = segment_at(at_m);
      }
    }
  }

 private:
  std::size_t last() const { return curve_.size() - 1; }
  double length_m() const { return curve_.back().along_m; }

  void measure() {
    curve_.front().along_m = 0;
    for (std::size_t i = 1; i < curve_.size(); ++i) {
      curve_[i].along_m = curve_[i - 1].along_m + distance(curve_[i - 1].at, curve_[i].at);
    }
  }

  PlanePoint nose_along(std::size_t segment) const {
    return (curve_[segment].reversing ? -1 : 1) * unit(curve_[segment + 1].at - curve_[segment].at);
  }

  // How far the nose swings at a point.
  double swing_at(std::size_t i) const {
    const PlanePoint in = i > 0 ? nose_along(i - 1) : headings_.start.value_or(nose_along(0));
    return std::abs(turn_between(in, i < last() ? nose_along(i) : headings_.goal.value_or(in)));
  }

  // A tight turn that is more than a change of gear.
  bool is_spin(std::size_t i) const {
    const bool changes_gear = i == 0 || i == last() || curve_[i - 1].reversing != curve_[i].reversing;
    return curve_[i].tight_turn && (!changes_gear || swing_at(i) > kGearChangeSlack);
  }
  bool is_half_turn(std::size_t i) const { return swing_at(i) >= std::numbers::pi - kGearChangeSlack; }

  void change_gear(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      curve_[i].reversing = !curve_[i].reversing;
    }
    for (const std::size_t i : {std::size_t{0}, last()}) {
      curve_[i].tight_turn = (i == first || i == end) ? swing_at(i) > kGearChangeSlack : curve_[i].tight_turn;
    }
  }

  std::size_t next_tight_turn(std::size_t i) const {
    return std::find_if(curve_.begin() + static_cast<std::ptrdiff_t>(i) + 1, curve_.end() - 1,
                        [](const Waypoint& point) { return point.tight_turn; }) -
           curve_.begin();
  }

  // Backs from a half turn as far as the next, which undoes it, or to an end that asks for no heading.
  bool back_to_next_spin(std::size_t i, double longest_m) {
    if (i == last()) {
      return false;
    }
    const std::size_t next = next_tight_turn(i);
    const bool undoes_it = curve_[next].tight_turn && is_half_turn(next);
    const bool may_end = next < last() || headings_.may_end_in_reverse;
    const bool serves = may_end && (undoes_it || (next == last() && !headings_.goal)) &&
                        curve_[next].along_m - curve_[i].along_m <= (undoes_it ? 2 : 1) * longest_m;
    if (serves) {
      change_gear(i, next);
    }
    return serves;
  }

  bool turn_by_shunting(std::size_t i) {
    if (!is_half_turn(i)) {
      return shunt_at(curve_[i].along_m);
    }
    // One that is backing already backs on: to a goal that it is to face away from, or to the best place to
    // turn.
    const bool is_backing = i == 0 && headings_.starts_reversing.value_or(false);
    if (is_backing && ((curve_[next_tight_turn(0)].tight_turn && back_to_next_spin(0, kLongestBackM)) ||
                       turn_round_elsewhere(0, true))) {
      return true;
    }
    return shunt_at(curve_[i].along_m) || turn_round_elsewhere(i, true) ||
           back_to_next_spin(i, kLongestBackM) || turn_round_elsewhere(i, false);
  }

  // Changes gear at a half turn, and turns round at the nearest place ahead or behind that has room. Between
  // the two it backs.
  bool turn_round_elsewhere(std::size_t i, bool ahead) {
    if (ahead ? i == last() : i == 0 || (i == last() && !headings_.may_end_in_reverse)) {
      return false;
    }
    std::size_t before = ahead ? i : i - 1;
    while (!ahead && before > 0 && !curve_[before].tight_turn) {
      --before;
    }
    const std::size_t end = ahead ? next_tight_turn(i) : i;
    const double room_m = std::min(kLongestBackM, curve_[end].along_m - curve_[before].along_m);
    const Route was = curve_;
    std::optional<Route> best;
    // The first place that serves is often the worst, since its manoeuvre reaches for room further on.
    for (int steps = 1, more = kPlacesCompared; steps * radius_m_ < room_m && more > 0;
         ++steps, more -= static_cast<int>(best.has_value())) {
      // Places are counted from the far end, so that a replan on the way there tries the same ones.
      const double at_m = was[i].along_m + (ahead ? std::fmod(was[end].along_m - was[i].along_m, radius_m_) +
                                                        (steps - 0.5) * radius_m_
                                                  : -steps * radius_m_);
      const std::size_t there = split_at(at_m);
      ahead ? change_gear(i, there) : change_gear(there, i + curve_.size() - was.size());
      if (shunt_at(curve_[there].along_m) && (!best || effort_of(curve_) < effort_of(*best))) {
        best = curve_;
      }
      curve_ = was;
    }
    curve_ = best.value_or(was);
    return best.has_value();
  }

  std::size_t segment_at(double along_m) const {
    return std::ranges::upper_bound(curve_.begin() + 1, curve_.end() - 1, along_m, {}, &Waypoint::along_m) -
           curve_.begin() - 1;
  }

  // Near a distance, and well inside a segment.
  Waypoint point_near(double along_m) const {
    constexpr double kMarginM = 1;
    const Waypoint& from = curve_[segment_at(along_m)];
    const Waypoint& to = *(&from + 1);
    const double margin_m = std::min(kMarginM, (to.along_m - from.along_m) / 2);
    Waypoint point = from;
    point.along_m = std::min(std::max(along_m, from.along_m + margin_m), to.along_m - margin_m);
    point.at = lerp(from.at, to.at, (point.along_m - from.along_m) / (to.along_m - from.along_m));
    point.tight_turn = point.control_point = false;
    point.curvature = 0;
    return point;
  }

  std::size_t split_at(double along_m) {
    const std::size_t next = segment_at(along_m) + 1;
    curve_.insert(curve_.begin() + static_cast<std::ptrdiff_t>(next), point_near(along_m));
    return next;
  }

  // A gap between two distances, which may lie beyond the ends.
  Gap gap_between(double from_m, double to_m) const {
    Gap gap{.from = from_m <= 0 ? curve_.front() : point_near(from_m),
            .to = to_m >= length_m() ? curve_.back() : point_near(to_m)};
    const PlanePoint in = nose_along(segment_at(from_m));
    const PlanePoint out = nose_along(segment_at(to_m));
    gap.from_headings = {from_m <= 0 ? headings_.start.value_or(in) : in};
    gap.to_headings = {to_m >= length_m() ? headings_.goal.value_or(out) : out};
    gap.from.tight_turn = gap.to.tight_turn = false;
    return gap;
  }

  std::span<const Waypoint> part_across(const Gap& gap) const {
    return {&curve_[segment_at(gap.from.along_m)], &curve_[segment_at(gap.to.along_m) + 1] + 1};
  }

  bool is_on_the_ground(const Gap& gap) const {
    const auto part = part_across(gap);
    return std::none_of(part.begin(), part.end() - 1,
                        [](const Waypoint& point) { return is_span(point.road); });
  }

  bool shunt_at(double along_m) {
    throw_if_stopped(control_);
    const auto gap_for = [&](std::array<double, 2> reach) {
      return gap_between(along_m - reach[0] * radius_m_, along_m + reach[1] * radius_m_);
    };
    Yard yard(part_across(gap_for(kReaches.back())), context_);
    for (const std::array<double, 2> reach : kReaches) {
      const Gap gap = gap_for(reach);
      if (is_on_the_ground(gap) &&
          try_reversing_curves(gap, radius_m_,
                               gap.to.along_m - gap.from.along_m + kMostExtraEffort * radius_m_,
                               [&](const Route& drawn) { return splice(gap, yard.lay(drawn)); })) {
        return true;
      }
    }
    const Gap gap = gap_for(kSearchReach);
    return is_on_the_ground(gap) &&
           search_for_curve(gap,
                            {.radius_m = radius_m_,
                             .reverses = true,
                             .most_poses = kMostManoeuvrePoses,
                             .lay = std::bind_front(&Yard::lay, &yard)},
                            control_, [&](const Route& drawn) { return splice(gap, yard.lay(drawn)); });
  }

  // Replaces the curve between two distances, if reversing there takes clearly less effort.
  void save_a_loop(double from_m, double to_m) {
    constexpr double kClearlyLess = 0.85;
    Gap gap = gap_between(from_m, to_m);
    if (to_m >= length_m() && !headings_.goal && headings_.may_end_in_reverse) {
      for (int step = 1; step < 12; ++step) {
        gap.to_headings.push_back(rotated(gap.to_headings.front(), step * std::numbers::pi / 6));
      }
    }
    const double most_effort_m = kClearlyLess * (gap.to.along_m - gap.from.along_m);
    if (distance(gap.from.at, gap.to.at) < most_effort_m && is_on_the_ground(gap)) {
      Yard yard(part_across(gap), context_);
      try_reversing_curves(gap, radius_m_, most_effort_m, [&](const Route& drawn) {
        return std::ranges::any_of(drawn, &Waypoint::reversing) && splice(gap, yard.lay(drawn));
      });
    }
  }

  // Puts a laid curve across a gap, if the whole then keeps the turning radius and the slope limits.
  bool splice(const Gap& gap, std::optional<Route> laid) {
    const bool ends_there = gap.to.along_m == length_m();
    if (!laid || laid->size() < 2 ||
        (ends_there && laid->back().reversing && !headings_.may_end_in_reverse)) {
      return false;
    }
    const bool ends_in_reverse = (*laid)[laid->size() - 2].reversing;
    laid->front().tight_turn = gap.from.along_m > 0 && laid->front().reversing != gap.from.reversing;
    laid->back() = gap.to;
    laid->back().tight_turn = !ends_there && ends_in_reverse != gap.to.reversing;
    const std::size_t kept = gap.from.along_m > 0 ? segment_at(gap.from.along_m) + 1 : 0;
    const std::size_t resumed = segment_at(gap.to.along_m) + (ends_there ? 2 : 1);
    Route whole(curve_.begin(), curve_.begin() + static_cast<std::ptrdiff_t>(kept));
    whole.insert(whole.end(), laid->begin(), laid->end());
    whole.insert(whole.end(), curve_.begin() + static_cast<std::ptrdiff_t>(resumed), curve_.end());
    const double window_m = slope_window_m(context_.costmap.tile_at(gap.from.at).cell) + 2 * radius_m_;
    const std::size_t first = std::min(kept, segment_at(gap.from.along_m - window_m));
    const std::size_t beyond =
        curve_.size() - std::min(curve_.size(), segment_at(gap.to.along_m + window_m) + 2);
    const std::span<const Waypoint> around(whole.begin() + static_cast<std::ptrdiff_t>(first),
                                           whole.end() - static_cast<std::ptrdiff_t>(beyond));
    const PathValidator validator(context_, Strictness::kPlanning);
    if (!TurnMeter(radius_m_).add(around) || !validator.slopes(segments_of(around)).empty() ||
        !validator.refusals(segments_of(*laid)).empty()) {
      return false;
    }
    curve_ = std::move(whole);
    measure();
    return true;
  }

  Route& curve_;
  const Headings& headings_;
  QueryContext& context_;
  const Control& control_;
  double radius_m_;
};

}  // namespace

void add_manoeuvres(Route& curve, const Headings& headings, QueryContext& context, const Control& control) {
  Manoeuvres(curve, headings, context, control).add();
}

}  // namespace overland
