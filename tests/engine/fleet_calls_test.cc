#include <cmath>
#include <map>

#include "overland/v1/field.pb.h"
#include "overland/v1/fleet.pb.h"
#include "planner/plan.h"
#include "tests/engine/served.h"

namespace overland::test {
namespace {

using ::testing::StartsWith;

class FleetCalls : public ::testing::Test {
 protected:
  static Landscape make_land() {
    Landscape land;
    land.area("water", circle({0, 600}, 200));
    return land;
  }

  v1::Overlay closed_circle(PlanePoint centre, double radius_m) const {
    v1::Overlay overlay;
    v1::Zone& zone = *overlay.add_zones();
    zone.set_closed(true);
    zone.mutable_circle()->set_radius_m(radius_m);
    *zone.mutable_circle()->mutable_center() = served.position(centre);
    return overlay;
  }

  static std::string put(const Served& server, const v1::Overlay& overlay) {
    v1::PutOverlayRequest request;
    *request.mutable_overlay() = overlay;
    return server.client->call<v1::PutOverlayResponse>("PutOverlay", request).value().overlay_hash();
  }

  v1::Field field_to(PlanePoint goal) const {
    v1::Field field;
    *field.add_goals()->mutable_position() = served.position(goal);
    field.set_profile("foot");
    return field;
  }

  // By index. None may come twice.
  template <class Response>
  std::map<std::uint32_t, Response> gather(std::string_view method, const Client::Message& request) const {
    std::map<std::uint32_t, Response> items;
    const Status status = served.client->stream<Response>(
        method, request, [&](Response& item) { EXPECT_TRUE(items.emplace(item.index(), item).second); });
    EXPECT_EQ(status.message(), "");
    return items;
  }

  template <class Response>
  std::string refusal_of(std::string_view method, const Client::Message& request) const {
    return served.client->stream<Response>(method, request, [](Response&) {}).message();
  }

