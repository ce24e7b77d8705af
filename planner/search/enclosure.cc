#include "planner/search/enclosure.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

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
  if (const ObstacleEdge* edge = neighbour.road == nullptr
                                     ? costmap.obstacle(way, kImpassable | kClosedRoad | kLostSpan)
                                     : nullptr) {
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

// The roads that would lead out if they were open, and why they are not. Those that a rule closes come before
// those of a type that the mover never takes.
std::vector<std::string> closed_ways_out(Lattice& lattice) {
  constexpr std::size_t kMostNamed = 3;
  QueryContext& context = lattice.context();
  std::set<std::pair<double, double>> on_roads;
  std::optional<PlaneBox> box;
  for (NodeIndex node = 0; node < lattice.node_limit(); ++node) {
    if (lattice.label(node) != kNever) {
      const PlanePoint at = lattice.position(node);
      box = box ? box->with(at) : PlaneBox{at, at};
      if (!lattice.grid_index(node)) {
        on_roads.emplace(at.x, at.y);
      }
    }
  }
  const auto is_reached = [&](PlanePoint at) {
    return on_roads.contains({at.x, at.y}) || lattice.label(lattice.node(context.grid.cell(at))) != kNever;
  };
  const bool goes_out = lattice.options().search_direction == SearchDirection::kForward;
  std::set<std::pair<bool, std::string>> closed;
  for (const RoadSegment& road : box ? context.roads.near(*box, true) : std::vector<RoadSegment>()) {
    if (road.forward && road.backward) {
      continue;
    }
    const bool holds_from = is_reached(road.from.at);
    const bool forward = holds_from == goes_out;
    if (holds_from != is_reached(road.to.at) && !(forward ? road.forward : road.backward)) {
      closed.emplace(!context.permissions.rules().travels_on(*road.feature),
                     describe_closed_road(context.permissions, *road.feature, forward));
    }
  }
  std::vector<std::string> names;
  for (auto next = closed.begin(); next != closed.end() && names.size() < kMostNamed; ++next) {
    names.push_back(next->second);
  }
  return names;
}

}  // namespace

Enclosure enclosure_of(Lattice& lattice) {
  constexpr std::size_t kMostExamined = 4000;
  constexpr std::size_t kMostCauses = 5;
  Enclosure enclosure;
  std::vector<std::pair<PlaneSegment, Neighbour>> rim;
  lattice.for_each_rim_arc([&](NodeIndex inside, const Neighbour& neighbour) {
    const PlaneSegment way{lattice.position(inside), lattice.position(neighbour.to)};
    if (way.from == way.to) {
      return;
    }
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
  enclosure.meets_slope =
      context.slopes.limits().any() &&
      counts.contains(describe_refusals(context.permissions.mobility(), context.slopes.limits()));
  std::vector<std::pair<std::string, int>> causes(counts.begin(), counts.end());
  std::ranges::stable_sort(causes, std::greater(), &std::pair<std::string, int>::second);
  for (std::size_t i = 0; i < std::min(causes.size(), kMostCauses); ++i) {
    enclosure.causes += (i == 0 ? "" : ", ") + causes[i].first;
  }
  if (causes.empty()) {
    enclosure.causes = "the ends of the roads that the entity may use";
  }
  if (const std::vector<std::string> closed = closed_ways_out(lattice); !closed.empty()) {
    enclosure.causes += fmt::format("; closed to it there: {}", fmt::join(closed, ", "));
  }
  return enclosure;
}

}  // namespace overland
