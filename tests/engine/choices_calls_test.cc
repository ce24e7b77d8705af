// Observers, conditions and alternatives, through the calls.
#include <gmock/gmock.h>

#include "engine/formats/route_formats.h"
#include "overland/v1/field.pb.h"
#include "overland/v1/fleet.pb.h"
#include "overland/v1/units.pb.h"
#include "tests/engine/served.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class ChoicesCalls : public ::testing::Test {
 protected:
  v1::Observer& add_observer(v1::Overlay& overlay, PlanePoint at, double cost_factor = 1) const {
    v1::Observer& observer = *overlay.add_observers();
    *observer.mutable_position() = served.position(at);
    observer.set_range_m(300);
    observer.set_cost_factor(cost_factor);
    return observer;
  }
  std::string refusal() const {
    const auto reply = served.plan(request);
    return reply ? "accepted" : reply.error().message();
  }
  std::string put(const v1::Overlay& overlay) const {
    v1::PutOverlayRequest keep;
    *keep.mutable_overlay() = overlay;
    return served.client->call<v1::PutOverlayResponse>("PutOverlay", keep).value().overlay_hash();
  }

  Landscape land{{.width_m = 4000, .length_m = 4000, .cell_m = 30}};
  Served served{land};
  v1::MakePathRequest request = served.request({-1800, 0}, {1800, 0});
};

TEST_F(ChoicesCalls, AViewIsKeptAndServesAnyMoverAndFactor) {
  v1::Observer& observer = add_observer(*request.mutable_overlay(), {});
  EXPECT_NEAR(served.plan(request)->path().exposed_m(), 600, 4);
  const std::size_t bytes = served.engine.views().memory_bytes();
  EXPECT_GT(bytes, 0);
  observer.set_cost_factor(100);
  request.set_profile("tracked");
  EXPECT_LT(served.plan(request)->path().exposed_m(), 100);
  EXPECT_EQ(served.engine.views().memory_bytes(), bytes);
  observer.set_eye_height_m(10);
  EXPECT_EQ(refusal(), "accepted");
  EXPECT_EQ(served.engine.views().memory_bytes(), 2 * bytes);
}

TEST_F(ChoicesCalls, ObserversThatStayGetAGuideOfTheirOwn) {
  add_observer(*request.mutable_overlay(), {0, 50}, 5);
  const std::string cold = served.plan(request)->path().SerializeAsString();
  for (int calls = 0; calls < 4 || !served.engine.guides().is_idle(); ++calls) {
    ASSERT_EQ(served.plan(request)->path().SerializeAsString(), cold);
  }
  EXPECT_EQ(served.engine.guides().ready(), 1);
  EXPECT_EQ(served.plan(request)->path().SerializeAsString(), cold);
}

TEST_F(ChoicesCalls, AKeptOverlayHoldsItsObservers) {
  v1::Overlay overlay;
  const std::string empty = put(overlay);
  v1::Observer& observer = add_observer(overlay, {});
  request.set_overlay_hash(put(overlay));
  observer.set_range_m(200);
  EXPECT_THAT(put(overlay), ::testing::Not(::testing::AnyOf(empty, request.overlay_hash())));
  EXPECT_NEAR(served.plan(request)->path().exposed_m(), 600, 4);
}

TEST_F(ChoicesCalls, AMatrixHeedsObserversAndConditions) {
  v1::MakeCostMatrixRequest pairs;
  *pairs.add_starts() = served.position({-100, 0});
  *pairs.add_goals() = served.position({100, 0});
  const auto cost = [&] {
    return served.client->call<v1::MakeCostMatrixResponse>("MakeCostMatrix", pairs).value().rows(0).costs(0);
  };
  const double plain = cost();
  add_observer(*pairs.mutable_overlay(), {}, 3);
  EXPECT_NEAR(cost(), 3 * plain, 0.01 * plain);
  pairs.set_conditions("wet");
  EXPECT_NEAR(cost(), 3 * 1.4 * plain, 0.01 * plain);
}

