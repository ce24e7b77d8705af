// What each call takes, refuses and gives.
#include <fmt/format.h>

#include <cmath>

#include "engine/wire/read_request.h"
#include "overland/v1/service.pb.h"
#include "tests/engine/served.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

Landscape hillside() {
  Landscape land({.height_m = [](PlanePoint p) { return p.y > 800 ? NAN : 500 + 0.1 * p.x; }});
  land.line("road.primary", {{-900, -500}, {900, -500}});
  land.area("water", {{300, 300}, {500, 300}, {500, 500}, {300, 500}});
  land.raster("soil", [](PlanePoint) { return 3.0; });
  return land;
}

class Calls : public ::testing::Test {
 protected:
  // A good request, with some JSON laid over it.
  v1::MakePathRequest with_json(const std::string& fields) const {
    v1::MakePathRequest changes;
    or_throw(decode("{" + fields + "}", Encoding::kJson, changes));
    v1::MakePathRequest request = served.request({-100, 0}, {100, 0});
    changes.has_start() ? request.clear_start() : void();
    request.MergeFrom(changes);
    return request;
  }

  std::string refusal_of(const v1::MakePathRequest& request) const {
    const auto reply = served.plan(request);
    EXPECT_TRUE(reply || reply.error().code() == Code::kInvalidArgument);
    return reply ? "accepted" : reply.error().message();
  }

  Landscape land = hillside();
  Served served{land};
};

TEST(Table, HoldsEveryRpcOfTheProto) {
  const auto* service =
      google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(std::string(kServiceName));
  ASSERT_NE(service, nullptr);
  EXPECT_EQ(methods().size(), service->method_count());
  for (const Method& method : methods()) {
    const auto* rpc = service->FindMethodByName(std::string(method.name));
    ASSERT_NE(rpc, nullptr) << method.name;
    EXPECT_EQ(rpc->input_type(), method.request_prototype->GetDescriptor());
    EXPECT_EQ(rpc->server_streaming(), method.streams);
  }
}

