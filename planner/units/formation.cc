#include "planner/units/formation.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "planner/schedule/block.h"
#include "planner/schedule/check_in.h"
#include "planner/trajectory/finish.h"
#include "planner/units/formation_axis.h"
#include "planner/units/thinning.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

constexpr double kStraightEnoughCosine = 0.995;
constexpr double kThinningM = 0.2;
constexpr double kLeastTaperM = 10;
// Fanning tracks cross the route's line at a slant, and so are nearer each other than their offsets say.
constexpr double kSlantCosine = 0.75;
constexpr int kMostFaults = 200;

// From one step of the axis to a later one.
struct StepRange {
  std::size_t first = 0;
  std::size_t last = 0;
};

FormationAxis::Extent extent_of(std::span<const Slot> slots) {
  FormationAxis::Extent extent{.step_m = std::clamp(std::abs(slots[1].right_m) / 3, 2.0, 10.0)};
  for (const Slot& slot : slots) {
    extent.behind_m = std::max(extent.behind_m, slot.behind_m);
    extent.beyond_m = std::max(extent.beyond_m, -slot.behind_m);
    extent.half_width_m = std::max(extent.half_width_m, std::abs(slot.right_m));
  }
  return extent;
}

class TrackLayer {
 public:
  TrackLayer(const Course& route, std::span<const Slot> slots, double apart_m,
             const std::shared_ptr<QueryContext>& context, const Control& control)
      : route_(route),
        slots_(slots),
        apart_m_(apart_m),
        context_(context),
        control_(control),
        extent_(extent_of(slots)),
        axis_(route, context->frame, extent_),
        steps_(axis_.steps()),
        taper_m_(std::max({2 * extent_.half_width_m, 5 * radius_m(), kLeastTaperM})) {}

  FormationTracks lay(std::span<const Defile> defiles) {
    FormationTracks tracks{.parts = std::vector<std::vector<TrackPart>>(slots_.size())};
    std::vector<StepRange> ranges = open_ranges(defiles);
    for (int faults = 0; !ranges.empty();) {
      const StepRange range = trimmed(ranges.back());
      ranges.pop_back();
      if (!is_worth_opening(range)) {
        continue;
      }
      if (const std::optional<std::size_t> fault = add_opening(range, tracks);
          fault && ++faults < kMostFaults) {
        ranges.push_back({std::min(*fault + 2, range.last), range.last});
        ranges.push_back({range.first, std::max(*fault, range.first + 1) - 1});
      }
    }
    return tracks;
  }

 private:
  double radius_m() const { return context_->permissions.mobility().turning_radius_m; }
  double lateral_m() const { return std::abs(slots_[1].right_m); }
  bool is_open_at_start(StepRange range) const { return range.first == 0 && steps_[range.last].route_m > 0; }
  bool is_open_at_goal(StepRange range) const { return range.last + 1 == steps_.size(); }

  // Last first.
  std::vector<StepRange> open_ranges(std::span<const Defile> defiles) const {
    std::vector<double> offsets_m;
    for (std::size_t member = slots_.size() - 1; member > 0; --member) {
      offsets_m.push_back(slots_[member].right_m);
    }
    std::vector<bool> open = axis_.find_open(offsets_m, lateral_m() - apart_m_, *context_, control_);
    for (const Defile& defile : defiles) {
      for (std::size_t i = 0; i < open.size(); ++i) {
        open[i] = open[i] &&
                  distance(steps_[i].on_route, context_->frame.to_plane(defile.centre)) > defile.radius_m;
      }
    }
    std::vector<StepRange> ranges;
    for (std::size_t i = open.size(); i-- > 0;) {
      if (open[i] && !ranges.empty() && ranges.back().first == i + 1) {
        ranges.back().first = i;
      } else if (open[i]) {
        ranges.push_back({i, i + 1});
      }
    }
    return ranges;
  }

  PlanePoint route_direction(std::size_t step) const {
    const std::size_t segment = route_.segment_at(steps_[step].route_m);
    return unit(context_->frame.to_plane(route_.stations[segment + 1].surface) -
                context_->frame.to_plane(route_.stations[segment].surface));
  }

