// A real server, driven over gRPC and by signals.
#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>

#include <csignal>
#include <future>
#include <list>
#include <set>

#include "overland/v1/service.grpc.pb.h"
#include "tests/cli/sample_calls.h"
#include "tests/support/grid.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Planned = Reply<v1::MakePathResponse>;

Planned plan(Client& client, const v1::MakePathRequest& request, std::stop_token stop = {}) {
  return client.call<v1::MakePathResponse>("MakePath", request, stop);
}

std::future<Planned> begin_plan(Client& client, const v1::MakePathRequest& request,
                                std::stop_token stop = {}) {
  return std::async(std::launch::async, [&client, request, stop] { return plan(client, request, stop); });
}

bool interrupt(Client& client, const std::string& plan_id) {
  v1::InterruptRequest request;
  request.set_plan_id(plan_id);
  return client.call<v1::InterruptResponse>("Interrupt", request).value().interrupted();
}

TEST(Serve, AGeneratedStubPlansOnTheSamplesGeoTiff) {
  const Scratch folder;
  ASSERT_EQ(run_overland({"sample", folder.path()}).status, 0);
  Server server({"--dem", folder.path() / "dem.tif", "--features", folder.path() / "features.gpkg"});
  const auto stub = v1::PathPlannerService::NewStub(
      grpc::CreateChannel(server.address(), grpc::InsecureChannelCredentials()));

  v1::MakePathRequest request = village_to_farm();
  request.set_plan_id("convoy\n1");
  v1::MakePathResponse response;
  grpc::ClientContext good;
  ASSERT_TRUE(stub->MakePath(&good, request, &response).ok());
  ASSERT_EQ(response.outcome(), v1::OUTCOME_FOUND);
  EXPECT_TRUE(std::ranges::count(response.path().points(), v1::WAY_BRIDGE, &v1::PathPoint::way) > 0);
  server.await_log(R"("plan_id":"convoy\u000a1")");
  EXPECT_THAT(server.errors(), HasSubstr(R"("method":"MakePath","code":"OK","outcome":"OUTCOME_FOUND")"));

  request.clear_goal();
  grpc::ClientContext bad;
  const grpc::Status status = stub->MakePath(&bad, request, &response);
  EXPECT_EQ(status.error_code(), grpc::StatusCode::INVALID_ARGUMENT);
  EXPECT_THAT(status.error_message(), HasSubstr("goal"));
}

TEST(Serve, AnInterruptACancelAndADeadlineEachFreeTheWorker) {
  Server server({"--threads", "1"});
  const auto client = client_of(server);

  auto interrupted = begin_plan(*client, very_long_plan("a"));
  await_metric(server, "overland_jobs_running 1");
  EXPECT_TRUE(interrupt(*client, "a"));
  EXPECT_EQ(interrupted.get().value().outcome(), v1::OUTCOME_INTERRUPTED);
  await_metric(server, "overland_jobs_running 0");

  std::stop_source stop;
  auto cancelled = begin_plan(*client, very_long_plan(), stop.get_token());
  await_metric(server, "overland_jobs_running 1");
  stop.request_stop();
  EXPECT_EQ(cancelled.get().error().code(), Code::kCancelled);
  server.await_log(R"("code":"CANCELLED")");

  const auto impatient = client_of(server, {.timeout = std::chrono::milliseconds(300)});
  EXPECT_EQ(plan(*impatient, very_long_plan()).error().code(), Code::kDeadlineExceeded);
  await_metric(server, "overland_calls_live 0");
  await_metric(server, "overland_jobs_running 0");
}

TEST(Serve, AStreamDeliversEveryItemOrEndsWithItsReader) {
  const Server server;
  const auto client = client_of(server);
  v1::MakePathsRequest batch;
  for (int i = 0; i < 2000; ++i) {
    batch.add_requests();
  }
  std::set<std::uint32_t> answered;
  const auto note = [&](v1::MakePathsResponse& item) { answered.insert(item.index()); };
  EXPECT_TRUE(client->stream<v1::MakePathsResponse>("MakePaths", batch, note).ok());
  EXPECT_EQ(answered.size(), 2000);

  *batch.mutable_requests(1) = very_long_plan();
  std::stop_source stop;
  const auto leave = [&](v1::MakePathsResponse&) { stop.request_stop(); };
  EXPECT_EQ(client->stream<v1::MakePathsResponse>("MakePaths", batch, leave, stop.get_token()).code(),
            Code::kCancelled);
  await_metric(server, "overland_calls_live 0");
}

