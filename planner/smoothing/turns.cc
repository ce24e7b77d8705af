#include "planner/smoothing/turns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "planner/smoothing/hybrid_astar.h"
#include "planner/smoothing/manoeuvres.h"
#include "planner/smoothing/polyline.h"
#include "planner/smoothing/turn_meter.h"
#include "planner/validation/path_validator.h"

namespace overland {
namespace {

// Below this, the chords of an arc would be too short to deliver.
constexpr double kLeastRadiusM = 0.4;

// A bend is widened for speed until it passes this far inside its corner.
constexpr double kCornerCutM = 1;
// A curve that turns this much more than the route does is a loop.
constexpr double kLoopTurning = 0.8 * std::numbers::pi;
// A curve whose heading swings through more than this is a circle. A U-turn swings through less.
constexpr double kCircleSweep = 1.25 * std::numbers::pi;

// How far before and after a corner a repair may reach, in turning radii.
struct Reach {
  double back;
  double ahead;
};
constexpr std::array<Reach, 11> kSimpleReaches{{{0.5, 0.5},
                                                {1, 1},
                                                {0.5, 1.5},
                                                {1.5, 0.5},
                                                {1.5, 1.5},
                                                {2.2, 2.2},
                                                {1, 3},
                                                {3, 1},
                                                {3.2, 3.2},
                                                {4.5, 4.5},
                                                {7, 7}}};
constexpr double kLongestReach = 12;
constexpr int kMostPoses = 900;
// A vehicle that can reverse gives up sooner on a road, where there is little room to search.
constexpr int kMostPosesOnRoad = 60;
constexpr std::array<Reach, 2> kSearchReaches{{{3.5, 3.5}, {8, 8}}};

// Builds the curve from start to goal, a corner at a time. `curve_` always ends at a point of the route.
class TurnFitter {
 public:
  TurnFitter(const Route& route, const Headings& headings, QueryContext& context, const Control& control)
      : reference_(route, context),
        headings_(headings),
        context_(context),
        control_(control),
        radius_m_(std::max(kLeastRadiusM, context.permissions.mobility().turning_radius_m)),
        curve_{route.front()} {
    curve_.front().along_m = 0;
  }

  Route fit() && {
    const std::size_t last = reference_.route().size() - 1;
    if (headings_.start && !sets_off(*headings_.start)) {
      curve_.front().tight_turn = true;
      headings_.start.reset();
    }
    for (std::size_t corner = 1; corner < last; ++corner) {
      throw_if_stopped(control_);
      if (reference_.along_m(corner) > curve_.back().along_m && !round(corner) && !repair(corner)) {
        add_tight_turn(corner);
      }
    }
    if (curve_.back().along_m < reference_.length_m()) {
      const bool is_met = !headings_.goal || is_aligned(reference_.heading(last - 1), *headings_.goal);
      if (is_met || !(cut_across_end(last) || repair(last))) {
        curve_.push_back(reference_.corner_at(last));
        curve_.back().tight_turn = !is_met;
      }
    }
    return std::move(curve_);
  }

 private:
  static bool is_aligned(PlanePoint a, PlanePoint b) { return std::abs(turn_between(a, b)) < kArcStep / 5; }

  bool sets_off(PlanePoint heading) {
    constexpr double kMostSweep = std::numbers::pi / 4;
    const double turn = std::abs(turn_between(heading, reference_.heading(0)));
    if (is_aligned(heading, reference_.heading(0)) || (headings_.is_rolling && turn <= kArcStep)) {
      return true;
    }
    if (headings_.starts_reversing.value_or(false)) {
      return false;
    }
    const double lateral_mps2 = context_.permissions.mobility().max_lateral_acceleration_mps2;
    const double speed_mps = headings_.start_speed_mps.value_or(0);
    const double at_speed_m =
        lateral_mps2 > 0 && turn < kMostSweep ? speed_mps * speed_mps / lateral_mps2 : 0;
    for (const double radius_m : {at_speed_m, std::sqrt(at_speed_m * radius_m_)}) {
      if (radius_m > radius_m_ && std::ranges::any_of(std::array{1.2, 2.0, 3.0}, [&](double arcs) {
            return join_simply(0, {0, arcs * turn * radius_m / radius_m_}, radius_m);
          })) {
        return true;
      }
    }
    return cut_across_end(0) || repair(0);
  }

