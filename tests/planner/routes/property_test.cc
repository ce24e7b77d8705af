#include <gtest/gtest.h>

#include "tests/support/random_world.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

constexpr std::uint32_t kRequestsPerWorld = 12;

class RandomWorlds : public ::testing::TestWithParam<std::uint32_t> {};

// Landscape::plan does the checking. For other worlds, pass --gtest_shuffle with --gtest_repeat.
TEST_P(RandomWorlds, EveryPathKeepsEveryPromiseAndLimit) {
  const auto shuffled = static_cast<std::uint32_t>(
      GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0);
  const std::uint32_t world_seed = 100 * shuffled + GetParam();
  const Landscape land = random_landscape(world_seed);
  int found = 0;
  for (std::uint32_t seed = world_seed * kRequestsPerWorld; seed < (world_seed + 1) * kRequestsPerWorld;
       ++seed) {
    SCOPED_TRACE(::testing::Message()
                 << "random_request(random_landscape(" << world_seed << "), " << seed << ")");
    found += land.plan(random_request(land, seed)).outcome == Outcome::kFound ? 1 : 0;
  }
  EXPECT_GT(found, 0) << "nothing was checked";
}

// Its turn through the fall line lies half on each side of a via point.
TEST(RandomCases, ASideSlopeIsKeptAcrossAViaPoint) {
  const Landscape land = random_landscape(818);
  EXPECT_THAT(land.plan(random_request(land, 9819)), HasOutcome(Outcome::kFound));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomWorlds, ::testing::Range(0U, 24U));

}  // namespace
}  // namespace overland::test