TEST(Serve, ShortPlansAndHealthChecksPassLongPlans) {
  const Server server({"--threads", "1"});
  const auto client = client_of(server);
  std::list<std::future<Planned>> long_plans;
  for (int i = 0; i < 5; ++i) {
    long_plans.push_back(begin_plan(*client, very_long_plan("long")));
  }
  await_metric(server, "overland_calls_live 5");

  v1::MakePathRequest step = village_to_farm("foot");
  *step.mutable_goal() = step.start();
  step.mutable_goal()->mutable_geodetic()->set_latitude_deg(step.start().geodetic().latitude_deg() + 0.001);
  EXPECT_EQ(plan(*client, step).value().outcome(), v1::OUTCOME_FOUND);
  EXPECT_EQ(run_overland({"health", "--server", server.address()}).status, 0);

  EXPECT_TRUE(interrupt(*client, "long"));
  for (auto& long_plan : long_plans) {
    EXPECT_EQ(long_plan.get().value().outcome(), v1::OUTCOME_INTERRUPTED);
  }
}

TEST(Serve, TheRetryPolicyOutlastsAFullQueue) {
  Server server({"--threads", "1", "--queue", "0"});
  const auto client = client_of(server);
  auto hog = begin_plan(*client, very_long_plan("hog"));
  await_metric(server, "overland_calls_live 1");
  EXPECT_EQ(plan(*client, village_to_farm()).error().code(), Code::kResourceExhausted);

  const auto persistent = client_of(server, {.retries = true});
  auto retried = begin_plan(*persistent, village_to_farm());
  server.await_log("RESOURCE_EXHAUSTED", 2);
  EXPECT_TRUE(interrupt(*client, "hog"));
  EXPECT_EQ(retried.get().value().outcome(), v1::OUTCOME_FOUND);
}

TEST(Serve, APlanThatOutgrowsItsShareOfMemoryFailsAlone) {
  // What the program itself takes depends on the build, so ask it for the least budget it would start with.
  const Arguments flags = {"--threads", "1", "--elevation-cache-mb", "16", "--memory-mb"};
  const std::string advice =
      run_overland(Arguments{"serve", "--listen", "0"} + flags + Arguments{"1"}).errors;
  const int least_mb = std::stoi(advice.substr(advice.find(flags.back()) + flags.back().size()));
  const Server server(flags + Arguments{std::to_string(least_mb + 16)});
  const auto client = client_of(server);
  EXPECT_EQ(plan(*client, very_long_plan()).error().code(), Code::kResourceExhausted);
  EXPECT_EQ(plan(*client, village_to_farm()).value().outcome(), v1::OUTCOME_FOUND);
}

TEST(Serve, SigtermLetsLiveCallsEndAndRefusesNewOnes) {
  Server server({"--drain-seconds", "100"});
  const auto client = client_of(server);
  auto live = begin_plan(*client, very_long_plan("live"));
  await_metric(server, "overland_calls_live 1");
  server.signal(SIGTERM);
  while (curl({server.url() + "/healthz"}) != "draining\n503") {
  }
  EXPECT_EQ(plan(*client, village_to_farm()).error().code(), Code::kUnavailable);
  EXPECT_EQ(run_overland({"health", "--server", server.address()}).status, 1);
  EXPECT_TRUE(interrupt(*client, "live"));
  EXPECT_EQ(live.get().value().outcome(), v1::OUTCOME_INTERRUPTED);
  EXPECT_EQ(server.wait(), 0);
}

TEST(Serve, SigtermEndsCallsThatOutlastTheDrain) {
  Server server({"--drain-seconds", "0.01"});
  const auto client = client_of(server);
  auto live = begin_plan(*client, very_long_plan());
  await_metric(server, "overland_calls_live 1");
  server.signal(SIGTERM);
  EXPECT_EQ(live.get().error().code(), Code::kUnavailable);
  EXPECT_EQ(server.wait(), 0);
}

