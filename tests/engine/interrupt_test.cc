// Stopping plans, and getting the same answer whatever else goes on.
#include <algorithm>
#include <cmath>
#include <list>
#include <numeric>
#include <random>

#include "tests/engine/served.h"

namespace overland::test {
namespace {

// Distance, with a hook that sees every batch of steps in every stage of a plan.
class WatchedMetric : public PathMetric {
 public:
  explicit WatchedMetric(const std::function<void()>& on_price) : on_price_(on_price) {}

  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    on_price_();
    std::copy_n(steps.length_m, steps.count, cost.begin());
    std::copy_n(steps.length_m, steps.count, time_s.begin());
  }
  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    std::copy_n(journeys.length_m, journeys.count, cost.begin());
  }

 private:
  const std::function<void()>& on_price_;
};

// All that must repeat, as bytes.
std::string answer_in(v1::MakePathResponse response) {
  response.clear_statistics();
  return response.SerializeAsString();
}

Landscape slalom() {
  Landscape land(
      {.height_m = [](PlanePoint p) { return 500 + 5 * std::sin(p.x / 90) * std::cos(p.y / 70); }});
  for (int wall = -4; wall <= 4; ++wall) {
    const double side = wall % 2 == 0 ? 1 : -1;
    land.line("barrier", {{150.0 * wall, -100 * side}, {150.0 * wall, 1100 * side}});
  }
  return land;
}

class Interrupts : public ::testing::Test {
 protected:
  WorldsOptions with_watched_metric() {
    WorldsOptions options;
    or_throw(
        options.metrics.add("watched", [this](const MetricContext&) -> Expected<std::unique_ptr<PathMetric>> {
          return std::make_unique<WatchedMetric>(on_price);
        }));
    return options;
  }

  v1::MakePathRequest across(const std::string& plan_id) const {
    v1::MakePathRequest request = served.request({-800, 0}, {800, 0}, "truck");
    request.set_metric("watched");
    request.set_plan_id(plan_id);
    request.mutable_search()->set_node_spacing_m(20);
    return request;
  }

  std::function<void()> on_price = [] {};
  Landscape land = slalom();
  Served served{land, {.workers = 1}, with_watched_metric()};
};

TEST_F(Interrupts, EndAQueuedPlanWhileTheOnlyWorkerIsBusy) {
  const Occupant occupant(served.dispatcher.scheduler());
  Pending interrupted(served.dispatcher, across("a"));
  Pending namesake(served.dispatcher, across("a"));
  Pending cancelled(served.dispatcher, across("b"));
  Pending spared(served.dispatcher, across("c"));

  EXPECT_TRUE(served.interrupt("a"));
  cancelled.cancel();
  EXPECT_EQ(interrupted.response().outcome(), v1::OUTCOME_INTERRUPTED);
  EXPECT_EQ(namesake.response().outcome(), v1::OUTCOME_INTERRUPTED);
  EXPECT_EQ(cancelled.status().code(), Code::kCancelled);
  EXPECT_FALSE(spared.has_ended());
}

TEST_F(Interrupts, AreNotRememberedForLaterPlans) {
  EXPECT_FALSE(served.interrupt("a"));
  EXPECT_EQ(served.plan(across("a")).value().outcome(), v1::OUTCOME_FOUND);
  EXPECT_FALSE(served.interrupt("a"));
}

// Every stage prices steps, so stopping at batches spread over the whole plan stops it in each.
TEST_F(Interrupts, StopAPlanInEveryStageAndLeaveNoTrace) {
  int batches = 0;
  int stop_at = 0;
  on_price = [&] {
    if (++batches == stop_at) {
      EXPECT_TRUE(served.interrupt("a"));
    }
  };
  const std::string whole = answer_in(served.plan(across("a")).value());
  const int total = batches;
  for (int part = 0; part < 20; ++part) {
    batches = 0;
    stop_at = 1 + total * part / 20;
    const v1::MakePathResponse response = served.plan(across("a")).value();
    EXPECT_EQ(response.outcome(), v1::OUTCOME_INTERRUPTED) << "at batch " << stop_at << " of " << total;
    EXPECT_FALSE(response.has_path());
    EXPECT_LT(batches - stop_at, total / 4) << "at batch " << stop_at << " of " << total;
  }
  stop_at = 0;
  EXPECT_EQ(answer_in(served.plan(across("a")).value()), whole);
}