TEST_F(Calls, MalformedRequestsNameTheirField) {
  const std::string point = R"({"geodetic": {"latitudeDeg": 47, "longitudeDeg": 8}})";
  const std::string circle = R"("circle": {"center": )" + point + R"(, "radiusM": 5})";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"("start": {})", "start: missing"},
      {R"("start": {"geodetic": {"latitudeDeg": 47}})", "start.geodetic.longitude_deg: missing"},
      {R"("start": {"geodetic": {"latitudeDeg": "NaN", "longitudeDeg": 8}})",
       "start.geodetic.latitude_deg: got nan"},
      {R"("start": {"geodetic": {"latitudeDeg": -122, "longitudeDeg": 45}})",
       "start.geodetic.latitude_deg: got -122; give -90 to 90. Are"},
      {R"("start": {"geocentric": {"x": 1, "y": 2}})", "start.geocentric.z: missing"},
      {R"("start": {"geocentric": {"x": 47, "y": 8, "z": 0}})", "start.geocentric: this is over 100 km"},
      {R"("start": {"projected": {"x": 1, "y": 2}})", "start.projected.crs: missing"},
      {R"("start": {"projected": {"x": 1, "y": 2, "crs": "EPSG:0"}})", "start.projected.crs: "},
      {R"("start": {"mgrs": "nowhere"})", "start.mgrs: "},
      {R"("via": [)" + point + ", {}]", "via[1]: missing"},
      {R"("world": "mars")", "world: there is no \"mars\"; give one of default"},
      {R"("profile": "hovercraft")", "profile: "},
      {R"("metric": "scenic")", "metric: "},
      {R"("metricParameters": {"a": "Infinity"})", "metric_parameters.a: got inf"},
      {R"("moveType": 9)", "move_type: got 9"},
      {R"("goalRadiusM": -1)", "goal_radius_m: got -1"},
      {R"("startHeadingDeg": "NaN")", "start_heading_deg: got nan"},
      {R"("planId": ")" + std::string(300, 'x') + '"', "plan_id: got 300 bytes"},
      {R"("mobility": {"turningRadiusM": -3})", "mobility.turning_radius_m: got -3"},
      {R"("mobility": {"turningRadiusM": "NaN"})", "mobility.turning_radius_m: "},
      {R"("mobility": {"impassableTypes": {"types": ["lava"]}})", "mobility.impassable_types"},
      {R"("mobility": {"rasters": [{"raster": "soil", "valuesAre": 7}]})",
       "mobility.rasters[0].values_are: got 7"},
      {R"("search": {"nodeSpacingM": 0})", "search.node_spacing_m: got 0; give 0.25 to 1000"},
      {R"("search": {"areaWidthM": 0})", "search.area_width_m: got 0"},
      {R"("search": {"maxExpansions": 0})", "search.max_expansions: got 0"},
      {R"("path": {"pointSpacingM": 5, "controlPointsOnly": true})", "path.point_spacing_m: cannot be given"},
      {R"("path": {"pointSpacingM": 0.1}, "via": [{"geodetic": {"latitudeDeg": 48, "longitudeDeg": 8}}])",
       "path.point_spacing_m: 0.1 m over"},
      {R"("overlay": {"zones": [{"closed": true}]})", "overlay.zones[0]: no shape"},
      {R"("overlay": {"zones": [{)" + circle + R"(, "closed": false}]})", "overlay.zones[0]: no effect"},
      {R"("overlay": {"zones": [{)" + circle + R"(, "costFactor": 0.5}]})",
       "overlay.zones[0].cost_factor: got 0.5"},
      {R"("overlay": {"zones": [{"polygon": {}, "closed": true}]})",
       "overlay.zones[0].polygon.outer.points: got 0"},
      {R"("overlay": {"closedFeatureIds": ["way/404"]})", "overlay.closed_feature_ids[0]: "},
      {R"("overlay": {"addedRoads": [{"points": [)" + point + "]}]}", "overlay.added_roads[0].points: got 1"},
  };
  for (const auto& [fields, beginning] : cases) {
    EXPECT_THAT(refusal_of(with_json(fields)), StartsWith(beginning));
  }
  v1::MakePathRequest request = with_json("");
  request.clear_goal();
  EXPECT_THAT(refusal_of(request), StartsWith("goal: missing"));
}

TEST_F(Calls, LimitsAreNamed) {
  v1::MakePathRequest request = with_json("");
  for (std::size_t i = 0; i <= kMaxViaPoints; ++i) {
    request.add_via();
  }
  EXPECT_EQ(refusal_of(request), "via: got 1001, over the limit of 1000");
  request = with_json("");
  for (std::size_t i = 0; i <= kMaxZones; ++i) {
    request.mutable_overlay()->add_zones();
  }
  EXPECT_EQ(refusal_of(request), "overlay.zones: got 10001, over the limit of 10000");
}

TEST_F(Calls, ACrsCannotNameAFile) {
  const Scratch scratch;
  const auto file = scratch.write("crs.txt", "<utm> +proj=utm +zone=32 +datum=WGS84 <>\n").string();
  for (const std::string& crs : {file, "+init=" + file + ":utm", "+proj=utm +zone=32 +nadgrids=" + file}) {
    const auto start =
        fmt::format(R"("start": {{"projected": {{"x": 424000, "y": 5205000, "crs": "{}"}}}})", crs);
    EXPECT_THAT(refusal_of(with_json(start)), StartsWith("start.projected.crs: "));
  }
}

TEST_F(Calls, AHugeValueStillLeavesAShortMessageWithItsMend) {
  v1::MakePathRequest request = with_json("");
  for (int i = 0; i < 20'000; ++i) {
    request.mutable_world()->append("é");
  }
  const std::string message = refusal_of(request);
  EXPECT_LT(message.size(), 2100);
  EXPECT_THAT(message, AllOf(StartsWith("world: "), HasSubstr("é...é"), HasSubstr("give one of default")));
}

