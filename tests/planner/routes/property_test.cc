// Landscape::plan and follow() hold each path to the independent checker and to CheckPath.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>

#include "planner/fields/cache.h"
#include "tests/planner/fields/fields.h"
#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

constexpr std::uint32_t kWorlds = 24;
constexpr std::uint32_t kRequestsPerWorld = 12;

// Calls `plan(landscape, request seed)`, and returns the share of calls that returned true. For other worlds,
// pass --gtest_shuffle with --gtest_repeat.
template <class Plan>
double share_of(Landscape (*make)(std::uint32_t), const Plan& plan) {
  const auto shuffled = static_cast<std::uint32_t>(
      GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0);
  double count = 0;
  for (std::uint32_t world = 100 * shuffled; world < 100 * shuffled + kWorlds; ++world) {
    const Landscape land = make(world);
    for (std::uint32_t seed = world * kRequestsPerWorld; seed < (world + 1) * kRequestsPerWorld; ++seed) {
      SCOPED_TRACE(::testing::Message() << "world " << world << ", request " << seed);
      count += plan(land, seed) ? 1 : 0;
    }
  }
  return count / (kWorlds * kRequestsPerWorld);
}

PlanRequest shunning_mud(PlanRequest request) {
  request.mover.mobility.rasters = {{"mud", {{.min = 1, .closed = true}}}};
  return request;
}

void expect_no_mud(const Route& route) {
  const double cell_m = route.landscape->ground().cell_m;
  const auto centre = [&](double place_m) {
    return (std::floor((place_m + 800) / cell_m) + 0.5) * cell_m - 800;
  };
  for (std::size_t i = 0; i + 1 < route.line.size(); ++i) {
    const auto is_mud = [&](PlanePoint p) { return mud_at({centre(p.x), centre(p.y)}) > 0; };
    ASSERT_FALSE(is_off_road(route.path.points[i].way) &&
                 std::ranges::any_of(points_along({route.line[i], route.line[i + 1]}, 0.5), is_mud))
        << "after point " << i;
  }
}

TEST(RandomWorlds, EveryPathKeepsEveryPromiseAndLimit) {
  const auto is_found = [](const Landscape& land, std::uint32_t seed) {
    return land.plan(random_request(land, seed)).outcome == Outcome::kFound;
  };
  EXPECT_GT(share_of(random_landscape, is_found), 0.6) << "too few paths were checked";
}

TEST(RandomWorlds, SoDoesEveryPathOnRoughGroundAmongFencesAndClosedCells) {
  const auto is_found = [](const Landscape& land, std::uint32_t seed) {
    const Route route = land.plan(shunning_mud(random_request(land, seed)));
    expect_no_mud(route);
    return route.outcome == Outcome::kFound;
  };
  EXPECT_GT(share_of(rough_landscape, is_found), 0.5) << "too few paths were checked";
}

TEST(RandomWorlds, SearchesFieldsAndHorizonsAgreeOnWhatCanBeReached) {
  std::string reasons;
  const auto disagree = [&](const Landscape& land, std::uint32_t seed) {
    PlanRequest request = shunning_mud(random_request(land, seed, false));
    request.search.node_spacing_m.reset();
    const Route searched = land.plan(request);
    CostField field(field_world(land), field_for(request));
    const Route followed = follow(land, field, request);
    FieldCache fields(kRoomyBytes);
    request.horizon_m = 200;
    const PlanResult begun = value_of(plan_to_horizon(fields, field_world(land), request));
    const bool is_found = searched.outcome == Outcome::kFound;
    const bool agree =
        is_found == (followed.outcome == Outcome::kFound) && is_found != begun.path.points.empty();
    if (!agree) {
      reasons += fmt::format("\nrequest {}: search [{}], field [{}], horizon [{}]", seed, searched.detail,
                             followed.detail, begun.detail);
    }
    return !agree;
  };
  EXPECT_LT(share_of(rough_landscape, disagree), 0.01) << reasons;
}

// Its turn through the fall line lies half on each side of a via point.
TEST(RandomCases, ASideSlopeIsKeptAcrossAViaPoint) {
  const Landscape land = random_landscape(818);
  EXPECT_THAT(land.plan(random_request(land, 9819)), HasOutcome(Outcome::kFound));
}

}  // namespace
}  // namespace overland::test