  // Tracks leave and join the route where it runs straight.
  bool can_join_at(std::size_t step) const {
    const double at_m = steps_[step].route_m;
    if (at_m <= 0 || at_m >= route_.distance_m.back()) {
      return false;
    }
    const auto direction = [&](double m) { return route_.directions[route_.segment_at(m)]; };
    return dot(direction(at_m), direction(at_m - extent_.step_m)) > kStraightEnoughCosine &&
           dot(direction(at_m), direction(at_m + extent_.step_m)) > kStraightEnoughCosine;
  }

  StepRange trimmed(StepRange range) const {
    while (range.first < range.last && !is_open_at_start(range) && !can_join_at(range.first)) {
      ++range.first;
    }
    while (range.first < range.last && !is_open_at_goal(range) && !can_join_at(range.last)) {
      --range.last;
    }
    return range;
  }

  // A formation opens only if it will hold its whole shape for a while.
  bool is_worth_opening(StepRange range) const {
    const double from_m = is_open_at_start(range) ? 0 : steps_[range.first].route_m + taper_m_;
    const double to_m =
        is_open_at_goal(range) ? route_.distance_m.back() : steps_[range.last].route_m - taper_m_;
    return (is_open_at_start(range) && is_open_at_goal(range)) ||
           to_m - from_m >= extent_.behind_m + extent_.beyond_m + 2 * lateral_m();
  }

  // From 0 on the route to 1 in the slot.
  double spread_at(StepRange range, std::size_t step) const {
    const double since_m =
        is_open_at_start(range) ? kForever : steps_[step].route_m - steps_[range.first].route_m;
    const double left_m =
        is_open_at_goal(range) ? kForever : steps_[range.last].route_m - steps_[step].route_m;
    const double share = std::min(1.0, std::min(since_m, left_m) / taper_m_);
    return share * share * (3 - 2 * share);
  }

  OpenStretch opening_of(StepRange range) const {
    const auto is_apart = [&](std::size_t step) {
      const double spread = spread_at(range, step);
      return spread == 1 || kSlantCosine * spread * (lateral_m() - steps_[step].stray_m()) >= apart_m_;
    };
    StepRange apart = range;
    while (!is_apart(apart.first)) {
      ++apart.first;
    }
    while (!is_apart(apart.last)) {
      --apart.last;
    }
    return {is_open_at_start(range) ? -kForever : steps_[apart.first].route_m,
            is_open_at_goal(range) ? kForever : steps_[apart.last].route_m};
  }

  // A member's line, before its turns are fitted. It begins in its slot if the formation starts open.
  struct Line {
    std::vector<PlanePoint> points;
    std::vector<double> route_m;
  };

  Line line_of(StepRange range, const Slot& slot) const {
    Line line;
    const double start_m = is_open_at_start(range) ? -slot.behind_m : -kForever;
    for (std::size_t step = range.first; step <= range.last; ++step) {
      const PlanePoint point = steps_[step].at(slot.right_m, spread_at(range, step));
      if (step == range.last || steps_[step + 1].route_m > start_m + extent_.step_m / 4) {
        line.points.push_back(point);
        line.route_m.push_back(steps_[step].route_m);
      }
    }
    if (is_open_at_start(range) && line.points.size() > 1) {
      line.points[0] = lerp(line.points[0], line.points[1],
                            (start_m - line.route_m[0]) / (line.route_m[1] - line.route_m[0]));
      line.route_m[0] = start_m;
    }
    return line;
  }

  Finished finish_line(const Line& line, StepRange range) const {
    std::vector<std::size_t> corners{0};
    add_needed_points(
        0, line.points.size() - 1, kThinningM * kThinningM,
        [&](std::size_t from, std::size_t to, std::size_t i) {
          return squared_distance({line.points[from], line.points[to]}, line.points[i]);
        },
        corners);
    RouteSection section{.settings = *context_, .context = context_};
    for (const std::size_t corner : corners) {
      section.route.push_back({.at = line.points[corner]});
    }
    const Headings headings{
        .start = is_open_at_start(range) ? std::nullopt : std::optional(route_direction(range.first)),
        .goal = is_open_at_goal(range) ? std::nullopt : std::optional(route_direction(range.last)),
        .is_rolling = !is_open_at_start(range)};
    return finish(section, headings, {}, *context_, control_);
  }