TEST(Json, FaultsNameTheirPlaceAndMend) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"mobility": {"turningRadius": 3}})",
       R"(mobility.turningRadius: no such key; did you mean "turningRadiusM"?)"},
      {R"({"plan_idd": "a"})", R"(plan_idd: no such key; did you mean "plan_id"?)"},
      {R"({"via": [{"geodetic": {"latitudeDeg": "north"}}]})",
       R"(via[0].geodetic.latitudeDeg: got "north"; give a number)"},
      {R"({"moveType": "ROADS_ONLY"})", "moveType: got \"ROADS_ONLY\"; give one of MOVE_TYPE_"},
      {R"({"start": {"mgrs": "a", "geodetic": {}}})", "start.mgrs: cannot be given with start.geodetic"},
      {R"({"profile": "foot")", "not valid JSON: column"},
      {"[{}]", "not a JSON object"},
      // Protobuf alone would take these, and read something other than was meant.
      {R"({"start": [{"mgrs": "a"}]})", "start: got a list"},
      {R"({"profile": ["foot", "truck"]})", "profile: got a list"},
  };
  for (const auto& [json, beginning] : cases) {
    v1::MakePathRequest request;
    EXPECT_THAT(error_of(decode(json, Encoding::kJson, request)), StartsWith(beginning));
  }
}

TEST_F(Calls, EveryFormOfPositionMeansTheSamePlace) {
  // 47 N, 8 E.
  for (const char* start : {R"({"geocentric": {"x": 4315615.4, "y": 606520.2, "z": 4642130.5}})",
                            R"({"projected": {"x": 423974.7, "y": 5205649.3, "crs": "EPSG:32632"}})",
                            R"({"mgrs": "32T MT 23974 05649"})"}) {
    const auto response = served.plan(with_json(std::string(R"("start": )") + start)).value();
    ASSERT_EQ(response.outcome(), v1::OUTCOME_FOUND) << start;
    EXPECT_NEAR(response.path().length_m(), 100, 1) << start;
  }
}

TEST_F(Calls, EveryFieldOfARequestReachesThePlanner) {
  const PlanRequest plan = read_plan_request(with_json(R"(
      "metric": "pandolf", "metricParameters": {"load_kg": 20}, "moveType": "MOVE_TYPE_CROSS_COUNTRY",
      "startHeadingDeg": 10, "goalHeadingDeg": 20, "goalRadiusM": 30,
      "search": {"nodeSpacingM": 1, "segmentNodeSpacingM": 2, "areaWidthM": 3, "areaExtraLengthM": 4,
                 "gridBearingDeg": 5, "snapRadiusM": 6, "maxExpansions": 7, "partialIfExhausted": true},
      "path": {"pointSpacingM": 8, "heightOffsetM": 9})"),
                                             *served.engine.worlds().find(""));
  const SearchOptions& search = plan.search;
  EXPECT_THAT((std::vector<std::optional<double>>{
                  search.node_spacing_m, search.segment_node_spacing_m, search.area_width_m,
                  search.area_extra_length_m, search.grid_bearing_deg, search.snap_radius_m,
                  search.max_expansions, plan.path.point_spacing_m, plan.path.height_offset_m,
                  plan.start_heading_deg, plan.goal_heading_deg, plan.goal_radius_m}),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 30));
  EXPECT_TRUE(search.partial_if_exhausted && !search.partial_if_unreachable);
  EXPECT_EQ(plan.mover.metric, "pandolf");
  EXPECT_EQ(plan.mover.metric_parameters.at("load_kg"), 20);
  EXPECT_EQ(plan.mover.move_type, MoveType::kCrossCountry);
}

