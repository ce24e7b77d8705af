#include "planner/trajectory/steps.h"

#include <algorithm>
#include <cmath>

#include "planner/costmap/describe.h"

namespace overland {
namespace {

// A turn is read from this far before it to as far after, or from a turning radius if that is more.
constexpr double kLeastTurnReachM = 5;

constexpr double kLeastTurnDeg = 45;

// Positive to the right.
double turn_deg_at(const Course& course, std::size_t station, double reach_m) {
  const Geocentric in = course.directions[course.segment_at(course.distance_m[station] - reach_m)];
  const Geocentric out = course.directions[course.segment_at(course.distance_m[station] + reach_m)];
  const Geocentric up = course.stations[station].surface;
  return std::atan2(dot(cross(out, in), up) / std::sqrt(dot(up, up)), dot(in, out)) / kRadiansPerDegree;
}

bool is_same_road(const Station& a, const Station& b, double turn_deg) {
  if (a.way != b.way || a.road == nullptr || b.road == nullptr) {
    return a.way == b.way;
  }
  const bool goes_on = std::abs(turn_deg) < kLeastTurnDeg ||
                       (!a.road->id.empty() && a.road->id == b.road->id) || a.road->road().roundabout;
  return goes_on && a.road->type == b.road->type && a.road->name == b.road->name &&
         a.road->road().roundabout == b.road->road().roundabout;
}

void add_ids(const Feature& road, std::vector<std::string>& ids) {
  const auto add = [&](const std::string& id) {
    if (!id.empty() && std::ranges::find(ids, id) == ids.end()) {
      ids.push_back(id);
    }
  };
  add(road.id);
  std::ranges::for_each(road.road().section_ids, add);
}

}  // namespace

std::vector<PathStep> steps_of(const Course& course, const Timing& timing, std::span<const Sample> samples,
                               const World& world, const Mobility& mobility) {
  const double reach_m = std::max(kLeastTurnReachM, mobility.turning_radius_m);
  std::vector<PathStep> steps;
  std::vector<std::size_t> first_stations;
  for (std::size_t i = 0; i < course.last(); ++i) {
    const Station& here = course.stations[i];
    const Station& before = course.stations[std::max<std::size_t>(i, 1) - 1];
    const bool begins_leg = i == 0 || std::ranges::binary_search(course.leg_ends, i);
    if (!begins_leg && here.road == before.road && here.way == before.way) {
      continue;
    }
    const double turn_deg = i == 0 ? 0 : turn_deg_at(course, i, reach_m);
    if (begins_leg || !is_same_road(before, here, turn_deg)) {
      first_stations.push_back(i);
      steps.push_back({.way = here.way, .turn_deg = turn_deg});
    }
    if (here.road != nullptr) {
      steps.back().type = describe_type(world, *here.road);
      steps.back().name = here.road->name;
      add_ids(*here.road, steps.back().feature_ids);
    }
  }
  first_stations.push_back(course.last());
  const auto point_at = [&](std::size_t station) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(samples, station, {}, &Sample::station) -
                                      samples.begin());
  };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::size_t first = first_stations[i];
    const std::size_t last = first_stations[i + 1];
    steps[i].first_point = point_at(first);
    steps[i].last_point = point_at(last);
    steps[i].length_m = course.distance_m[last] - course.distance_m[first];
    steps[i].duration_s = timing.at(last, 0).time_s - timing.at(first, 0).time_s;
  }
  return steps;
}

}  // namespace overland