TEST_F(ChoicesCalls, ABadObserverNamesItsField) {
  add_observer(*request.mutable_overlay(), {});
  v1::Observer& observer = add_observer(*request.mutable_overlay(), {5000, 0});
  EXPECT_THAT(refusal(), StartsWith("overlay.observers[1].position: is off the terrain"));
  *observer.mutable_position() = served.position({});
  observer.set_eye_height_m(-1);
  EXPECT_THAT(refusal(), StartsWith("overlay.observers[1].eye_height_m: "));
  observer.clear_eye_height_m();
  observer.clear_cost_factor();
  EXPECT_THAT(refusal(), StartsWith("overlay.observers[1].cost_factor: "));
  observer.set_range_m(30'001);
  EXPECT_THAT(refusal(), StartsWith("overlay.observers[1].range_m: "));
  while (request.overlay().observers_size() <= 100) {
    add_observer(*request.mutable_overlay(), {});
  }
  EXPECT_THAT(refusal(), StartsWith("overlay.observers: "));
}

TEST_F(ChoicesCalls, ViewsKeepToThePlansMemory) {
  const Served small(land, {.memory = {.plan_bytes = 20 * kBytesPerMb}});
  add_observer(*request.mutable_overlay(), {}).set_range_m(30'000);
  add_observer(*request.mutable_overlay(), {10, 0}).set_range_m(30'000);
  EXPECT_THAT(small.plan(request).error().message(), HasSubstr("overlay.observers: their views need"));
}

TEST_F(ChoicesCalls, AlternativesAreRefusedWhereTheyCannotBeHad) {
  request.set_max_alternatives(4);
  EXPECT_THAT(refusal(), StartsWith("max_alternatives: "));
  request.set_max_alternatives(3);
  EXPECT_EQ(refusal(), "accepted");
  request.mutable_search()->set_horizon_m(100);
  EXPECT_THAT(refusal(), StartsWith("max_alternatives: cannot be given with search.horizon_m"));
}

TEST_F(ChoicesCalls, ATimedPathIsMeasuredToo) {
  add_observer(*request.mutable_overlay(), {});
  request.set_arrive_at_s(10'000);
  EXPECT_NEAR(served.plan(request)->path().exposed_m(), 600, 4);
}

// A bank between the observer and the route hides a 4x4, and not a truck.
TEST(ChoicesForUnits, EachMemberIsMeasuredAtItsOwnHeight) {
  const Landscape land({.height_m = [](PlanePoint p) { return std::abs(p.y + 50) < 10 ? 502.4 : 500; }});
  const Served served(land);
  v1::MoveUnitsRequest request;
  v1::Unit& unit = *request.add_units();
  *unit.mutable_route() = served.request({-500, 0}, {500, 0}, "offroad");
  v1::Observer& observer = *unit.mutable_route()->mutable_overlay()->add_observers();
  *observer.mutable_position() = served.position({0, -900});
  observer.set_range_m(3000);
  observer.set_cost_factor(1);
  unit.add_members()->set_profile("truck");
  unit.add_members();
  std::vector<double> exposed_m;
  served.client->stream<v1::MoveUnitsResponse>("MoveUnits", request, [&](auto& item) {
    if (item.has_member()) {
      exposed_m.push_back(item.member().path().exposed_m());
    }
  });
  EXPECT_THAT(exposed_m, ::testing::ElementsAre(::testing::DoubleNear(1000, 1), 0));
}

class RoundALake : public ::testing::Test {
 protected:
  RoundALake() { request.set_max_alternatives(2); }

  Landscape land = Landscape().area("water", circle({0, -50}, 250));
  Served served{land};
  v1::MakePathRequest request = served.request({-800, 0}, {800, 0});
};

TEST_F(RoundALake, AnAlternativeWaitsForAClosureUnlessThatIsTooDear) {
  const v1::Path unhindered = served.plan(request)->alternatives(0);
  v1::Zone& zone = *request.mutable_overlay()->add_zones();
  *zone.mutable_circle()->mutable_center() = served.position({0, -300});
  zone.mutable_circle()->set_radius_m(30);
  zone.set_closed(true);
  zone.mutable_during()->set_until_s(unhindered.duration_s() / 2 + 100);
  const v1::MakePathResponse response = served.plan(request).value();
  ASSERT_EQ(response.alternatives_size(), 1);
  EXPECT_NEAR(response.alternatives(0).duration_s(), unhindered.duration_s() + 140, 10);
  zone.mutable_during()->set_until_s(2 * unhindered.duration_s());
  EXPECT_EQ(served.plan(request)->alternatives_size(), 0);
}

TEST_F(RoundALake, EveryFormatHoldsTheAlternative) {
  const v1::MakePathResponse response = served.plan(request).value();
  for (const char* const file : {"a.geojson", "a.gpx", "a.kml", "a.csv", "a.czml"}) {
    EXPECT_THAT(route_format_for(file).write(response), HasSubstr("Alternative 1")) << file;
  }
}

}  // namespace
}  // namespace overland::test
