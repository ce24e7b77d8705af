// Metrics and profiles that a user brings.
#include <gmock/gmock.h>

#include "tests/cli/sample_calls.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;

TEST(Plugins, NamedInTheConfigurationServeRequestsAndProfiles) {
  const Scratch folder;
  folder.write("payer.toml", "extends = 'foot'\nmetric = 'toll'\n");
  const Server server(
      {"--config", folder.write("server.toml", "metric_plugin = '" PLUGIN "'\nprofiles = 'payer.toml'\n")});
  const auto client = client_of(server);
  v1::MakePathRequest request = village_to_farm("payer");
  request.mutable_mobility()->set_cross_country_penalty(0);

  (*request.mutable_metric_parameters())["toll"] = -1;
  const Status failed = client->call<v1::MakePathResponse>("MakePath", request).error();
  EXPECT_EQ(failed.code(), Code::kInternal);
  EXPECT_THAT(failed.message(), HasSubstr("metric: gave a cost of -"));

  (*request.mutable_metric_parameters())["toll"] = 2;
  const v1::Path path = client->call<v1::MakePathResponse>("MakePath", request).value().path();
  EXPECT_NEAR(path.cost() / path.length_m(), 2, 0.01);
}

TEST(Plugins, AreCheckedByACommand) {
  const Ran good = run_overland({"check-metric", PLUGIN});
  EXPECT_EQ(good.status, 0);
  EXPECT_EQ(good.output, "toll: conforms\n");

  const Ran bad = run_overland({"check-metric", PLUGIN, "--parameter", "toll=0.5"});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.output, HasSubstr("lower bound"));
}

}  // namespace
}  // namespace overland::test
