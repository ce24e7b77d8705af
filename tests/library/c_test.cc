#include "overland/c.h"

#include <gmock/gmock.h>

#include <functional>
#include <future>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <thread>
#include <vector>

#include "overland/planner.h"

namespace overland {
namespace {

using Json = nlohmann::json;
using ::testing::HasSubstr;

constexpr int kCancelled = 1;
constexpr int kInvalidArgument = 3;
constexpr int kNotFound = 5;
constexpr int kUnimplemented = 12;

Json place(double latitude_deg, double longitude_deg) {
  return {{"geodetic", {{"latitudeDeg", latitude_deg}, {"longitudeDeg", longitude_deg}}}};
}

Json journey() {
  return {{"start", place(46.983223, 9.024984)}, {"goal", place(46.992175, 9.106528)}, {"profile", "truck"}};
}

// A search that runs for far longer than any test waits.
Json endless() {
  Json request = journey();
  request.update({{"moveType", "MOVE_TYPE_CROSS_COUNTRY"},
                  {"search", {{"nodeSpacingM", 0.25}, {"maxExpansions", 1'000'000'000}}}});
  return request;
}

// One call, and what came of it.
struct Exchange {
  int make(overland_engine* engine, const char* method, const Json& request) {
    return overland_call_json(engine, method, request.dump().c_str(), take, this);
  }

  static int take(void* context, const void* data, std::size_t size) {
    auto& self = *static_cast<Exchange*>(context);
    const std::string text(static_cast<const char*>(data));
    EXPECT_EQ(text.size(), size);
    (*overland_last_error() == '\0' ? self.replies : self.errors).push_back(Json::parse(text));
    return self.then();
  }

  std::function<int()> then = [] { return 0; };
  std::vector<Json> replies;
  std::vector<Json> errors;
};

class CInterface : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(overland_open(nullptr, &engine), 0) << overland_last_error(); }
  void TearDown() override { overland_close(engine); }

  Json answer(const char* method, const Json& request) const {
    Exchange exchange;
    EXPECT_EQ(exchange.make(engine, method, request), 0) << overland_last_error();
    EXPECT_EQ(exchange.replies.size(), 1);
    return exchange.replies.at(0);
  }

  overland_engine* engine = nullptr;
};

TEST_F(CInterface, AKeptOverlayClosesABridge) {
  const Json direct = answer("MakePath", journey())["path"];
  const auto bridge =
      std::ranges::find(direct["steps"], "WAY_BRIDGE", [](const Json& step) { return step["way"]; });
  ASSERT_NE(bridge, direct["steps"].end());
  Json request = journey();
  request.update(answer("PutOverlay", {{"overlay", {{"closedFeatureIds", (*bridge)["featureIds"]}}}}));
  EXPECT_GT(answer("MakePath", request)["path"]["lengthM"], direct["lengthM"].get<double>() + 1000);
}

TEST_F(CInterface, AStreamRepliesOnTheCallingThreadAndMayCallAgain) {
  Exchange batch{.then = [&, caller = std::this_thread::get_id()] {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(overland_call_json(engine, "GetWorld", nullptr, nullptr, nullptr), 0);
    EXPECT_EQ(overland_call_json(engine, "MakePath", "", nullptr, nullptr), kInvalidArgument);
    return 0;
  }};
  EXPECT_EQ(batch.make(engine, "MakePaths", {{"requests", {journey(), Json::object(), journey()}}}), 0);
  EXPECT_STREQ(overland_last_error(), "");
  EXPECT_EQ(batch.replies.size(), 3);
  EXPECT_EQ(std::ranges::count_if(batch.replies, [](const Json& reply) { return reply.contains("error"); }),
            1);
}

TEST_F(CInterface, MistakesGiveACodeAndOneError) {
  const auto refused = [&](overland_engine* target, const char* method, const char* request, int code) {
    Exchange exchange;
    EXPECT_EQ(overland_call_json(target, method, request, Exchange::take, &exchange), code);
    EXPECT_TRUE(exchange.replies.empty());
    EXPECT_EQ(Json(exchange.errors), Json::array({{{"code", code}, {"message", overland_last_error()}}}));
    return std::string(overland_last_error());
  };
  EXPECT_THAT(refused(engine, "makepath\xff", "{}", kUnimplemented), HasSubstr("is it MakePath?"));
  EXPECT_THAT(refused(engine, "MakePath", R"({"strat": 1})", kInvalidArgument), HasSubstr("start"));
  EXPECT_THAT(refused(engine, "MakePaths", "[", kInvalidArgument), HasSubstr("JSON"));
  EXPECT_THAT(refused(engine, nullptr, "{}", kInvalidArgument), HasSubstr("method: got NULL"));
  EXPECT_THAT(refused(nullptr, "MakePath", "{}", kInvalidArgument), HasSubstr("engine: got NULL"));
  EXPECT_EQ(overland_call(engine, "GetWorld", nullptr, 1, nullptr, nullptr), kInvalidArgument);
  EXPECT_EQ(overland_call(engine, "GetWorld", nullptr, 0, nullptr, nullptr), 0);

  overland_engine* other = engine;
  EXPECT_NE(overland_open("nowhere/world.toml", &other), 0);
  EXPECT_THAT(overland_last_error(), HasSubstr("nowhere/world.toml"));
  EXPECT_EQ(other, nullptr);
  EXPECT_EQ(overland_open(nullptr, nullptr), kInvalidArgument);
}

TEST_F(CInterface, TheReplyFunctionCancelsByReturningOrThrowing) {
  for (const std::function<int()>& then :
       {std::function([] { return 1; }), std::function([]() -> int { throw 7; })}) {
    Exchange watch{.then = then};
    EXPECT_EQ(watch.make(engine, "WatchPath", {{"request", endless()}}), kCancelled);
    EXPECT_EQ(watch.replies.size(), 1);
    EXPECT_TRUE(watch.errors.empty());
  }
}

TEST_F(CInterface, AnotherThreadCancelsOneCallByItsContext) {
  Exchange first;
  Exchange second;
  EXPECT_EQ(overland_cancel(engine, &first), kNotFound);
  Json named = endless();
  named["planId"] = "second";
  auto cancelled = std::async(std::launch::async, [&] { return first.make(engine, "MakePath", endless()); });
  auto interrupted = std::async(std::launch::async, [&] { return second.make(engine, "MakePath", named); });
  while (overland_cancel(engine, &first) != 0) {
    std::this_thread::yield();
  }
  EXPECT_EQ(cancelled.get(), kCancelled);
  EXPECT_EQ(first.errors.size(), 1);
  while (!answer("Interrupt", {{"planId", "second"}}).contains("interrupted")) {
    std::this_thread::yield();
  }
  EXPECT_EQ(interrupted.get(), 0);
  EXPECT_EQ(second.replies.at(0)["outcome"], "OUTCOME_INTERRUPTED");
}

TEST_F(CInterface, ClosingCancelsACallThatIsUnderWay) {
  Exchange watch{.then = [&] {
    overland_close(std::exchange(engine, nullptr));
    return 0;
  }};
  EXPECT_EQ(watch.make(engine, "WatchPath", {{"request", endless()}}), kCancelled);
}

TEST_F(CInterface, ThreadsShareOneEngine) {
  std::vector<std::future<Json>> paths(4);
  for (auto& path : paths) {
    path = std::async(std::launch::async, [&] { return answer("MakePath", journey())["path"]; });
  }
  const Json expected = answer("MakePath", journey())["path"];
  ASSERT_FALSE(expected["points"].empty());
  for (auto& path : paths) {
    EXPECT_EQ(path.get(), expected);
  }
}

TEST(Library, APlannersEngineGivesItsRouteAndOutlivesIt) {
  auto planner = std::make_unique<api::Planner>(api::Planner::sample());
  const api::Route route =
      planner->plan(api::Request({46.983223, 9.024984}, {46.992175, 9.106528}).set_profile("truck"));
  const std::unique_ptr<overland_engine, void (*)(overland_engine*)> engine(planner->open_engine(),
                                                                            overland_close);
  planner.reset();
  Exchange exchange;
  ASSERT_EQ(exchange.make(engine.get(), "MakePath", journey()), 0);
  const Json& points = exchange.replies.at(0)["path"]["points"];
  ASSERT_EQ(points.size(), route.point_count());
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_EQ(points[i]["geocentric"]["x"].get<double>(), route.point(i).x_m);
  }
  EXPECT_EQ(overland_version(), api::version());
}

}  // namespace
}  // namespace overland
