#include "planner/profiles/profiles.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/text.h"
#include "tests/support/landscape.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pair;
using ::testing::StartsWith;

class Profiles : public ::testing::Test {
 protected:
  Profiles() {
    land.area("minefield.marked", circle({0, 0}, 50));
    land.raster("soil", [](PlanePoint) { return 1.0; }).raster("snow_depth", [](PlanePoint) { return 0.0; });
  }

  Expected<Mover> mover(const MoverChoice& choice) { return ProfileSet().make_mover(choice, land.world()); }
  Mobility truck(const MobilityOverrides& overrides) {
    return value_of(mover({.profile = "truck", .mobility = overrides})).mobility;
  }
  std::string refusal(const MobilityOverrides& overrides) { return error_of(mover({.mobility = overrides})); }

  Expected<ProfileSet> load() {
    return ProfileSet::load({&folder.path(), 1}, land.world(), MetricRegistry());
  }
  std::string refusal_of_file(const std::string& text) {
    folder.write("mine.toml", text);
    return error_of(load());
  }

  Landscape land{{.width_m = 200, .length_m = 200}};
  Scratch folder;
};

TEST_F(Profiles, TheBuiltInOnesAreTheFilesThatShip) {
  const std::filesystem::path shipped = SOURCE_FOLDER "/profiles";
  const ProfileSet built_in;
  const ProfileSet read = value_of(ProfileSet::load({&shipped, 1}, land.world(), MetricRegistry()));
  std::vector<std::string> names;
  for (const Profile& profile : read.all()) {
    names.push_back(profile.name);
    EXPECT_EQ(profile.mobility, built_in.find(profile.name)->mobility) << profile.name;
  }
  EXPECT_THAT(names, ElementsAre("amphibious", "car", "foot", "offroad", "tracked", "truck"));
  EXPECT_EQ(value_of(mover({})).mobility, built_in.find("offroad")->mobility);
}

TEST_F(Profiles, AnOverrideChangesOnlyWhatItNames) {
  Mobility expected = truck({});
  EXPECT_EQ(expected.turning_radius_m, 11);
  EXPECT_EQ(expected.clearance_m, 1.2);
  expected.turning_radius_m = 0;
  EXPECT_EQ(truck({.turning_radius_m = 0}), expected);
}

TEST_F(Profiles, TheNarrowerFieldWins) {
  const Mobility graded = truck({.max_grade_percent = 12, .max_grade_up_percent = 8});
  EXPECT_EQ(graded.max_grade_up_percent, 8);
  EXPECT_EQ(graded.max_grade_down_percent, 12);
  EXPECT_EQ(truck({.width_m = 5}).clearance_m, 2.5);
  EXPECT_EQ(truck({.clearance_m = 0, .width_m = 5}).clearance_m, 0);

  const Table speeds = truck({.speed_by_type_kmh = {{"road", 30}, {"road.track", 5}}}).speed_by_type_kmh;
  EXPECT_EQ(speeds.find("road.primary"), 30);
  EXPECT_EQ(speeds.find("road.track"), 5);
  EXPECT_EQ(speeds.find("ground"), 15);
}

TEST_F(Profiles, AProfilesParametersGoOnlyToItsOwnMetric) {
  EXPECT_THAT(value_of(mover({"tracked", "", {{"road_resistance", 0.1}}})).metric_parameters,
              ElementsAre(Pair("max_descent_rate_mps", 1.5), Pair("road_resistance", 0.1)));
  EXPECT_THAT(value_of(mover({"tracked", "distance"})).metric_parameters, IsEmpty());
}

TEST_F(Profiles, EveryNumberIsRefusedOutsideItsRangeByName) {
  for (const NumberField& field : number_fields()) {
    for (const double value : {field.min - 1, field.max + 1, static_cast<double>(NAN), HUGE_VAL}) {
      MobilityOverrides overrides;
      overrides.*field.given = value;
      EXPECT_THAT(refusal(overrides), StartsWith("mobility." + std::string(field.name) + ": got "));
    }
  }
  EXPECT_EQ(refusal({.turning_radius_m = -3}),
            "mobility.turning_radius_m: got -3; give 0 to 1000 (0 pivots)");
  EXPECT_THAT(refusal({.power_kw = 1e-300}), HasSubstr("at least 0.001"));
  EXPECT_THAT(refusal({.speed_by_type_kmh = {{"road", 0}}}),
              StartsWith("mobility.speed_by_type_kmh: got 0 for \"road\""));
  EXPECT_THAT(error_of(mover({"lorry"})), AllOf(StartsWith("profile: "), HasSubstr("truck")));
}