TEST(Serve, ATakenPortFailsLoudly) {
  const Server server;
  const std::string by_name = "localhost" + server.address().substr(server.address().find(':'));
  const std::string http = server.url().substr(std::string("http://").size());
  for (const Arguments& flags : {Arguments{"--listen", server.address()}, Arguments{"--listen", by_name},
                                 Arguments{"--listen", "0", "--http", http}}) {
    const Ran second = run_overland(Arguments{"serve"} + flags);
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.errors, HasSubstr("cannot listen on " + flags.back()));
  }
}

class TwoWorlds : public ::testing::Test {
 protected:
  std::filesystem::path write_world(const std::string& name, double height_m) const {
    const Ground ground{.width_m = 400, .length_m = 400};
    const std::string dem = name + std::to_string(static_cast<int>(height_m)) + ".tif";
    Grid(ground, [height_m](PlanePoint) { return height_m; }).write_geotiff(folder.path() / dem);
    return folder.write(name + ".toml",
                        "[[elevation]]\npath = '" + dem + "'\nvertical_datum = 'ellipsoid'\n");
  }

  double height_in(const std::string& world) const {
    v1::SampleTerrainRequest request;
    request.set_world(world);
    *request.add_positions() = position_of(Ground().centre);
    return client->call<v1::SampleTerrainResponse>("SampleTerrain", request)
        .value()
        .samples(0)
        .geodetic()
        .height_m();
  }

  Scratch folder;
  Server server{{"--world", write_world("low", 100), "--world", write_world("high", 900)}};
  std::unique_ptr<Client> client = client_of(server);
};

TEST_F(TwoWorlds, AreChosenByName) {
  EXPECT_EQ(height_in(""), 100);
  EXPECT_EQ(height_in("high"), 900);
  EXPECT_THAT(client->call<v1::GetWorldResponse>("GetWorld", v1::GetWorldRequest()).value().worlds(),
              ElementsAre("low", "high"));
}

TEST_F(TwoWorlds, SighupReloadsOneWhileABrokenOneStaysAsItWas) {
  folder.write("low.toml", "elevaton = 1");
  write_world("high", 950);
  server.signal(SIGHUP);
  server.await_log(R"("event":"reloaded")");
  EXPECT_EQ(height_in("low"), 100);
  EXPECT_EQ(height_in("high"), 950);
  EXPECT_THAT(server.errors(), AllOf(HasSubstr("reload_failed"), HasSubstr("low.toml:1")));
  await_metric(server, R"(overland_reloads_total{result="failed"} 1)");
}

TEST(Serve, AnEmptyVariableDoesNotSwitchOffASafeguard) {
  for (const std::string variable : {"OVERLAND_TOKENS", "OVERLAND_TLS_CLIENT_CA", "OVERLAND_WORLD"}) {
    EXPECT_THAT([&] { Server({}, {variable + "="}); },
                testing::ThrowsMessage<std::exception>(HasSubstr(variable + ": got nothing")));
  }
}

TEST(Serve, FlagsBeatTheEnvironmentWhichBeatsTheFile) {
  const Scratch folder;
  folder.write("my tökens", "blue 0123456789abcdef");
  const auto config = folder.write("server.toml", "\xEF\xBB\xBFthreads = 3\r\n\r\ntokens = 'my tökens'\r\n");
  const Server from_file({"--config", config});
  EXPECT_THAT(from_file.errors(), HasSubstr(R"("threads":3)"));
  EXPECT_EQ(plan(*client_of(from_file), village_to_farm()).error().code(), Code::kUnauthenticated);

  const Arguments environment = {"OVERLAND_CONFIG=" + config.string(), "OVERLAND_THREADS=4"};
  EXPECT_THAT(Server({}, environment).errors(), HasSubstr(R"("threads":4)"));
  EXPECT_THAT(Server({"--threads", "5"}, environment).errors(), HasSubstr(R"("threads":5)"));
}

}  // namespace
}  // namespace overland::test
