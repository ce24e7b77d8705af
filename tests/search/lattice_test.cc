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
        ground(land.world(), metrics, request.mover, Frame(request.start.geodetic(), 0),
               {.node_spacing_m = spacing_m, .post_spacing_m = spacing_m}),
        lattice(ground, {.scale = CostScale(ground.typical_step().cost, 0)}, control) {}

  // Routes are read backwards from their keys, so an arc with no twin could be taken but not retraced.
  // Returns how many arcs join two posts off road.
  int expect_every_arc_to_have_a_twin(double within_m) {
    int between_posts = 0;
    std::vector<NodeIndex> waiting{lattice.node(ground.grid.cell({}))};
    std::set<NodeIndex> seen(waiting.begin(), waiting.end());
    std::vector<Arc> out;
    std::vector<Arc> back;
    while (!waiting.empty()) {
      const NodeIndex node = waiting.back();
      waiting.pop_back();
      lattice.neighbours_of(node, out);
      for (const Arc& arc : out) {
        if (arc.direction < 0) {
          lattice.neighbours_of(arc.to, back);
          EXPECT_NE(std::ranges::find(back, node, &Arc::to), back.end())
              << "from " << lattice.position(node).x << ", " << lattice.position(node).y;
          between_posts += arc.line == nullptr && !lattice.grid_index(node) && !lattice.grid_index(arc.to);
        }
        if (length(lattice.position(arc.to)) < within_m && seen.insert(arc.to).second) {
          waiting.push_back(arc.to);
        }
      }
    }
    return between_posts;
  }

  MetricRegistry metrics;
  Control control;
  PlanRequest request;
  overland::Ground ground;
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
  Laid laid(land, "offroad", 10);
  const auto ground = laid.ground.at({.node_spacing_m = 10, .post_spacing_m = 300});
  const Corridor corridor(ground->grid, {{.at = {0, -100}}, {.at = {0, 100}}}, 60);
  const auto leaves = [&](const Corridor* within) {
    Lattice lattice(*ground, {.scale = laid.lattice.rules().scale, .corridor = within}, laid.control);
    std::vector<Arc> arcs;
    lattice.arcs_from(lattice.node(ground->lines.post(ground->lines.near({{-1, -1}, {1, 1}}).front(), 0)),
                      arcs);
    return std::ranges::any_of(arcs,
                               [](const Arc& arc) { return arc.line != nullptr && arc.cost != kNever; });
  };
  EXPECT_TRUE(leaves(nullptr));
  EXPECT_FALSE(leaves(&corridor));
}

TEST(Lattice, AHopOffARoadCostsWhatTheSameLegDoesInEitherSense) {
  Landscape land({.height_m = [](PlanePoint p) { return 500 + 0.25 * p.x + 0.28 * p.y; }});
  land.line("road", {{-203, -97}, {207, 111}}).line("road.track", {{-203, -90}, {207, 118}});
  land.area("landcover.scrub", {{0, -300}, {300, -300}, {300, 300}, {0, 300}});
  Laid laid(land, "truck", 10);
  const CostScale& scale = laid.lattice.rules().scale;
  for (const Sense sense : {Sense::kForward, Sense::kBackward}) {
    Lattice lattice(laid.ground, {.scale = scale, .sense = sense}, laid.control);
    int passable = 0;
    int too_steep = 0;
    std::vector<Arc> arcs;
    for (const overland::Line& line : laid.ground.lines.near({{-200, -200}, {200, 200}})) {
      for (int interval = 0; interval < line.intervals; ++interval) {
        const Post post = laid.ground.lines.post(line, interval);
        lattice.arcs_from(lattice.node(post), arcs);
        std::erase_if(arcs, [](const Arc& arc) { return arc.line != nullptr; });
        for (const Arc& arc : arcs) {
          const PlanePoint other = lattice.position(arc.to);
          const std::array leg{sense == Sense::kForward ? Leg{post.at, other} : Leg{other, post.at}};
          const double cost = laid.ground.legs.price(leg, laid.ground.slope_limits).front().cost;
          ASSERT_EQ(arc.cost == kNever, std::isinf(cost));
          ++(arc.cost == kNever ? too_steep : passable);
          EXPECT_TRUE(arc.cost == kNever || std::abs(scale.to_metric(arc.cost) - cost) < 1e-3) << cost;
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
  const auto dense = laid.ground.at({.node_spacing_m = 100, .post_spacing_m = 0.25});
  const Control control{.memory_limit_bytes = 8 << 20};
  Lattice lattice(*dense, {.scale = laid.lattice.rules().scale}, control);
  EXPECT_THAT([&] { lattice.nodes_of({}); },
              testing::ThrowsMessage<Failure>(testing::HasSubstr("search.segment_node_spacing_m")));
}

TEST(Lattice, EveryArcHasATwinOnRandomWorlds) {
  int between_posts = 0;
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    const Landscape land = random_landscape(seed);
    between_posts += Laid(land, "foot", 9.0 + 3 * seed).expect_every_arc_to_have_a_twin(750);
  }
  EXPECT_GT(between_posts, 0);
}

}  // namespace
}  // namespace overland::test