  // Off road, the curve that meets the heading at one end is shortest if it may use the whole segment there.
  bool cut_across_end(std::size_t corner) {
    const std::size_t segment = std::max<std::size_t>(corner, 1) - 1;
    const double segment_m = reference_.along_m(segment + 1) - reference_.along_m(segment);
    const double reach =
        std::min(kLongestReach, (reference_.route().size() == 2 ? 2 : 0.6) * segment_m / radius_m_);
    return reference_.route()[segment].road == nullptr &&
           join_simply(corner, {reach, reach}, radius_m_, 2 * std::numbers::pi);
  }

  // A taut route rounds an obstacle in several corners close together. Off road, one manoeuvre serves for
  // them all, where the segments before and after would meet.
  void add_tight_turn(std::size_t corner) {
    Waypoint point = reference_.corner_at(corner);
    point.tight_turn = true;
    const Waypoint& before = curve_.back();
    if (curve_.size() > 1 && before.tight_turn && distance(before.at, point.at) < radius_m_ &&
        curve_[curve_.size() - 2].road == nullptr && before.road == nullptr && point.road == nullptr) {
      const PlanePoint in = unit(before.at - curve_[curve_.size() - 2].at);
      const PlanePoint out = reference_.heading(corner);
      const double on_m = cross(point.at - before.at, out) / cross(in, out);
      const PlanePoint meeting = before.at + on_m * in;
      if (std::abs(on_m) < radius_m_ && on_m >= 0 && dot(point.at - meeting, out) >= 0 &&
          context_.costmap.is_clear({before.at, meeting}) && context_.costmap.is_clear({meeting, point.at})) {
        point.at = meeting;
        curve_.pop_back();
      }
    }
    curve_.push_back(point);
  }

  // An arc inside the corner, as wide as there is room for.
  bool round(std::size_t corner) {
    const double turn = reference_.turn_at(corner);
    const double tangent = std::tan(std::abs(turn) / 2);
    const double next_tangent = std::tan(std::abs(reference_.turn_at(corner + 1)) / 2);
    const double behind_m = reference_.along_m(corner) - curve_.back().along_m - kCornerMarginM;
    const double segment_m = reference_.along_m(corner + 1) - reference_.along_m(corner) - 2 * kCornerMarginM;
    const double widest_m = std::min({behind_m / tangent, segment_m / (tangent + next_tangent),
                                      kCornerCutM / (1 / std::cos(turn / 2) - 1)});
    if (std::abs(turn) <= kArcStep) {
      Waypoint point = reference_.corner_at(corner);
      // A gentle corner stays one point, and stands for a bend as long as its segments.
      const double bend_m = reference_.bend_m(corner);
      point.curvature = static_cast<float>(std::copysign(
          std::min({1 / radius_m_,
                    std::max(reference_.mean_curvature(corner, bend_m), turn * turn / (8 * kCornerCutM))}),
          turn));
      return splice(curve_.size(), {point}, false);
    }
    return (widest_m > radius_m_ && try_arc(corner, widest_m)) ||
           (radius_m_ * tangent <= std::min(behind_m, segment_m) && try_arc(corner, radius_m_));
  }

  bool try_arc(std::size_t corner, double radius_m) {
    const double turn = reference_.turn_at(corner);
    const double tangent_m = radius_m * std::tan(std::abs(turn) / 2);
    const Gap gap{.from = reference_.point_at(reference_.along_m(corner) - tangent_m),
                  .to = reference_.point_at(reference_.along_m(corner) + tangent_m)};
    Route arc{gap.from};
    draw(arc, reference_.heading(corner - 1),
         std::array{Bend{std::copysign(1 / radius_m, turn), radius_m * std::abs(turn)}});
    return try_curve(curve_.size(), gap, arc);
  }

