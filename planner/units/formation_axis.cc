#include "planner/units/formation_axis.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "planner/schedule/check_in.h"
#include "planner/schedule/course_cutter.h"
#include "planner/validation/path_validator.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

// On the inside of a bend a wing goes at least this share of the leader's way.
constexpr double kLeastInnerShare = 0.3;
// Over any few steps a wing takes at most this many times as long as the leader.
constexpr double kMostSlower = 2;
constexpr std::size_t kFewSteps = 5;

// The mean of each point and `reach` on either side. As many are lost at each end.
std::vector<PlanePoint> running_mean(std::span<const PlanePoint> points, std::size_t reach) {
  std::vector<PlanePoint> means;
  PlanePoint sum;
  for (std::size_t i = 0; i < points.size(); ++i) {
    sum = sum + points[i];
    if (i >= 2 * reach) {
      means.push_back(1.0 / static_cast<double>(2 * reach + 1) * sum);
      sum = sum - points[i - 2 * reach];
    }
  }
  return means;
}

}  // namespace

FormationAxis::FormationAxis(const Course& route, const Frame& frame, const Extent& extent)
    : route_(route), step_m_(extent.step_m) {
  const auto steps_in = [&](double length_m) { return static_cast<int>(std::ceil(length_m / step_m_)); };
  const double length_m = route.distance_m.back();
  const int reach = std::max(2, steps_in(0.75 * extent.half_width_m));
  const auto on_route = [&](double at_m) {
    return frame.to_plane(route.surface_at(std::clamp(at_m, 0.0, length_m)));
  };
  // The ends are drawn on along chords, since a route may begin or end with a turn.
  const double chord_m = std::min(2 * reach * step_m_, length_m);
  const PlanePoint backward = 1 / chord_m * (on_route(0) - on_route(chord_m));
  const PlanePoint onward = 1 / chord_m * (on_route(length_m) - on_route(length_m - chord_m));

  const int margin = 2 * reach + 1;
  const int first = -steps_in(extent.behind_m);
  std::vector<double> route_m;
  std::vector<PlanePoint> points;
  for (int i = first - margin; i <= steps_in(length_m + extent.beyond_m) + margin; ++i) {
    const double at_m = route_m.emplace_back(cuttable_m(route, i * step_m_));
    points.push_back(on_route(at_m) + std::max(0.0, -at_m) * backward +
                     std::max(0.0, at_m - length_m) * onward);
  }
  const std::vector<PlanePoint> smoothed = running_mean(running_mean(points, reach), reach);
  for (std::size_t i = 1; i + 1 < smoothed.size(); ++i) {
    const PlanePoint ahead = smoothed[i + 1] - smoothed[i - 1];
    steps_.push_back({route_m[i + margin - 1], points[i + margin - 1], smoothed[i],
                      length(ahead) > 0 ? to_the_right(unit(ahead)) : PlanePoint{1, 0}});
  }
}

bool FormationAxis::leader_is_in_the_open(std::size_t step) const {
  const std::size_t first = route_.segment_at(steps_[step].route_m);
  const auto under =
      std::span(route_.stations).subspan(first, route_.segment_at(steps_[step + 1].route_m) - first + 1);
  return std::ranges::all_of(under, [](const Station& station) {
    return station.way == Way::kOffRoad && !station.reversing && !station.escaping && !station.tight_turn;
  });
}

void FormationAxis::close_where_wing_cannot_go(double right_m, QueryContext& context,
                                               std::vector<bool>& open) const {
  std::vector<std::size_t> tried;
  std::vector<RouteSegment> moves;
  for (std::size_t i = 0; i < open.size(); ++i) {
    const PlaneSegment move{steps_[i].at(right_m), steps_[i + 1].at(right_m)};
    open[i] = open[i] && cross(steps_[i].right, move.to - move.from) > kLeastInnerShare * step_m_ &&
              is_passable(context, move);
    if (open[i]) {
      tried.push_back(i);
      moves.push_back({move.from, move.to});
    }
  }
  const std::vector<SegmentPrice> prices = context.segments.price(moves, context.slopes.limits());
  std::vector<double> lost_s(open.size());
  for (std::size_t k = 0; k < tried.size(); ++k) {
    const std::size_t segment = route_.segment_at(steps_[tried[k]].route_m);
    const double leader_s = route_.stations[segment].time_s / route_.length_m(segment) * step_m_;
    open[tried[k]] = std::isfinite(prices[k].cost + prices[k].time_s);
    lost_s[tried[k]] = open[tried[k]] ? prices[k].time_s - kMostSlower * leader_s : 0;
  }
  for (std::size_t i = 0; i + kFewSteps <= open.size(); ++i) {
    const std::span<const double> few = std::span(lost_s).subspan(i, kFewSteps);
    if (std::accumulate(few.begin(), few.end(), 0.0) > 0) {
      for (std::size_t k = i; k < i + kFewSteps; ++k) {
        open[k] = open[k] && lost_s[k] <= 0;
      }
    }
  }
}

std::vector<bool> FormationAxis::find_open(std::span<const double> offsets_m, double most_stray_m,
                                           QueryContext& context, const Control& control) const {
  std::vector<bool> open(steps_.size() - 1);
  for (std::size_t i = 0; i < open.size(); ++i) {
    open[i] =
        leader_is_in_the_open(i) && std::max(steps_[i].stray_m(), steps_[i + 1].stray_m()) <= most_stray_m;
  }
  for (const double right_m : offsets_m) {
    check_in(control, context.costmap.memory_bytes());
    close_where_wing_cannot_go(right_m, context, open);
  }
  const auto [left_m, right_m] = std::ranges::minmax(offsets_m);
  for (std::size_t i = 0; i < open.size(); ++i) {
    open[i] =
        open[i] && context.costmap.is_clear({steps_[i].at(std::min(left_m, 0.0)), steps_[i].at(right_m)});
  }
  return open;
}

}  // namespace overland
