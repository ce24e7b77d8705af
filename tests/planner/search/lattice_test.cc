#include "planner/search/lattice.h"

#include <gtest/gtest.h>

#include <set>

#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

// A north-aligned lattice on the middle of a landscape.
struct Laid {
  Laid(const Landscape& land, const std::string& profile, double spacing_m)
      : request(land.request({0, 0}, {0, 1}, profile)),
        context({&metrics,
                 Permissions(land.world(), request.mover),
                 Frame(request.start.geodetic(), 0),
                 {.node_spacing_m = spacing_m, .road_node_spacing_m = spacing_m}}),
        lattice(context, {.scale = CostScale(context.segments.typical_step().cost, 0)}, control) {}

  // Routes are read backwards from their keys, so an arc with no twin could be taken but not retraced.
  // Returns how many arcs join two posts off road.
  int expect_every_arc_to_have_a_twin(double within_m) {
    int between_road_nodes = 0;
    std::vector<NodeIndex> waiting{lattice.node(context.grid.cell({}))};
    std::set<NodeIndex> seen(waiting.begin(), waiting.end());
    std::vector<Neighbour> out;
    std::vector<Neighbour> back;
    while (!waiting.empty()) {
      const NodeIndex node = waiting.back();
      waiting.pop_back();
      lattice.neighbours_of(node, out);
      for (const Neighbour& neighbour : out) {
        if (neighbour.direction < 0) {
          lattice.neighbours_of(neighbour.to, back);
          EXPECT_NE(std::ranges::find(back, node, &Neighbour::to), back.end())
              << "from " << lattice.position(node).x << ", " << lattice.position(node).y;
          between_road_nodes += neighbour.road == nullptr &&
                                lattice.position(node) != lattice.position(neighbour.to) &&
                                !lattice.grid_index(node) && !lattice.grid_index(neighbour.to);
        }
        if (length(lattice.position(neighbour.to)) < within_m && seen.insert(neighbour.to).second) {
          waiting.push_back(neighbour.to);
        }
      }
    }
    return between_road_nodes;
  }

  MetricRegistry metrics;
  Control control;
  PlanRequest request;
  overland::QueryContext context;
  Lattice lattice;
};

TEST(Lattice, RoadsOnEitherSideOfATilesEdgeLinkBothWays) {
  // With nodes 10 m apart, tiles meet 160 m east of the origin and 270 m north.
  Landscape land;
  land.line("road", {{157, -200}, {157, 200}}).line("road", {{164, -200}, {164, 200}});
  land.line("road", {{-100, 267}, {100, 267}}).line("road", {{-100, 274}, {100, 274}});
  EXPECT_GE(Laid(land, "offroad", 10).expect_every_arc_to_have_a_twin(400), 2 * (41 + 21));
}

TEST(Lattice, ALongHopAlongARoadDoesNotLeaveACorridor) {
  Landscape land;
  land.line("road", {{0, 0}, {900, 0}});
  Laid laid(land, "foot", 10);
  const auto context = laid.context.at({.node_spacing_m = 10, .road_node_spacing_m = 300});
  const Corridor corridor(context->grid, {{.at = {0, -100}}, {.at = {0, 100}}}, 60);
  const auto leaves = [&](const Corridor* within) {
    Lattice lattice(*context, {.scale = laid.lattice.options().scale, .corridor = within}, laid.control);
    std::vector<Neighbour> neighbours;
    lattice.arcs_from(
        lattice.node(context->roads.road_node(context->roads.near({{-1, -1}, {1, 1}}).front(), 0)),
        neighbours);
    return std::ranges::any_of(neighbours, [](const Neighbour& neighbour) {
      return neighbour.road != nullptr && neighbour.cost != kNever;
    });
  };
  EXPECT_TRUE(leaves(nullptr));
  EXPECT_FALSE(leaves(&corridor));
}

TEST(Lattice, AHopOffARoadCostsWhatTheSameLegDoesInEitherSense) {
  Landscape land({.height_m = [](PlanePoint p) { return 500 + 0.25 * p.x + 0.28 * p.y; }});
  land.line("road", {{-203, -97}, {207, 111}}).line("road.track", {{-203, -90}, {207, 118}});
  land.area("landcover.scrub", {{0, -300}, {300, -300}, {300, 300}, {0, 300}});
  Laid laid(land, "truck", 10);
  const CostScale& scale = laid.lattice.options().scale;
  for (const SearchDirection search_direction : {SearchDirection::kForward, SearchDirection::kBackward}) {
    Lattice lattice(laid.context, {.scale = scale, .search_direction = search_direction}, laid.control);
    int passable = 0;
    int too_steep = 0;
    std::vector<Neighbour> neighbours;
    for (const RoadSegment& road : laid.context.roads.near({{-200, -200}, {200, 200}})) {
      for (int interval = 0; interval < road.intervals; ++interval) {
        const RoadNode road_node = laid.context.roads.road_node(road, interval);
        lattice.arcs_from(lattice.node(road_node), neighbours);
        std::erase_if(neighbours, [&](const Neighbour& neighbour) {
          return neighbour.road != nullptr || lattice.position(neighbour.to) == road_node.at;
        });
        for (const Neighbour& neighbour : neighbours) {
          const PlanePoint other = lattice.position(neighbour.to);
          const std::array segment{search_direction == SearchDirection::kForward
                                       ? RouteSegment{road_node.at, other}
                                       : RouteSegment{other, road_node.at}};
          const double cost = laid.context.segments.price(segment, laid.context.slopes.limits()).front().cost;
          ASSERT_EQ(neighbour.cost == kNever, std::isinf(cost));
          ++(neighbour.cost == kNever ? too_steep : passable);
          EXPECT_TRUE(neighbour.cost == kNever || std::abs(scale.to_metric(neighbour.cost) - cost) < 1e-3)
              << cost;
        }
      }
    }
    EXPECT_GT(std::min(passable, too_steep), 50);
  }
}

TEST(Lattice, ATileWithTooManyPostsIsRefusedBeforeItIsBuilt) {
  Landscape land;
  land.line("road", {{-900, 0}, {900, 0}}).line("road", {{-900, 3}, {900, 3}});
  Laid laid(land, "truck", 100);
  const auto dense = laid.context.at({.node_spacing_m = 100, .road_node_spacing_m = 0.25});
  const Control control{.memory_limit_bytes = 8 << 20};
  Lattice lattice(*dense, {.scale = laid.lattice.options().scale}, control);
  EXPECT_THAT([&] { lattice.nodes_of({}); },
              testing::ThrowsMessage<Failure>(testing::HasSubstr("search.segment_node_spacing_m")));
}

TEST(Lattice, EveryArcHasATwinOnRandomWorlds) {
  int between_road_nodes = 0;
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    const Landscape land = random_landscape(seed);
    between_road_nodes +=
        Laid(land, seed % 2 == 0 ? "foot" : "truck", 9.0 + 3 * seed).expect_every_arc_to_have_a_twin(750);
  }
  EXPECT_GT(between_road_nodes, 0);
}

}  // namespace
}  // namespace overland::test