  const Landscape land = make_land();
  Served served{land};
};

TEST_F(FleetCalls, AKeptOverlayActsAsOneSentInlineAndOnlyOnWhoNamesIt) {
  const v1::Overlay overlay = closed_circle({}, 100);
  v1::MakePathRequest carried = served.request({-300, 0}, {300, 0});
  v1::MakePathRequest named = carried;
  const v1::MakePathRequest other_side = carried;
  *carried.mutable_overlay() = overlay;
  named.set_overlay_hash(put(served, overlay));
  EXPECT_EQ(served.plan(named)->path().SerializeAsString(), served.plan(carried)->path().SerializeAsString());
  EXPECT_GT(served.plan(named)->path().length_m(), 620);
  EXPECT_NEAR(served.plan(other_side)->path().length_m(), 600, 0.1);
  EXPECT_NE(put(served, closed_circle({}, 101)), named.overlay_hash());

  const Served replica(land);
  EXPECT_EQ(replica.plan(named).error().code(), Code::kFailedPrecondition);
  EXPECT_EQ(put(replica, overlay), named.overlay_hash());
  EXPECT_TRUE(replica.plan(named));
  carried.set_overlay_hash(named.overlay_hash());
  EXPECT_THAT(served.plan(carried).error().message(), StartsWith("overlay_hash: cannot be given with"));
}

// As a kept overlay does, when it is used on another world.
TEST(AddedRoad, OfAClassThatTheWorldLacksIsRefused) {
  const Landscape land;
  const AddedRoad road{.points = {land.surface({-300, 0}), land.surface({300, 0})}, .type = "road.motorway"};
  const PlanRequest request = with(land.request({-300, 0}, {300, 0}, "truck"), {.added_roads = {road}});
  EXPECT_THAT(plan_route(land.world(), MetricRegistry(), request).error().message,
              StartsWith("overlay.added_roads[0].type: the world has no road of type"));
}

TEST_F(FleetCalls, OverlaysLastUsedAreKeptWithinTheBudget) {
  const Served small(land, {.memory = {.caches_bytes = 20'000}});
  v1::MakePathRequest used = served.request({}, {50, 0});
  v1::MakePathRequest idle = used;
  used.set_overlay_hash(put(small, closed_circle({500, 0}, 1)));
  idle.set_overlay_hash(put(small, closed_circle({500, 0}, 2)));
  for (int radius_m = 3; radius_m < 20; ++radius_m) {
    put(small, closed_circle({500, 0}, radius_m));
    EXPECT_TRUE(small.plan(used));
  }
  EXPECT_EQ(small.plan(idle).error().code(), Code::kFailedPrecondition);
}

TEST_F(FleetCalls, ABatchAnswersAsMakePathDoesAndABadItemFailsAlone) {
  v1::MakePathsRequest batch;
  for (int i = 0; i < 12; ++i) {
    *batch.add_requests() = served.request({-400, 70.0 * i}, {400, 600}, i == 5 ? "sledge" : "truck");
  }
  const auto items = gather<v1::MakePathsResponse>("MakePaths", batch);
  ASSERT_EQ(items.size(), 12);
  for (const auto& [index, item] : items) {
    const auto alone = served.plan(batch.requests(static_cast<int>(index)));
    EXPECT_EQ(item.has_error(), index == 5);
    EXPECT_EQ(item.error().message(), alone ? "" : alone.error().message());
    EXPECT_EQ(item.response().path().SerializeAsString(), alone ? alone->path().SerializeAsString() : "");
  }
}

TEST_F(FleetCalls, AnUnreadBatchStopsWorkingAndHoldsUpNoOtherCall) {
  v1::MakePathsRequest batch;
  for (int i = 0; i < 2000; ++i) {
    v1::MakePathRequest& request = *batch.add_requests() = served.request({}, {100, 0});
    request.mutable_path()->set_point_spacing_m(1);
    request.set_plan_id(std::to_string(i));
  }
  Pending unread(served.dispatcher, *find_method("MakePaths"), batch);
  EXPECT_TRUE(served.plan(served.request({}, {50, 0})));
  wait_until([&] {
    return served.dispatcher.scheduler().load().running + served.dispatcher.scheduler().load().waiting == 0;
  });
  EXPECT_FALSE(served.interrupt("0"));
  EXPECT_TRUE(served.interrupt("100"));
}

TEST_F(FleetCalls, ARequestReplacesALivePlanWithItsIdOnlyIfItAsks) {
  v1::MakePathRequest request = served.request({}, {300, 0});
  request.set_plan_id("tank 7");
  Occupant busy(served.dispatcher.scheduler());
  Pending first(served.dispatcher, request);
  Pending second(served.dispatcher, request);
  EXPECT_FALSE(first.has_ended());
  request.set_replace(true);
  Pending third(served.dispatcher, request);
  EXPECT_EQ(first.response().outcome(), v1::OUTCOME_INTERRUPTED);
  EXPECT_EQ(second.response().outcome(), v1::OUTCOME_INTERRUPTED);
  busy.release();
  EXPECT_EQ(third.response().outcome(), v1::OUTCOME_FOUND);
  request.clear_plan_id();
  EXPECT_THAT(served.plan(request).error().message(), StartsWith("plan_id: missing"));
}

TEST_F(FleetCalls, AWatchedPlanReportsProgressAndEndsWithItsAnswer) {
  v1::WatchPathRequest watch;
  v1::MakePathRequest& request = *watch.mutable_request() = served.request({-900, 0}, {900, 0});
  std::vector<v1::WatchPathResponse> news;
  const auto watch_plan = [&] {
    news.clear();
    return served.client->stream<v1::WatchPathResponse>("WatchPath", watch,
                                                        [&](v1::WatchPathResponse& update) {
                                                          news.push_back(update);
                                                          served.interrupt("long");
                                                        });
  };
  EXPECT_TRUE(watch_plan().ok());
  EXPECT_EQ(news.back().response().path().SerializeAsString(),
            served.plan(request)->path().SerializeAsString());

  // Tens of millions of nodes, cut short by the first news of them.
  request.set_plan_id("long");
  request.mutable_search()->set_node_spacing_m(0.25);
  request.mutable_search()->set_max_expansions(kMaxExpansions);
  *request.mutable_overlay() = closed_circle({}, 850);
  EXPECT_TRUE(watch_plan().ok());
  EXPECT_GT(news.front().progress().nodes_expanded(), 0);
  EXPECT_THAT(news.front().progress().fraction(), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(1)));
  EXPECT_EQ(news.back().response().outcome(), v1::OUTCOME_INTERRUPTED);
}

TEST_F(FleetCalls, FollowFieldAnswersEachStartOnItsOwnMerits) {
  v1::FollowFieldRequest request;
  *request.mutable_field() = field_to({});
  for (const PlanePoint start : {PlanePoint{300, 0}, {0, 600}, {9000, 0}, {0, -9e6}}) {
    *request.add_starts() = served.position(start);
  }
  request.add_starts();
  const auto routes = gather<v1::FollowFieldResponse>("FollowField", request);
  request.set_steering_only(true);
  const auto steering = gather<v1::FollowFieldResponse>("FollowField", request);
  const std::array outcomes{v1::OUTCOME_FOUND, v1::OUTCOME_START_BLOCKED, v1::OUTCOME_OFF_TERRAIN,
                            v1::OUTCOME_OFF_TERRAIN};
  for (std::uint32_t index = 0; index < outcomes.size(); ++index) {
    EXPECT_EQ(routes.at(index).response().outcome(), outcomes[index]);
    EXPECT_EQ(steering.at(index).steering().outcome(), outcomes[index]);
  }
  EXPECT_TRUE(routes.at(1).response().location().has_latitude_deg());
  EXPECT_FALSE(routes.at(1).response().location().has_height_m());
  EXPECT_NEAR(routes.at(0).response().path().length_m(), 300, 0.1);
  EXPECT_TRUE(routes.at(0).has_goal_index());
  EXPECT_NEAR(steering.at(0).steering().heading_deg(), 270, 0.5);
  EXPECT_THAT(routes.at(4).error().message(), StartsWith("starts[4]"));

  *request.mutable_field() = field_to({0, 600});
  EXPECT_EQ(gather<v1::FollowFieldResponse>("FollowField", request).at(0).steering().outcome(),
            v1::OUTCOME_GOAL_BLOCKED);
  request.mutable_field()->mutable_goals(0)->set_initial_cost(-1);
  EXPECT_THAT(refusal_of<v1::FollowFieldResponse>("FollowField", request),
              StartsWith("field.goals[0].initial_cost"));
  request.mutable_field()->clear_goals();
  EXPECT_THAT(refusal_of<v1::FollowFieldResponse>("FollowField", request),
              StartsWith("field.goals: missing"));
}

TEST_F(FleetCalls, AHorizonIsPartialAndCheckPathSaysWhenItIsUsedUp) {
  v1::CheckPathRequest check;
  v1::MakePathRequest& request = *check.mutable_request() = served.request({-500, 0}, {500, 0});
  request.mutable_search()->set_horizon_m(200);
  const v1::MakePathResponse part = served.plan(request).value();
  EXPECT_EQ(part.partial_reason(), v1::PARTIAL_REASON_HORIZON);
  *check.mutable_path() = part.path();
  const auto checked = [&] { return served.client->call<v1::CheckPathResponse>("CheckPath", check); };
  EXPECT_TRUE(checked()->still_valid());
  request.set_overlay_hash(put(served, closed_circle({-350, 0}, 20)));
  EXPECT_EQ(checked()->problem(), v1::PATH_PROBLEM_BLOCKED);
  *check.mutable_current() = served.position({-320, 0});
  check.set_min_remaining_m(50);
  EXPECT_EQ(checked()->problem(), v1::PATH_PROBLEM_USED_UP);

  check.mutable_path()->mutable_points(1)->clear_way();
  EXPECT_THAT(checked().error().message(), StartsWith("path.points[1].way"));
  request.mutable_search()->set_area_width_m(100);
  EXPECT_THAT(served.plan(request).error().message(), StartsWith("search.area_width_m: cannot be given"));
}

TEST_F(FleetCalls, AReachCanBeSentBackAsAZone) {
  v1::FindReachRequest request;
  *request.add_starts() = served.position({});
  request.set_profile("foot");
  request.add_times_s(served.plan(served.request({}, {0, 200}))->path().duration_s());
  const auto reach = served.client->call<v1::FindReachResponse>("FindReach", request).value();
  v1::MakePathRequest around = served.request({-600, 0}, {}, "foot");
  around.mutable_search()->set_snap_radius_m(500);
  v1::Zone& zone = *around.mutable_overlay()->add_zones();
  *zone.mutable_polygon() = reach.reaches(0).polygons(0);
  zone.set_closed(true);
  EXPECT_NEAR(served.plan(around)->goal_offset_m(), 190, 12);
  request.add_times_s(NAN);
  EXPECT_THAT(refusal_of<v1::FindReachResponse>("FindReach", request), StartsWith("times_s[1]"));
}

TEST_F(FleetCalls, TheMatrixAndTheGridAgreeOnACost) {
  v1::MakeCostMatrixRequest pairs;
  pairs.set_profile("foot");
  *pairs.add_goals() = served.position({});
  *pairs.add_starts() = served.position({300, -200});
  *pairs.add_starts() = served.position({0, 600});
  const auto matrix = served.client->call<v1::MakeCostMatrixResponse>("MakeCostMatrix", pairs).value();
  EXPECT_TRUE(std::isinf(matrix.rows(1).costs(0)));
  EXPECT_EQ(matrix.rows(1).outcomes(0), v1::OUTCOME_START_BLOCKED);

  v1::GetFieldGridRequest request;
  *request.mutable_field() = field_to({});
  std::vector<v1::GetFieldGridResponse> parts;
  served.client->stream<v1::GetFieldGridResponse>("GetFieldGrid", request,
                                                  [&](auto& part) { parts.push_back(part); });
  ASSERT_EQ(parts.size(), 2);
  const v1::GridLayout& layout = parts[0].layout();
  const auto cost_at = [&](PlanePoint at) {
    return parts[1].costs(static_cast<int>((layout.north_m() - at.y) / layout.cell_size_m()) *
                              static_cast<int>(layout.columns()) +
                          static_cast<int>((at.x - layout.west_m()) / layout.cell_size_m()));
  };
  EXPECT_NEAR(cost_at({300, -200}), matrix.rows(0).costs(0), 0.1);
  EXPECT_TRUE(std::isnan(cost_at({0, 600})));

  for (int i = 0; i < 501; ++i) {
    *pairs.add_goals() = *pairs.add_starts() = served.position({});
  }
  EXPECT_THAT(refusal_of<v1::MakeCostMatrixResponse>("MakeCostMatrix", pairs),
              ::testing::HasSubstr("over the limit"));
}

}  // namespace
}  // namespace overland::test