TEST_F(Calls, AProfileFromGetWorldTurnsAnotherIntoIt) {
  const auto world = served.client->call<v1::GetWorldResponse>("GetWorld", v1::GetWorldRequest()).value();
  const auto truck = std::ranges::find(world.profiles(), "truck", &v1::Profile::name);
  ASSERT_NE(truck, world.profiles().end());
  v1::MakePathRequest request = with_json(R"("profile": "car")");
  *request.mutable_mobility() = truck->mobility();

  const Worlds::Pinned pinned = served.engine.worlds().find("");
  const Mobility made = read_plan_request(request, *pinned).mover.mobility;
  const Mobility& wanted = pinned->profiles.find("truck")->mobility;
  for (const NumberField& field : number_fields()) {
    EXPECT_TRUE(field.value == nullptr || made.*field.value == wanted.*field.value) << field.name;
  }
  EXPECT_EQ(made.forbidden_types, wanted.forbidden_types);
  EXPECT_EQ(made.speed_by_type_kmh.find("road.primary"), wanted.speed_by_type_kmh.find("road.primary"));
}

TEST_F(Calls, AReplyCarriesTheWholeTrajectory) {
  v1::MakePathRequest request = served.request({-100, 0}, {100, 0}, "offroad");
  *request.add_via() = served.position({0, 0});
  const v1::MakePathResponse response = served.plan(request).value();
  const v1::Path& path = response.path();
  EXPECT_EQ(response.world_version(), served.engine.worlds().find("")->world->version());
  EXPECT_GT(response.statistics().planning_time_ms(), 0);
  EXPECT_EQ(response.via_offsets_m_size(), 1);
  ASSERT_EQ(path.legs_size(), 2);
  EXPECT_NEAR(path.ascent_m(), 20, 0.1);
  EXPECT_EQ(path.length_by_way(0).way(), v1::WAY_OFF_ROAD);
  const v1::PathPoint& middle = path.points(static_cast<int>(path.legs(0).last_point()));
  EXPECT_NEAR(middle.geodetic().height_m(), 500, 0.1);
  EXPECT_NEAR(middle.heading_deg(), 90, 0.1);
  EXPECT_NEAR(middle.pitch_deg(), 5.71, 0.1);
  EXPECT_GT(middle.speed_mps(), 0);
}

TEST_F(Calls, SwappedCoordinatesAreNoticed) {
  const auto response =
      served.plan(with_json(R"("start": {"geodetic": {"latitudeDeg": 8, "longitudeDeg": 47}})"));
  EXPECT_THAT(response ? response->detail() : response.error().message(), HasSubstr("swapped"));
}

TEST_F(Calls, SampleTerrainGivesHeightSlopeAndCover) {
  v1::SampleTerrainRequest request;
  for (const PlanePoint point : {PlanePoint{100, 0}, {400, 400}, {0, 900}, {0, 5000}}) {
    *request.add_positions() = served.position(point);
  }
  const auto samples =
      served.client->call<v1::SampleTerrainResponse>("SampleTerrain", request).value().samples();
  ASSERT_EQ(samples.size(), 4);
  EXPECT_NEAR(samples[0].geodetic().height_m(), 510, 0.01);
  EXPECT_NEAR(samples[0].slope_percent(), 10, 0.1);
  EXPECT_NEAR(samples[0].aspect_deg(), 270, 0.5);
  EXPECT_EQ(samples[0].rasters().at("soil"), 3);
  EXPECT_THAT(samples[0].types(), IsEmpty());
  EXPECT_THAT(samples[1].types(), ElementsAre("water"));
  EXPECT_TRUE(samples[2].on_terrain() && !samples[2].geodetic().has_height_m() &&
              !samples[2].has_slope_percent());
  EXPECT_TRUE(!samples[3].on_terrain() && !samples[3].has_geocentric());
}

TEST_F(Calls, GetWorldSaysWhatWasLoaded) {
  v1::GetWorldRequest request;
  request.set_survey(true);
  const auto world = served.client->call<v1::GetWorldResponse>("GetWorld", request).value();
  EXPECT_NEAR(world.elevation(0).cell_width_m(), 10, 0.1);
  EXPECT_NEAR(world.roads().length_m(), 1800, 1);
  EXPECT_EQ(world.survey().void_cells() * 10, world.survey().cells());
  EXPECT_THAT(world.rasters(), ElementsAre("soil"));
  EXPECT_THAT(world.metrics(), Contains("langmuir"));
}

}  // namespace
}  // namespace overland::test
