#include <gmock/gmock.h>

#include <cmath>

#include "overland/v1/field.pb.h"
#include "tests/engine/served.h"

namespace overland::test {
namespace {

using ::testing::StartsWith;

TEST(MotionCalls, ABadStateIsRefusedByItsField) {
  const Landscape land;
  const Served served(land);
  v1::MakePathRequest request = served.request({0, 0}, {300, 0}, "truck");
  request.set_start_speed_mps(3);
  EXPECT_THAT(served.plan(request).error().message(),
              StartsWith("start_speed_mps: a moving entity needs a heading"));
  request.set_start_heading_deg(90);
  EXPECT_EQ(served.plan(request)->path().points(0).speed_mps(), 3);
  for (const double speed_mps : {-1.0, 24.0, std::nan("")}) {
    v1::MakePathRequest bad = request;
    bad.set_goal_speed_mps(speed_mps);
    EXPECT_THAT(served.plan(bad).error().message(), StartsWith("goal_speed_mps: "));
    bad.set_start_speed_mps(speed_mps);
    EXPECT_THAT(served.plan(bad).error().message(), StartsWith("start_speed_mps: "));
  }
}

TEST(MotionCalls, FollowFieldTakesAStateForEachStart) {
  const Landscape land;
  const Served served(land);
  v1::FollowFieldRequest request;
  request.mutable_field()->set_profile("truck");
  *request.mutable_field()->add_goals()->mutable_position() = served.position({300, 0});
  for (const double speed_mps : {0.0, 4.0, -1.0}) {
    *request.add_starts() = served.position({0, 0});
    v1::StartState& state = *request.add_start_states();
    state.set_heading_deg(30);
    state.set_speed_mps(speed_mps);
  }
  std::vector<v1::FollowFieldResponse> items(3);
  const auto call = [&] {
    return served.client->stream<v1::FollowFieldResponse>("FollowField", request,
                                                          [&](auto& item) { items.at(item.index()) = item; });
  };
  ASSERT_TRUE(call().ok());
  for (const int i : {0, 1}) {
    EXPECT_EQ(items[i].response().path().points(0).speed_mps(), 4 * i);
    EXPECT_NEAR(items[i].response().path().points(0).heading_deg(), 30, 0.01);
  }
  EXPECT_THAT(items[2].error().message(), StartsWith("start_states[2].speed_mps: "));
  request.mutable_start_states()->RemoveLast();
  EXPECT_THAT(call().message(), StartsWith("start_states: got 2 for 3 starts"));
}

}  // namespace
}  // namespace overland::test
