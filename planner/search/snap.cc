#include "planner/search/snap.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace overland {
namespace {

// Open ground is looked for on rings this far apart, or this share of their radius, with so many points each.
constexpr double kRingGapM = 0.25;
constexpr double kRingGrowth = 0.04;
constexpr int kRingPoints = 48;

// The nearest point of each line within a radius, nearest first.
std::vector<PlanePoint> line_points(Ground& ground, PlanePoint at, double radius_m) {
  std::vector<PlanePoint> points;
  for (const Line& line : ground.lines.near(PlaneBox{at, at}.grown(radius_m))) {
    const PlanePoint foot = lerp(line.from.at, line.to.at, nearest_fraction(line.segment(), at));
    if (distance(foot, at) <= radius_m && line.feature->level == Level::kGround) {
      points.push_back(foot);
    }
  }
  std::ranges::stable_sort(points, {}, [&](PlanePoint point) { return distance(point, at); });
  return points;
}

std::optional<End> nearest_on_line(Ground& ground, PlanePoint at, Role role, double slack_m,
                                   const Control& control, const std::function<bool(const End&)>& accept) {
  double limit_m = kFrameReachM;
  double tried_m = -1;
  for (double radius_m = 50; tried_m < limit_m && !ground.lines.empty(); radius_m *= 2) {
    for (const PlanePoint point : line_points(ground, at, std::min(radius_m, limit_m))) {
      throw_if_stopped(control);
      if (distance(point, at) <= tried_m || distance(point, at) > limit_m) {
        continue;
      }
      if (End end = end_at(ground, point, std::nullopt, role); !end.links.empty()) {
        limit_m = std::min(limit_m, distance(point, at) + slack_m);
        if (accept(end)) {
          return end;
        }
      }
    }
    tried_m = radius_m;
  }
  return std::nullopt;
}

// Whether a move leaves only the features that it starts in, and enters none.
class CrossingTest {
 public:
  CrossingTest(Ground& ground, PlanePoint from) : ground_(ground), from_(from) {
    for (const Obstacle& area : ground.scenery.block(from).areas) {
      if (area.feature != nullptr && area.shape->contains(from)) {
        holders_.push_back(area.feature);
      }
    }
  }

  bool crosses(PlanePoint to) const {
    return ground_.scenery.any_outline({from_, to}, [&](const Outline& outline) {
      // A point that is on a line has no side of it to keep to.
      const bool starts_on_it = squared_distance(outline.segment, from_) < 1e-6;
      const bool meets = outline.stops({from_, from_}, kImpassable, 0)
                             ? crossing(outline.segment, {from_, to}).has_value()
                             : outline.stops({from_, to}, kImpassable, 0);
      return meets && !starts_on_it && std::ranges::find(holders_, outline.feature) == holders_.end();
    });
  }

 private:
  Ground& ground_;
  PlanePoint from_;
  std::vector<const Feature*> holders_;
};

std::string describe(const World& world, const Feature& feature) {
  const std::string& type = world.features().type_names()[feature.type];
  return feature.name.empty() ? fmt::format("{} (id {})", type, feature.id)
                              : fmt::format("{} \"{}\"", type, feature.name);
}

}  // namespace

std::optional<End> nearest_end(Ground& ground, PlanePoint at, Role role, double radius_m,
                               const Control& control, const std::function<bool(const End&)>& accept) {
  if (radius_m == 0) {
    return std::nullopt;
  }
  if (!ground.permissions.may_leave_lines()) {
    return nearest_on_line(ground, at, role, radius_m, control, accept);
  }
  const CrossingTest crossing_test(ground, at);
  const std::vector<PlanePoint> on_lines = line_points(ground, at, radius_m);
  auto next_on_line = on_lines.begin();
  std::vector<PlanePoint> candidates;
  for (double ring_m = 0; ring_m < radius_m;) {
    throw_if_stopped(control);
    ring_m = std::min(radius_m, ring_m + std::max(kRingGapM, kRingGrowth * ring_m));
    candidates.clear();
    while (next_on_line != on_lines.end() && distance(*next_on_line, at) <= ring_m) {
      candidates.push_back(*next_on_line++);
    }
    for (int i = 0; i < kRingPoints; ++i) {
      const double angle = 2 * std::numbers::pi * i / kRingPoints;
      if (const PlanePoint point = at + ring_m * PlanePoint{std::sin(angle), std::cos(angle)};
          ground.is_open(point)) {
        candidates.push_back(point);
      }
    }
    for (const PlanePoint point : candidates) {
      if (crossing_test.crosses(point)) {
        continue;
      }
      if (End end = end_at(ground, point, std::nullopt, role); !end.links.empty() && accept(end)) {
        return end;
      }
    }
  }
  return std::nullopt;
}