TEST_F(Profiles, TypesAreStandardOrTheWorlds) {
  EXPECT_EQ(refusal({.impassable_types = Types{"river.stream", "building", "minefield", "minefield.marked"}}),
            "accepted");
  EXPECT_EQ(refusal({.impassable_types = Types{"rivers"}}),
            R"(mobility.impassable_types: unknown type "rivers"; the nearest valid one is "river")");
  EXPECT_THAT(refusal({.preferred_types = Types{"road.primry"}}), HasSubstr(R"(is "road.primary")"));
  EXPECT_THAT(refusal({.impassable_types = Types{"forest"}}), HasSubstr(R"(is "landcover.forest")"));
  EXPECT_THAT(refusal({.time_factor_by_type = {{"minefeld", 2}}}), HasSubstr(R"(is "minefield")"));
  EXPECT_THAT(refusal({.forbidden_types = Types{""}}), HasSubstr("unknown type"));
  EXPECT_THAT(refusal({.impassable_types = Types{"ground"}}), HasSubstr("unknown type"));
  EXPECT_THAT(refusal({.impassable_types = Types(300, "water")}), HasSubstr("at most 256"));
  EXPECT_LT(refusal({.impassable_types = Types{std::string(100'000, 'x')}}).size(), 200);
}

TEST_F(Profiles, RasterRulesAreChecked) {
  EXPECT_THAT(refusal({.rasters = {{"sand"}}}),
              AllOf(StartsWith("mobility.rasters[0].raster: "), HasSubstr("soil")));
  EXPECT_THAT(refusal({.rasters = {{"soil", {{}, {.min = 3, .max = 2}}}}}),
              StartsWith("mobility.rasters[0].ranges[1].max: "));
  EXPECT_THAT(refusal({.rasters = {{"soil", {{.cost_factor = 0.5}}}}}), HasSubstr("cost_factor: got 0.5"));
  EXPECT_THAT(refusal({.rasters = {{"soil"}, {"soil"}}}), HasSubstr("two rules"));
}

TEST_F(Profiles, AWorldAddsToThemAndExtendsThemInAnyOrder) {
  folder.write("a_tanker.toml", "extends = 'truck'\nmass_t = 30\n[speed_by_type_kmh]\nroad.track = 7\n");
  folder.write("truck.toml", "extends = 'truck'\nturning_radius_m = 14\n");
  folder.write("robot.TOML", "metric = 'distance'\nimpassable_types = 'minefield'\n");
  folder.write("._robot.toml", "\x01\x02");
  folder.write("notes.txt", "not a profile");
  const ProfileSet set = value_of(load());
  EXPECT_EQ(set.find("a_tanker")->mobility,
            truck({.turning_radius_m = 14, .mass_t = 30, .speed_by_type_kmh = {{"road.track", 7}}}));
  EXPECT_EQ(set.find("a_tanker")->metric, "vehicle");
  EXPECT_THAT(set.find("robot")->mobility.impassable_types, ElementsAre("minefield"));
  EXPECT_EQ(set.all().size(), 8);
}

TEST_F(Profiles, AMistakeInAFileIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"turning_radius = 3",
       "mine.toml:2: turning_radius: unknown key; the nearest valid one is \"turning_radius_m\""},
      {"mass_t = -1", "mine.toml:2: mass_t: got -1"},
      {"mass_t = '12 t'", "mine.toml:2: mass_t: give a number"},
      {"mass_t = [1, 2]", "mine.toml:2: mass_t: give one number"},
      {"impassable_types = ['biulding']", "mine.toml:2: impassable_types: unknown type"},
      {"metric = 'vehicel'", "mine.toml:2: metric: there is no"},
      {"[metric_parameters]\nefficiency = 7", "mine.toml:2: metric_parameters: efficiency: got 7"},
      {"[[rasters]]\nraster = 'sand'", "mine.toml:2: rasters: [0].raster: the world has no raster"},
      {"[[rasters]]\nraster = 'soil'\nranges = [{value = 1, speed = 3}]",
       "mine.toml:4: rasters.ranges.speed: unknown key"},
      {"format_version = 2", "mine.toml:2: format_version: got 2"}};
  for (const auto& [line, message] : mistakes) {
    EXPECT_THAT(refusal_of_file("extends = 'truck'\n" + line), HasSubstr(message));
  }
  EXPECT_THAT(refusal_of_file(""), HasSubstr("mine.toml:1: metric: is missing"));
  EXPECT_THAT(refusal_of_file("extends = 'truk'"), HasSubstr("the nearest is \"truck\""));
  EXPECT_THAT(refusal_of_file("extends = 'mine'"), HasSubstr("no other profile \"mine\""));
  folder.write("yours.toml", "extends = 'mine'");
  EXPECT_THAT(refusal_of_file("extends = 'yours'"), HasSubstr("break the circle"));
}

TEST_F(Profiles, AMissingFileAnEmptyFolderAndARepeatedNameAreRefused) {
  const auto load_paths = [&](const std::vector<std::filesystem::path>& paths) {
    return error_of(ProfileSet::load(paths, land.world(), MetricRegistry()));
  };
  EXPECT_THAT(error_of(load()), HasSubstr("holds no profile"));
  EXPECT_THAT(load_paths({folder.path() / "gone.toml"}), HasSubstr("gone.toml"));
  const auto first = folder.write("a/jeep.toml", "extends = 'car'");
  EXPECT_EQ(load_paths({first, first.parent_path()}), "accepted");
  EXPECT_THAT(load_paths({first, folder.write("b/jeep.toml", "extends = 'car'")}), HasSubstr("rename one"));
}

TEST_F(Profiles, TheManualsExamplesLoadAndItsTablesNameEveryField) {
  const std::string manual = read_text_file(SOURCE_FOLDER "/docs/profiles.md");
  const std::string opening = "```toml\n# profiles/";
  for (std::size_t at = manual.find(opening); at != std::string::npos; at = manual.find(opening, at + 1)) {
    const std::size_t name = at + opening.size();
    const std::size_t body = manual.find('\n', name);
    folder.write(manual.substr(name, body - name), manual.substr(body, manual.find("```", body) - body));
  }
  const ProfileSet set = value_of(load());
  ASSERT_TRUE(set.find("tanker") != nullptr && set.find("winter_truck") != nullptr);
  EXPECT_EQ(set.find("tanker")->mobility.mass_t, 32);
  EXPECT_EQ(set.find("winter_truck")->mobility.rasters.size(), 2);
  for (const NumberField& field : number_fields()) {
    EXPECT_THAT(manual, HasSubstr('`' + std::string(field.name) + '`'));
  }
}

}  // namespace
}  // namespace overland::test
