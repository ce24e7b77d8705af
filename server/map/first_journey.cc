#include "server/map/first_journey.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <vector>

#include "planner/costmap/rules.h"
#include "terrain/geo/frame.h"

namespace overland {
namespace {

constexpr double kLongestHalfM = 6000;

std::vector<Geocentric> largest_network(const World& world, const Mobility& mobility) {
  const Rules rules(world, mobility);
  const auto vertices = world.network().vertices();
  boost::disjoint_sets_with_storage<> parts(vertices.size());
  for (const Segment& segment : world.network().segments()) {
    const Feature& line = world.features().all()[segment.feature];
    if (rules.follows(line, true) || rules.follows(line, false)) {
      parts.union_set(segment.from, segment.to);
    }
  }
  std::vector<std::size_t> sizes(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    ++sizes[parts.find_set(i)];
  }
  const std::size_t largest = std::ranges::max_element(sizes) - sizes.begin();
  std::vector<Geocentric> points;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (sizes[largest] > 1 && parts.find_set(i) == largest && vertices[i].on_ground) {
      points.push_back(vertices[i].position);
    }
  }
  return points;
}

std::vector<Geocentric> spread_over(const Extent& extent) {
  constexpr int kSteps = 64;
  std::vector<Geocentric> points;
  for (int row = 1; row < kSteps; ++row) {
    for (int column = 1; column < kSteps; ++column) {
      points.push_back(to_surface({std::lerp(extent.south_deg, extent.north_deg, 1.0 * row / kSteps),
                                   extent.west_deg + extent.width_deg() * column / kSteps}));
    }
  }
  return points;
}

Geodetic nearest_with_height(const World& world, std::vector<Geocentric> points, Geocentric wanted) {
  const auto is_further = [wanted](Geocentric a, Geocentric b) {
    return distance(a, wanted) > distance(b, wanted);
  };
  std::ranges::make_heap(points, is_further);
  while (points.size() > 1 && !world.height_m(to_geodetic(points.front()))) {
    std::ranges::pop_heap(points, is_further);
    points.pop_back();
  }
  return to_geodetic(points.front());
}

}  // namespace

std::array<Geodetic, 2> first_journey(const World& world, const Mobility& mobility) {
  const Extent& extent = world.report().extent;
  std::vector<Geocentric> points = largest_network(world, mobility);
  std::erase_if(points, [&](Geocentric point) {
    const Geodetic place = to_geodetic(point);
    return !extent.contains(place.latitude_deg, place.longitude_deg);
  });
  if (points.size() < 2) {
    points = spread_over(extent);
  }
  Geocentric middle;
  for (const Geocentric& point : points) {
    middle = middle + (1.0 / static_cast<double>(points.size())) * point;
  }
  double spread_m = 0;
  for (const Geocentric& point : points) {
    spread_m += distance(point, middle) / static_cast<double>(points.size());
  }
  const Frame frame(to_geodetic(middle), 65);
  const double half_m = std::min(0.9 * spread_m, kLongestHalfM);
  return {nearest_with_height(world, points, frame.to_surface({0, -half_m})),
          nearest_with_height(world, points, frame.to_surface({0, half_m}))};
}

}  // namespace overland
