#include "planner/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "planner/validation/path_validator.h"

namespace overland {
namespace {

// A path is checked in runs no longer than this, each in a plane of its own.
constexpr double kLongestRunM = 20'000;

// Where the path passes the entity again, it must come this much nearer to count as the entity's place.
constexpr double kNearerM = 0.1;
// Each metre from where the entity says that it is along the path counts as this much to one side, up to a
// limit that is more than the width of a road.
constexpr double kAsideForAstray = 0.2;
constexpr double kMostForAstrayM = 10;

constexpr Resolution kResolution{.node_spacing_m = 15, .road_node_spacing_m = 1000};

class Checker {
 public:
  Checker(const World& world, const MetricRegistry& metrics, const CheckRequest& request,
          const Control& control)
      : permissions_(world, without_observers(request.mover)),
        metrics_(metrics),
        request_(request),
        points_(request.points),
        control_(control) {
    for (const FollowedPoint& point : points_) {
      const Geocentric here = to_surface(point.place);
      along_m_.push_back(surface_.empty() ? 0 : along_m_.back() + distance(surface_.back(), here));
      surface_.push_back(here);
    }
  }

  PathCheck check() {
    find_entity();
    PathCheck result = report(entity_);
    if (stray_m_ > request_.max_stray_m) {
      result.problem = PathProblem::kStrayed;
      result.detail = fmt::format("The entity is {:.0f} m from the path, and may be {:g} m.", stray_m_,
                                  request_.max_stray_m);
    } else if (result.remaining_m <= request_.min_remaining_m) {
      result = report({points_.size() - 1, 0});
      result.problem = PathProblem::kUsedUp;
      result.detail = fmt::format("The path is used up: {:.0f} m of it are left.", result.remaining_m);
    } else if (std::optional<PathCheck> blocked = look_ahead()) {
      result = std::move(*blocked);
    }
    return result;
  }

 private:
  struct Spot {
    std::size_t point = 0;
    double fraction = 0;  // Of the way to the next.
  };

  std::size_t after(std::size_t point) const { return std::min(point + 1, points_.size() - 1); }
  double along_m(Spot spot) const {
    return std::lerp(along_m_[spot.point], along_m_[after(spot.point)], spot.fraction);
  }
  Geocentric surface(Spot spot) const {
    return surface_[spot.point] + spot.fraction * (surface_[after(spot.point)] - surface_[spot.point]);
  }
  double height_m(Spot spot) const {
    return std::lerp(points_[spot.point].place.height_m, points_[after(spot.point)].place.height_m,
                     spot.fraction);
  }

  // A height only chooses between levels.
  void find_entity() {
    if (!request_.current) {
      return;
    }
    const Geocentric entity = to_surface(request_.current->geodetic());
    double best_m = SearchArea::kUnbounded;
    for (std::size_t point = 0; point < points_.size(); ++point) {
      const Geocentric segment = surface_[after(point)] - surface_[point];
      const double share =
          dot(segment, segment) > 0 ? dot(entity - surface_[point], segment) / dot(segment, segment) : 0;
      const Spot spot{point, std::clamp(share, 0.0, 1.0)};
      const double aside_m = distance(entity, surface(spot));
      const double above_m = std::abs(request_.current->height_m.value_or(height_m(spot)) - height_m(spot));
      const double astray_m = request_.travelled_m ? std::abs(along_m(spot) - *request_.travelled_m) : 0;
      const double gap_m =
          aside_m + std::min(above_m, kOnRoadM) + std::min(kAsideForAstray * astray_m, kMostForAstrayM);
      if (gap_m < best_m - (point == entity_.point + 1 ? 0 : kNearerM)) {
        best_m = gap_m;
        entity_ = spot;
        stray_m_ = aside_m;
      }
    }
  }

  PathCheck report(Spot spot) const {
    Geodetic where = to_geodetic(surface(spot));
    where.height_m = height_m(spot);
    return {.where = where,
            .point_index = static_cast<std::uint32_t>(spot.point),
            .distance_ahead_m = along_m(spot) - along_m(entity_),
            .remaining_m = along_m_.back() - along_m(entity_),
            .stray_m = stray_m_};
  }

  // An escape may cross the closed zones that it began in, and no others.
  Permissions permissions_for(std::size_t point) const {
    if (!points_[point].escaping) {
      return permissions_;
    }
    const QueryContext at_start({&metrics_, permissions_, Frame(points_.front().place, 0), kResolution});
    return with_zones_lifted(at_start, {}).value_or(permissions_);
  }

  std::optional<PathCheck> look_ahead() const {
    for (Spot first = entity_; first.point + 1 < points_.size();) {
      std::size_t last = first.point + 1;
      while (last + 1 < points_.size() && points_[last].escaping == points_[first.point].escaping &&
             along_m_[last] - along_m(first) < kLongestRunM) {
        ++last;
      }
      if (std::optional<PathCheck> blocked = look_at_run(first, last)) {
        return blocked;
      }
      first = {last, 0};
    }
    return std::nullopt;
  }

  std::optional<PathCheck> look_at_run(Spot first, std::size_t last) const {
    QueryContext context(
        {&metrics_, permissions_for(first.point), Frame(to_geodetic(surface(first)), 0), kResolution});
    std::vector<PathSegment> run;
    std::vector<Spot> starts;
    for (Spot from = first; from.point < last; from = {from.point + 1, 0}) {
      // A wait is two points at one place.
      if (surface_[from.point] == surface_[from.point + 1]) {
        continue;
      }
      starts.push_back(from);
      run.push_back(
          {{context.frame.to_plane(surface(from)), context.frame.to_plane(surface_[from.point + 1])},
           points_[from.point].way,
           points_[from.point].reversing});
    }
    const std::optional<Violation> found =
        run.empty() ? std::nullopt
                    : PathValidator(context, Strictness::kChecking).first_violation(run, control_);
    if (!found) {
      return std::nullopt;
    }
    const Spot start = starts[found->segment];
    PathCheck result = report({start.point, std::lerp(start.fraction, 1.0, found->fraction)});
    result.problem = PathProblem::kBlocked;
    result.detail = fmt::format("{:.0f} m ahead, the path {}.", result.distance_ahead_m, found->why);
    return result;
  }

  const Permissions permissions_;
  const MetricRegistry& metrics_;
  const CheckRequest& request_;
  std::span<const FollowedPoint> points_;
  const Control& control_;
  std::vector<Geocentric> surface_;
  std::vector<double> along_m_;
  Spot entity_;
  double stray_m_ = 0;
};

}  // namespace

Expected<PathCheck> check_path(const World& world, const MetricRegistry& metrics, const CheckRequest& request,
                               const Control& control) {
  try {
    return Checker(world, metrics, request, control).check();
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace overland