TEST_F(Interrupts, AreNotCausedByAReloadWhichOnlyLaterPlansSee) {
  const v1::MakePathResponse before = served.plan(across("a")).value();
  bool reloaded = false;
  on_price = [&] {
    if (!std::exchange(reloaded, true)) {
      const std::filesystem::path dem = land.sources().elevation.front().path;
      Grid(land.ground(), [](PlanePoint) { return 900.0; }).write_geotiff(dem.string() + ".new");
      std::filesystem::rename(dem.string() + ".new", dem);
      EXPECT_TRUE(served.engine.reload().empty());
    }
  };
  EXPECT_TRUE(answer_in(served.plan(across("a")).value()) == answer_in(before));
  const v1::MakePathResponse after = served.plan(across("a")).value();
  EXPECT_NE(after.world_version(), before.world_version());
  EXPECT_NEAR(after.path().points(0).geodetic().height_m(), 900, 0.01);
}

TEST(Callers, CannotInterruptEachOther) {
  const Landscape land({.width_m = 400, .length_m = 400});
  Served served(land);
  v1::MakePathRequest request = served.request({-50, 0}, {50, 0});
  request.set_plan_id("tank");
  const Occupant occupant(served.dispatcher.scheduler());
  Pending blue(served.dispatcher, request, "blue");

  EXPECT_FALSE(served.interrupt("tank", "red"));
  EXPECT_FALSE(blue.has_ended());
  EXPECT_TRUE(served.interrupt("tank", "blue"));
  EXPECT_EQ(blue.response().outcome(), v1::OUTCOME_INTERRUPTED);
}

TEST(Cycles, OfPlanCancelAndReplanEachEndExactlyOnce) {
  constexpr int kEntities = 4;
  constexpr int kCycles = 500;
  const Landscape land({.width_m = 400, .length_m = 400});
  std::atomic<int> plans_ended = 0;
  Served served(land, {.workers = 2, .on_call_ended = [&](const CallRecord& call) {
                         plans_ended += call.method == "MakePath" ? 1 : 0;
                       }});
  const v1::MakePathRequest route = served.request({-50, 0}, {50, 30});
  const std::string expected = answer_in(served.plan(route).value());

  const auto drive = [&](int entity) {
    v1::MakePathRequest request = route;
    request.set_plan_id(std::to_string(entity));
    for (int cycle = 0; cycle < kCycles; ++cycle) {
      Pending dropped(served.dispatcher, request);
      std::this_thread::sleep_for(std::chrono::microseconds(cycle % 7 * 20));
      cycle % 2 == 0 ? dropped.cancel() : static_cast<void>(served.interrupt(request.plan_id()));
      EXPECT_EQ(answer_in(served.plan(request).value()), expected);
    }
  };
  {
    std::list<std::jthread> entities;
    for (int entity = 0; entity < kEntities; ++entity) {
      entities.emplace_back(drive, entity);
    }
  }
  wait_until([&] { return served.dispatcher.live_calls() == 0; });
  EXPECT_EQ(plans_ended, 1 + 2 * kEntities * kCycles);
}

TEST(Repeats, OneAnswerWhateverTheThreadsCachesAndOrder) {
  Landscape land;
  land.area("water", {{-200, -300}, {200, -300}, {200, 300}, {-200, 300}});
  const Served alone(land, {.workers = 1});
  std::vector<v1::MakePathRequest> requests;
  std::vector<std::string> expected;
  for (const char* profile : {"foot", "truck", "tracked"}) {
    for (const PlanePoint end : {PlanePoint{600, 0}, {-600, 0}, {0, 600}, {500, 500}}) {
      requests.push_back(alone.request(-1 * end, end, profile));
      const v1::MakePathResponse response = alone.plan(requests.back()).value();
      ASSERT_EQ(response.outcome(), v1::OUTCOME_FOUND);
      expected.push_back(answer_in(response));
    }
  }

  // With room for one long plan, any others that are slow here are also unwound and begun again.
  Served crowd(land, {.workers = 8, .memory = {.long_plans = 1}});
  std::vector<std::size_t> order(requests.size());
  std::iota(order.begin(), order.end(), 0);
  for (const unsigned seed : {1, 2, 3}) {
    std::ranges::shuffle(order, std::mt19937(seed));
    std::list<Pending> calls;
    for (const std::size_t index : order) {
      calls.emplace_back(crowd.dispatcher, requests[index]);
    }
    auto index = order.begin();
    for (Pending& call : calls) {
      EXPECT_TRUE(answer_in(call.response()) == expected[*index])
          << "request " << *index << ", seed " << seed;
      ++index;
    }
  }
}

}  // namespace
}  // namespace overland::test