  // Says which distance along the route each station is level with. Returns a place where the stations leave
  // the line, or do what a member that keeps up with others cannot.
  std::optional<PlanePoint> level_with_route(const Line& line, TrackPart& part) const {
    constexpr double kLeastRiseM = 1e-6;
    std::size_t i = 0;
    for (const Station& station : part.stations) {
      const PlanePoint at = context_->frame.to_plane(station.surface);
      const auto segment = [&](std::size_t from) {
        return PlaneSegment{line.points[from], line.points[from + 1]};
      };
      while (i + 2 < line.points.size() && nearest_fraction(segment(i), at) == 1) {
        ++i;
      }
      if (station.tight_turn || station.reversing || squared_distance(segment(i), at) > 1 + radius_m()) {
        return at;
      }
      part.route_m.push_back(
          std::max(std::lerp(line.route_m[i], line.route_m[i + 1], nearest_fraction(segment(i), at)),
                   part.route_m.empty() ? -kForever : part.route_m.back() + kLeastRiseM));
    }
    part.route_m.front() = line.route_m.front();
    part.route_m.back() = line.route_m.back();
    return std::nullopt;
  }

  // Adds every member's part, or else returns a step at which one of them fails.
  std::optional<std::size_t> add_opening(StepRange range, FormationTracks& tracks) const {
    std::vector<TrackPart> parts;
    for (const Slot& slot : slots_.subspan(1)) {
      check_in(control_, context_->costmap.memory_bytes());
      const Line line = line_of(range, slot);
      if (line.points.size() < 2) {
        return range.last;
      }
      Finished finished = finish_line(line, range);
      const std::optional<PlanePoint> fault =
          finished.faults.empty() ? level_with_route(line, parts.emplace_back(std::move(finished.stations)))
                                  : context_->frame.to_plane(finished.faults.front().where);
      if (fault) {
        const auto nearest =
            std::ranges::min_element(line.points, {}, [&](PlanePoint at) { return distance(at, *fault); });
        return range.last - (line.points.end() - 1 - nearest);
      }
    }
    tracks.openings.push_back(opening_of(range));
    for (std::size_t member = 1; member < slots_.size(); ++member) {
      tracks.parts[member].push_back(std::move(parts[member - 1]));
    }
    return std::nullopt;
  }

  const Course& route_;
  std::span<const Slot> slots_;
  double apart_m_;
  const std::shared_ptr<QueryContext>& context_;
  const Control& control_;
  FormationAxis::Extent extent_;
  FormationAxis axis_;
  std::span<const FormationAxis::Step> steps_;
  double taper_m_;  // Over which tracks fan out, or in.
};

}  // namespace

Slot slot_of(Formation formation, std::size_t member, double spacing_m) {
  const std::size_t rank = (member + 1) / 2;
  const double out_m = static_cast<double>(rank) * spacing_m;
  const double side = member % 2 == 1 ? 1 : -1;
  const double diagonal_m = out_m / std::numbers::sqrt2;
  switch (formation) {
    case Formation::kLine:
      return {0, side * out_m};
    case Formation::kWedge:
      return {diagonal_m, side * diagonal_m};
    case Formation::kVee:
      return {-diagonal_m, side * diagonal_m};
    case Formation::kColumn:
      break;
  }
  return {static_cast<double>(member) * spacing_m, 0};
}

FormationTracks lay_formation(const Course& route, std::span<const Slot> slots, double apart_m,
                              std::span<const Defile> defiles, const std::shared_ptr<QueryContext>& context,
                              const Control& control) {
  return TrackLayer(route, slots, apart_m, context, control).lay(defiles);
}

}  // namespace overland