  // Calls `find(gap, attempt)` with a gap round a corner.
  template <class Find>
  bool across(std::size_t corner, Reach reach, const Find& find) {
    throw_if_stopped(control_);
    Gap gap;
    const std::size_t kept =
        open_behind(gap, reference_, corner, reach.back * radius_m_, curve_, headings_.start);
    open_ahead(gap, reference_, corner, reach.ahead * radius_m_, headings_.goal);
    return find(gap, [&](const Route& curve) { return try_curve(kept, gap, curve); });
  }

  // With a curve that turns by no more than `extra_turning` beyond what the route does.
  bool join_simply(std::size_t corner, Reach reach, double radius_m,
                   double extra_turning = 0.6 * std::numbers::pi) {
    return across(corner, reach, [&](const Gap& gap, const TryCurve& attempt) {
      const double extra = shuns_loops(gap) ? std::min(extra_turning, kLoopTurning) : extra_turning;
      return try_simple_curves(
          gap, apex_of(corner), radius_m, turning_across(gap, reference_) + extra,
          [&](const Route& curve) { return !is_stray_circle(gap, curve) && attempt(curve); });
    });
  }

  bool repair(std::size_t corner) {
    const auto by_search = [&](const Gap& gap, const TryCurve& attempt) {
      const double most_turning =
          shuns_loops(gap) ? turning_across(gap, reference_) + kLoopTurning : SearchArea::kUnbounded;
      const bool is_brief = makes_three_point_turns(context_.permissions.mobility()) &&
                            gap.from.road != nullptr && reference_.point_at(gap.to.along_m).road != nullptr;
      const CurveSearch search{.radius_m = radius_m_,
                               .most_poses = is_brief ? kMostPosesOnRoad : kMostPoses,
                               .lay = [&](std::span<const Waypoint> curve) {
                                 return reference_.lay(curve, gap.from.along_m, gap.to.along_m);
                               }};
      return search_for_curve(gap, search, control_, [&](const Route& curve) {
        const bool can_reverse = context_.permissions.mobility().max_reverse_speed_kmh > 0;
        return turning_of(curve) <= most_turning && !(can_reverse && is_stray_circle(gap, curve)) &&
               attempt(curve);
      });
    };
    return std::ranges::any_of(kSimpleReaches,
                               [&](Reach reach) { return join_simply(corner, reach, radius_m_); }) ||
           std::ranges::any_of(kSearchReaches, [&](Reach reach) { return across(corner, reach, by_search); });
  }

  int ends_on_road(const Gap& gap) const {
    return static_cast<int>(reference_.point_at(gap.from.along_m).road != nullptr) +
           static_cast<int>(reference_.point_at(gap.to.along_m).road != nullptr);
  }

  // Beside a road, a driver would sooner shunt than drive a loop.
  bool shuns_loops(const Gap& gap) const {
    return context_.permissions.mobility().verge_penalty_s > 0 && ends_on_road(gap) == 1;
  }

  // Whether a curve is a circle that neither a road nor a requested heading calls for. A limit on total
  // turning lets such circles through, since the corners of a small sidestep add up to as much.
  bool is_stray_circle(const Gap& gap, const Route& curve) const {
    const bool meets_a_heading = (headings_.start && gap.from.along_m == 0) ||
                                 (headings_.goal && gap.to.along_m == reference_.length_m());
    return !meets_a_heading && ends_on_road(gap) < 2 && sweep_of(curve) > kCircleSweep;
  }

  Pose apex_of(std::size_t corner) const {
    return {reference_.route()[corner].at, rotated(reference_.heading(std::max<std::size_t>(corner, 1) - 1),
                                                   reference_.turn_at(corner) / 2)};
  }

  bool try_curve(std::size_t kept, const Gap& gap, const Route& curve) {
    std::optional<Route> laid =
        reference_.lay(curve, gap.from.along_m - radius_m_ / 2, gap.to.along_m + radius_m_ / 2);
    if (!laid || laid->size() < 2 || !reference_.may_join(laid->back(), gap.to.along_m)) {
      return false;
    }
    const bool is_off_road = std::any_of(laid->begin(), laid->end() - 1,
                                         [](const Waypoint& point) { return point.road == nullptr; });
    // The route's own ends stay at their level.
    if ((kept == 0 && is_span(laid->front().road) != is_span(curve_.front().road)) ||
        (gap.to.along_m == reference_.length_m() &&
         is_span(laid->back().road) != is_span(reference_.point_at(gap.to.along_m).road))) {
      return false;
    }
    if (kept == 0) {
      laid->front().height_m = gap.from.height_m;
      laid->front().on_ground = gap.from.on_ground;
      laid->front().along_m = 0;
    }
    laid->front().tight_turn = gap.from.tight_turn;
    const float curvature = laid->back().curvature;
    laid->back() = gap.to;
    laid->back().curvature = curvature;
    return splice(kept, *laid, is_off_road);
  }

