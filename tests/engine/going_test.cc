#include <gmock/gmock.h>

#include <cmath>

#include "overland/v1/going.pb.h"
#include "tests/engine/served.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

using ::testing::FloatNear;
using ::testing::Pair;
using ::testing::StartsWith;

// The answer to GetGoingGrid, put together.
class GoingGrid {
 public:
  GoingGrid(const Served& served, const v1::GetGoingGridRequest& request) : land_(served.land) {
    status = served.client->stream<v1::GetGoingGridResponse>("GetGoingGrid", request, [&](auto& part) {
      if (part.has_layout()) {
        layout_ = part.layout();
        cells_.resize(std::size_t{layout_.columns()} * layout_.rows());
      }
      for (int i = 0; i < part.speeds_kmh_size(); ++i) {
        cells_.at(part.first_row() * layout_.columns() + i) = {part.classes()[i], part.speeds_kmh(i)};
      }
    });
  }

  // A class and a speed.
  std::pair<int, float> at(PlanePoint point) const {
    const auto number_after = [&](const std::string& key) {
      return std::stod(layout_.crs().substr(layout_.crs().find(key) + key.size()));
    };
    const PlanePoint place =
        Frame({number_after("lat_0="), number_after("lon_0=")}, 0).to_plane(land_.surface(point));
    return cells_.at(static_cast<std::size_t>((layout_.north_m() - place.y) / layout_.cell_size_m()) *
                         layout_.columns() +
                     static_cast<std::size_t>((place.x - layout_.west_m()) / layout_.cell_size_m()));
  }

  Status status;

 private:
  const Landscape& land_;
  v1::GridLayout layout_;
  std::vector<std::pair<int, float>> cells_;
};

v1::GetGoingGridRequest going_for(const std::string& profile, const std::string& conditions = "") {
  v1::GetGoingGridRequest request;
  request.set_profile(profile);
  request.set_conditions(conditions);
  return request;
}

TEST(Going, FollowsTheCoverAndTheConditions) {
  Landscape land({.height_m = [](PlanePoint p) { return distance(p, {700, 700}) < 60 ? NAN : 500; }});
  land.area("landcover.forest", circle({-500, 500}, 200))
      .area("landcover.wetland", circle({-500, -500}, 200))
      .area("water", circle({400, -400}, 400, 300))
      .line("river", {{3, 200}, {3, 900}});
  const Served served(land);
  const GoingGrid dry(served, going_for("truck"));
  EXPECT_THAT(dry.at({400, 300}), Pair(v1::GOING_CLASS_GO, FloatNear(15, 0.01)));
  EXPECT_THAT(dry.at({-500, 500}), Pair(v1::GOING_CLASS_SLOW_GO, FloatNear(3, 0.01)));
  EXPECT_THAT(dry.at({3, 500}), Pair(v1::GOING_CLASS_SLOW_GO, FloatNear(15, 0.01)));
  EXPECT_THAT(dry.at({700, 700}), Pair(v1::GOING_CLASS_UNSPECIFIED, ::testing::IsNan()));
  // The lake is large enough to be kept in pieces, and their seams must not show.
  for (const PlanePoint point : points_along({{150, -650}, {650, -150}}, 3)) {
    EXPECT_THAT(dry.at(point), Pair(v1::GOING_CLASS_NO_GO, 0));
  }
  EXPECT_THAT(dry.at({-500, -500}), Pair(v1::GOING_CLASS_SLOW_GO, FloatNear(2, 0.01)));
  EXPECT_THAT(GoingGrid(served, going_for("truck", "wet")).at({-500, -500}), Pair(v1::GOING_CLASS_NO_GO, 0));
  EXPECT_THAT(GoingGrid(served, going_for("truck", "frozen")).at({-500, -500}),
              Pair(v1::GOING_CLASS_GO, FloatNear(15, 0.01)));
  EXPECT_THAT(GoingGrid(served, going_for("truck", "snow")).at({400, 300}),
              Pair(v1::GOING_CLASS_SLOW_GO, FloatNear(15 / 2.2, 0.01)));
  EXPECT_EQ(GoingGrid(served, going_for("amphibious")).at({400, -400}).first, v1::GOING_CLASS_SLOW_GO);
}

TEST(Going, ASlopeIsSlowGoWhileSomeHeadingCrossesIt) {
  // The slope rises by 1% for each 10 m east of the middle.
  const Landscape land(
      {.height_m = [](PlanePoint p) { return 500 + std::pow(std::max(p.x, 0.0), 2) / 2000; }});
  const Served served(land);
  const GoingGrid going(served, going_for("truck"));
  EXPECT_EQ(going.at({250, 0}).first, v1::GOING_CLASS_GO);
  EXPECT_EQ(going.at({350, 0}).first, v1::GOING_CLASS_SLOW_GO);
  EXPECT_EQ(going.at({470, 0}).first, v1::GOING_CLASS_NO_GO);

  const double there_and_back_s = land.plan({140, 0}, {160, 0}, "foot").path.duration_s +
                                  land.plan({160, 0}, {140, 0}, "foot").path.duration_s;
  EXPECT_NEAR(GoingGrid(served, going_for("foot")).at({150, 0}).second, 3.6 * 40 / there_and_back_s, 0.1);
}

TEST(Going, NoRouteCrossesNoGoOffRoad) {
  int no_go_seen = 0;
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    const Landscape land = seed % 2 == 0 ? random_landscape(seed) : rough_landscape(seed);
    const Served served(land);
    const GoingGrid going(served, going_for("truck"));
    Dice dice(seed);
    for (int trip = 0; trip < 10; ++trip) {
      const PlanePoint from = dice.within(700);
      const PlanePoint to = dice.within(700);
      const Route route = land.plan(from, to, "truck");
      for (std::size_t i = 1; i < route.line.size(); ++i) {
        for (const PlanePoint point : points_along({route.line[i - 1], route.line[i]}, 1)) {
          ASSERT_TRUE(is_road(route.path.points[i - 1].way) || going.at(point).first != v1::GOING_CLASS_NO_GO)
              << ::testing::PrintToString(route);
        }
      }
      no_go_seen +=
          static_cast<int>(std::ranges::count_if(points_along({from, to}, 10), [&](PlanePoint point) {
            return going.at(point).first == v1::GOING_CLASS_NO_GO;
          }));
    }
  }
  EXPECT_GT(no_go_seen, 20);
}

TEST(Going, BadInputNamesItsField) {
  const Landscape land;
  const Served served(land);
  const auto refusal = [&](const v1::GetGoingGridRequest& request) {
    return GoingGrid(served, request).status.message();
  };
  EXPECT_THAT(refusal(going_for("truck", "damp")), StartsWith("conditions: "));
  v1::GetGoingGridRequest request = going_for("truck");
  request.mutable_extent()->set_north_deg(-1);
  EXPECT_THAT(refusal(request), StartsWith("extent: holds no ground"));
  request.mutable_extent()->set_north_deg(2);
  request.mutable_extent()->set_east_deg(2);
  EXPECT_THAT(refusal(request), StartsWith("cell_size_m: "));
  request.mutable_extent()->set_east_deg(20);
  EXPECT_THAT(refusal(request), StartsWith("extent: the map would be over 800 km"));
}

}  // namespace
}  // namespace overland::test