std::string why_blocked(Ground& ground, PlanePoint at) {
  if (ground.is_shut({at, at})) {
    return "lies in a closed zone";
  }
  if (!ground.permissions.may_leave_lines()) {
    return "is not on a road that the entity may use";
  }
  if (const Obstacle* area = ground.scenery.area_at(at, kImpassable)) {
    return "lies in " + describe(ground.world, *area->feature);
  }
  if (const Outline* near = ground.scenery.obstacle({at, at}, kImpassable)) {
    return fmt::format("lies within the clearance of {:g} m of {}", ground.scenery.clearance_m(),
                       describe(ground.world, *near->feature));
  }
  if (!ground.is_open(at)) {
    return "lies in a void of the elevation data";
  }
  const PlanePoint corner = ground.grid.point(ground.grid.cell(at));
  const Outline* beside = ground.scenery.obstacle({at, corner}, kImpassable);
  return "is hemmed in by " +
         (beside != nullptr ? describe(ground.world, *beside->feature) : describe_refusals(ground));
}

std::string note_closed_road(Ground& ground, PlanePoint at) {
  const Network& network = ground.world.network();
  std::vector<SegmentIndex> near;
  network.segments_in(Box::around(ground.frame.to_surface(at), kOnRoadM), near);
  for (const SegmentIndex index : near) {
    const Segment& segment = network.segments()[index];
    const Feature& feature = ground.world.features().all()[segment.feature];
    const PlaneSegment line{ground.frame.to_plane(network.vertices()[segment.from].position),
                            ground.frame.to_plane(network.vertices()[segment.to].position)};
    const Rules& rules = ground.permissions.rules();
    if (feature.kind == Kind::kRoad && squared_distance(line, at) <= kOnRoadM * kOnRoadM &&
        !rules.follows(feature, true) && !rules.follows(feature, false)) {
      return fmt::format(
          " It lies on {}{}, which the entity may not use.", describe(ground.world, feature),
          feature.max_weight_t ? fmt::format(" (weight limit {:g} t)", *feature.max_weight_t) : "");
    }
  }
  return {};
}

std::string describe_refusals(const Ground& ground) {
  const Mobility& mobility = ground.permissions.mobility();
  std::string rasters;
  for (const RasterRule& rule : mobility.rasters) {
    if (rule.values_are == RasterValues::kSpeedKmh ||
        std::ranges::any_of(rule.ranges, &RasterRange::closed)) {
      rasters += fmt::format(" or ground closed by the raster \"{}\"", rule.raster);
    }
  }
  if (!ground.slope_limits.any()) {
    return fmt::format("ground that the metric refuses{}", rasters);
  }
  const double grade = std::min(mobility.max_grade_up_percent, mobility.max_grade_down_percent);
  if (mobility.max_side_slope_percent < grade) {
    return ground.slope_limits.up < kRefused || ground.slope_limits.down < kRefused
               ? fmt::format("slopes over {:g}% or side slopes over {:g}%{}", grade,
                             mobility.max_side_slope_percent, rasters)
               : fmt::format("side slopes over {:g}%{}", mobility.max_side_slope_percent, rasters);
  }
  return fmt::format("slopes over {:g}%{}", grade, rasters);
}

}  // namespace overland
