#include "planner/search/enclosure.h"

#include <algorithm>
#include <map>

#include "planner/costmap/describe.h"

namespace overland {
namespace {

// The outline of ground that has heights runs round voids and round the terrain alike.
bool is_edge_of_terrain(QueryContext& context, const PlaneSegment& outline) {
  constexpr double kProbeM = 0.1;
  const PlanePoint middle = lerp(outline.from, outline.to, 0.5);
  const PlanePoint aside = kProbeM * to_the_right(unit(outline.to - outline.from));
  return !context.elevation.covers(middle + aside) || !context.elevation.covers(middle - aside);
}

bool is_by_end_of_barrier(QueryContext& context, PlanePoint at) {
  const World& world = context.permissions.world();
  const Network& network = world.network();
  const Geocentric here = context.frame.to_surface(at);
  const double reach_m = 2 * context.grid.spacing_m();
  const auto is_near_end = [&](VertexIndex vertex) {
    return network.segments_at(vertex).size() == 1 &&
           distance(network.vertices()[vertex].position, here) < reach_m;
  };
  std::vector<SegmentIndex> near;
  network.segments_in(Box::around(here, reach_m), near);
  return std::ranges::any_of(near, [&](SegmentIndex index) {
    const Segment& segment = network.segments()[index];
    return world.features().all()[segment.feature].kind == Kind::kBarrier &&
           (is_near_end(segment.from) || is_near_end(segment.to));
  });
}

std::string cause_of(QueryContext& context, const PlaneSegment& way, const Neighbour& neighbour) {
  Costmap& costmap = context.costmap;
  const World& world = context.permissions.world();
  if (costmap.is_closed(way)) {
    const ObstacleEdge* edge = costmap.obstacle(way, kClosed);
    return edge != nullptr ? describe_obstacle(world, edge->hazards, edge->feature) : "a closed zone";
  }
  if (!context.permissions.may_leave_roads()) {
    return "the ends of the roads that the entity may use";
  }
  if (const ObstacleEdge* edge = neighbour.road == nullptr ? costmap.obstacle(way, kImpassable) : nullptr) {
    return describe_type(world, *edge->feature);
  }
  const ObstacleEdge* const outline = costmap.obstacle(way, kVoid);
  if (outline != nullptr ? is_edge_of_terrain(context, outline->segment)
                         : !context.elevation.covers(way.to)) {
    return "the edge of the terrain";
  }
  if (neighbour.road != nullptr) {
    return "a road that the entity may not take";
  }
  return outline != nullptr ? "voids in the elevation data"
                            : describe_refusals(context.permissions.mobility(), context.slopes.limits());
}

}  // namespace

Enclosure enclosure_of(Lattice& lattice) {
  constexpr std::size_t kMostExamined = 4000;
  constexpr std::size_t kMostCauses = 5;
  Enclosure enclosure;
  std::vector<std::pair<PlaneSegment, Neighbour>> rim;
  lattice.for_each_rim_arc([&](NodeIndex inside, const Neighbour& neighbour) {
    const PlaneSegment way{lattice.position(inside), lattice.position(neighbour.to)};
    if (lattice.context().area.contains(way.to) || !lattice.context().elevation.covers(way.to)) {
      rim.emplace_back(way, neighbour);
    } else {
      enclosure.meets_area_edge = true;
    }
  });
  std::map<std::string, int> counts;
  for (std::size_t i = 0; i < rim.size(); i += 1 + rim.size() / kMostExamined) {
    ++counts[cause_of(lattice.context(), rim[i].first, rim[i].second)];
    enclosure.may_have_a_gap =
        enclosure.may_have_a_gap || is_by_end_of_barrier(lattice.context(), rim[i].first.from);
  }
  const QueryContext& context = lattice.context();
  enclosure.meets_slope = context.slopes.limits().any() &&
                          counts.contains(describe_refusals(context.permissions.mobility(), context.slopes.limits()));
  std::vector<std::pair<std::string, int>> causes(counts.begin(), counts.end());
  std::ranges::stable_sort(causes, std::greater(), &std::pair<std::string, int>::second);
  for (std::size_t i = 0; i < std::min(causes.size(), kMostCauses); ++i) {
    enclosure.causes += (i == 0 ? "" : ", ") + causes[i].first;
  }
  if (causes.empty()) {
    enclosure.causes = "the ends of the roads that the entity may use";
  }
  return enclosure;
}

}  // namespace overland