  // Replaces the curve after its first `kept` points, provided that the whole curve then still keeps the
  // turning radius and the slope limits.
  bool splice(std::size_t kept, const Route& points, bool check_slopes) {
    const double window_m =
        check_slopes ? slope_window_m(context_.costmap.tile_at(points.front().at).cell) : 0;
    std::size_t first = kept;
    for (double behind_m = 0; first > 0 && (behind_m < std::max(window_m, 2 * radius_m_) || kept - first < 2);
         --first) {
      behind_m += distance(curve_[first - 1].at, first == kept ? points.front().at : curve_[first].at);
    }
    surroundings_.assign(curve_.begin() + static_cast<std::ptrdiff_t>(first),
                         curve_.begin() + static_cast<std::ptrdiff_t>(kept));
    surroundings_.insert(surroundings_.end(), points.begin(), points.end());
    const double end_m = points.back().along_m;
    const std::size_t next = reference_.segment_at(end_m) + 1;
    if (end_m < reference_.length_m()) {
      surroundings_.push_back(reference_.route()[next]);
    }
    if (!TurnMeter(radius_m_).add(surroundings_) ||
        (check_slopes && !keeps_slopes_about(points, window_m, first == 0))) {
      return false;
    }
    curve_.resize(kept);
    curve_.insert(curve_.end(), points.begin(), points.end());
    return true;
  }

  // `surroundings_` holds the points with what lies before them, and the next corner.
  bool keeps_slopes_about(const Route& points, double window_m, bool from_start) {
    const double end_m = points.back().along_m;
    if (end_m < reference_.length_m()) {
      surroundings_.pop_back();
      const double far_m = std::min(end_m + window_m, reference_.length_m());
      for (std::size_t point = reference_.segment_at(end_m) + 1; reference_.along_m(point) < far_m - kTouchM;
           ++point) {
        surroundings_.push_back(reference_.route()[point]);
      }
      surroundings_.push_back(reference_.point_at(far_m));
    }
    if (from_start && !headings_.approach.empty()) {
      surroundings_.insert(surroundings_.begin(), headings_.approach.begin(), headings_.approach.end() - 1);
    }
    if (const double first_m = distance(surroundings_[0].at, surroundings_[1].at);
        first_m > window_m && surroundings_[0].at != points.front().at) {
      surroundings_[0].at = lerp(surroundings_[1].at, surroundings_[0].at, window_m / first_m);
    }
    return PathValidator(context_, Strictness::kPlanning).slopes(segments_of(surroundings_)).empty();
  }

  ReferenceLine reference_;
  Headings headings_;
  QueryContext& context_;
  const Control& control_;
  double radius_m_;
  Route curve_;
  Route surroundings_;
};

// The fitter looks only a little way back, so a last pass checks the whole curve.
void mark_tight_turns(Route& curve, double radius_m) {
  TurnMeter meter(radius_m);
  for (std::size_t i = 1; i + 1 < curve.size(); ++i) {
    if (!meter.add(std::span(curve).subspan(i - 1, 3))) {
      curve[i].tight_turn = true;
      meter.reset();
    }
  }
}

}  // namespace

Route fit_turns(const Route& route, const Headings& headings, QueryContext& context, const Control& control) {
  const double radius_m = context.permissions.mobility().turning_radius_m;
  if (radius_m == 0 || route.size() < 2) {
    return route;
  }
  Route curve = TurnFitter(route, headings, context, control).fit();
  mark_tight_turns(curve, radius_m);
  if (context.permissions.mobility().max_reverse_speed_kmh > 0) {
    add_manoeuvres(curve, headings, context, control);
  }
  return curve;
}

}  // namespace overland
