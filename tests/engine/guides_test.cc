#include <gmock/gmock.h>

#include "tests/engine/served.h"

namespace overland::test {
namespace {

Landscape hills_with_a_road() {
  Landscape land({.width_m = 4000, .length_m = 4000, .cell_m = 30, .height_m = [](PlanePoint p) {
                    return 40 * std::sin(p.x / 300) * std::cos(p.y / 400);
                  }});
  return land.line("road.primary", {{-1800, -1500}, {-300, 600}, {1700, 1400}});
}

std::string path_of(const Served& served, const v1::MakePathRequest& request) {
  const v1::MakePathResponse response = served.plan(request).value();
  EXPECT_EQ(response.outcome(), v1::OUTCOME_FOUND);
  return response.path().SerializeAsString();
}

TEST(Guides, APathIsTheSameColdHalfPreparedAndWarm) {
  const Landscape land = hills_with_a_road();
  Served served(land);
  std::vector requests{served.request({-1700, -1400}, {1500, 1500}),
                       served.request({-1800, -1500}, {1700, 1400}, "truck")};
  requests.push_back(requests[0]);
  requests.back().mutable_mobility()->set_max_grade_percent(9);
  requests.push_back(requests[1]);
  v1::Zone& zone = *requests.back().mutable_overlay()->add_zones();
  *zone.mutable_circle()->mutable_center() = served.position({-300, 600});
  zone.mutable_circle()->set_radius_m(100);
  zone.set_closed(true);
  for (const v1::MakePathRequest& request : requests) {
    const std::string on_another_replica = path_of(Served(land), request);
    for (int calls = 0; calls < 4 || !served.engine.guides().is_idle(); ++calls) {
      ASSERT_EQ(path_of(served, request), on_another_replica);
    }
    EXPECT_EQ(path_of(served, request), on_another_replica);
  }
  EXPECT_EQ(served.engine.guides().ready(), 3);
}

TEST(Guides, NamedProfilesArePreparedAtOnceAndAfterAReload) {
  const Landscape land = hills_with_a_road();
  Served served(land);
  served.engine.prepare({"car", "foot"});
  for (int load = 0; load < 2; ++load) {
    wait_until([&] { return served.engine.guides().is_idle(); });
    EXPECT_EQ(served.engine.guides().ready(), 2);
    EXPECT_THAT(served.engine.reload(), testing::IsEmpty());
  }
  EXPECT_THAT([&] { served.engine.prepare({"cart"}); },
              testing::ThrowsMessage<Failure>(testing::HasSubstr("cart")));
}

TEST(Guides, KeepWithinTheirBudget) {
  const Landscape land = hills_with_a_road();
  constexpr std::size_t kBudgetBytes = 8 * kBytesPerMb;
  Served served(land, {.memory = {.caches_bytes = kBudgetBytes}});
  served.engine.prepare({"car", "foot", "truck", "tracked"});
  wait_until([&] { return served.engine.guides().is_idle(); });
  EXPECT_THAT(served.engine.guides().ready(), testing::AllOf(testing::Gt(0), testing::Lt(4)));
  EXPECT_LE(served.engine.guides().memory_bytes(), kBudgetBytes);
}

}  // namespace
}  // namespace overland::test
