// The commands, as they are typed.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/sample_calls.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

const Arguments kRoute = {"route", "--from", "village", "--to", "farm", "--profile", "truck"};

std::string path_in(const std::string& json) {
  v1::MakePathResponse response;
  or_throw(decode(json, Encoding::kJson, response));
  EXPECT_EQ(response.outcome(), v1::OUTCOME_FOUND);
  return response.path().SerializeAsString();
}

TEST(Route, IsTheSameInProcessAndThroughAServer) {
  const Server server;
  const Ran here = run_overland(kRoute + Arguments{"--json"});
  const Ran there = run_overland(kRoute + Arguments{"--json", "--server", server.address()});
  EXPECT_EQ(here.status, 0);
  EXPECT_TRUE(path_in(here.output) == path_in(there.output));
}

TEST(Route, NoRouteExitsWithOneAndLeavesTheOldFile) {
  const Scratch folder;
  const auto file = folder.write("route.geojson", "old");
  const Geodetic farm = sample_places()[1].position;
  const std::string beyond = fmt::format("{},{}", farm.latitude_deg + 0.5, farm.longitude_deg);
  EXPECT_EQ(run_overland({"route", "--from", "village", "--to", beyond, "-o", file}).status, 1);
  EXPECT_EQ(content_of(file), "old");

  EXPECT_EQ(run_overland(kRoute + Arguments{"-o", file}).status, 0);
  EXPECT_THAT(content_of(file), HasSubstr("LineString"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Route, SaysWhenCoordinatesLookSwapped) {
  const Geodetic farm = sample_places()[1].position;
  const Ran ran = run_overland(
      {"route", "--from", "village", "--to", fmt::format("{},{}", farm.longitude_deg, farm.latitude_deg)});
  EXPECT_NE(ran.status, 0);
  EXPECT_THAT(ran.output + ran.errors, HasSubstr("swapped"));
}

TEST(Requests, EachLineIsAnsweredInOrderWhateverIsWrongWithOthers) {
  const std::string good = encode(village_to_farm(), Encoding::kJson);
  const std::string input =
      "\xEF\xBB\xBF" + good + "\r\n\r\n{\"profil\": \"foot\"}\r\nnonsense\r\n  \r\n{}\r\n" + good;
  const Ran ran = run_overland({"route", "--requests", "-", "--threads", "3"}, input);
  EXPECT_EQ(ran.status, 0);
  const auto found = HasSubstr("OUTCOME_FOUND");
  const std::string misspelt =
      R"json({"error":{"code":3,"message":"profil: no such key; did you mean \"profile\"? (line 3)"}})json";
  EXPECT_THAT(lines_of(ran.output),
              ElementsAre(found, misspelt, HasSubstr("not a JSON object"),
                          AllOf(HasSubstr("start: missing"), HasSubstr("line 6")), found));
}

TEST(Requests, MayBeUtf16WithOldMacLineEnds) {
  const std::string good = encode(village_to_farm(), Encoding::kJson);
  std::string wide = "\xFF\xFE";
  for (const char c : good + '\r' + good + '\r') {
    wide += {c, '\0'};
  }
  const Scratch folder;
  const Ran ran = run_overland({"route", "--requests", folder.write("mes requêtes.jsonl", wide)});
  EXPECT_THAT(lines_of(ran.output), ElementsAre(HasSubstr("OUTCOME_FOUND"), HasSubstr("OUTCOME_FOUND")));
}

TEST(Requests, AServerThatRefusesAllEndsTheRun) {
  const Scratch folder;
  const Server server({"--tokens", folder.write("tokens", "blue 0123456789abcdef")});
  const Ran ran = run_overland({"route", "--server", server.address(), "--requests", "-"}, "{}\n{}\n");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.output, IsEmpty());
  EXPECT_THAT(ran.errors, HasSubstr("needs a token"));
}

TEST(Inspect, TellsWhatWasUnderstood) {
  const Ran ran = run_overland({"inspect"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.output, AllOf(StartsWith("World \"sample\""), HasSubstr("vertical datum"),
                                HasSubstr("voids: "), HasSubstr("landcover.forest"),
                                HasSubstr("bridges: 2, tunnels: 1"), HasSubstr("tracked")));
}

TEST(Usage, MistakesExitWithTwoAndNameTheMend) {
  const Scratch folder;
  const std::vector<std::pair<Arguments, std::string>> cases = {
      {{}, "serve"},
      {{"route", "--from", "village"}, "--to"},
      {{"route", "--from", "here", "--to", "farm"}, "--from: "},
      {{"route", "--profil", "foot"}, "did you mean --profile?"},
      {{"route", "--from", "42.5N", "1.5E"}, "put quotes round"},
      {{"route", "--requests", folder.path() / "absent"}, "absent: cannot read it"},
      {kRoute + Arguments{"--requests", "-"}, "leave out --from"},
      {kRoute + Arguments{"-o", folder.path() / "absent" / "a.geojson"}, "cannot write it"},
      {{"inspect", "--server", "127.0.0.1:1", "--dem", "a.tif"}, "leave out --world, --dem"},
      {{"inspect", "--roads", "roads.shp"}, "give --dem too"},
      {{"inspect", "--dem", folder.path() / "absent.tif"}, "absent.tif"},
      {{"serve", "--threads", "0"}, "--threads: got 0; give 1 to"},
      {{"serve", "--listen", "everywhere"}, "--listen: "},
      {{"serve", "--listen", "0", "--memory-mb", "10"}, "give --memory-mb"},
      {{"serve", "--config", folder.write("a.toml", "\nthreds = 2")}, "a.toml:2: "},
      {{"serve", "--config", folder.write("b.toml", "threads = 1.5")}, "b.toml:1: threads: got 1.5"},
      {{"check-metric", folder.write("libnot.so", "text")}, "libnot.so"},
  };
  for (const auto& [arguments, message] : cases) {
    const Ran ran = run_overland(arguments);
    EXPECT_EQ(ran.status, 2) << message;
    EXPECT_THAT(ran.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace overland::test
