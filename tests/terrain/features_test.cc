#include <fmt/format.h>

#include <cmath>
#include <map>
#include <random>

#include "terrain/gis/tags.h"
#include "terrain/sample/sample.h"
#include "tests/terrain/probes.h"

namespace overland::test {
namespace {

// The heights of the network's vertices, in order of x.
std::vector<float> heights_along(const World& world) {
  std::map<double, float> by_x;
  for (SegmentIndex i = 0; i < world.network().segments().size(); ++i) {
    const Segment& segment = world.network().segments()[i];
    by_x[local(world.network().vertices()[segment.from].position).x] = world.heights(i).from_m;
    by_x[local(world.network().vertices()[segment.to].position).x] = world.heights(i).to_m;
  }
  std::vector<float> heights;
  for (const auto& [x, height_m] : by_x) {
    heights.push_back(height_m);
  }
  return heights;
}

TEST(Tags, MessyQuantitiesParse) {
  EXPECT_FLOAT_EQ(parse_speed_mps("25 mph").value(), 11.176);
  EXPECT_FLOAT_EQ(parse_speed_mps("90;36").value(), 10);
  EXPECT_FLOAT_EQ(parse_speed_mps(" 36KM/H ").value(), 10);
  EXPECT_FLOAT_EQ(parse_length_m("3,5 m").value(), 3.5);
  EXPECT_FLOAT_EQ(parse_length_m("12'6\"").value(), 3.81);
  EXPECT_FLOAT_EQ(parse_weight_t("7,500 kg").value(), 7.5);
  for (const char* text : {"none", "", "-3", "0", "DE:urban", "3 4", "nan"}) {
    EXPECT_FALSE(parse_speed_mps(text)) << text;
  }
}

TEST(Features, NamesAndValuesMatchWhateverTheirCaseAndSpacing) {
  const auto world =
      Files().world_with({{"ROADS",
                           "LINESTRING(0 0,90 0)",
                           {{"Highway", " Living Street"}, {"ONEWAY", "-1"}, {"Bridge", "Viaduct"}}},
                          {"ROADS", "LINESTRING(0 50,90 50)", {{"Highway", "proposed"}}},
                          {"Land Cover", "POLYGON((0 0,9 0,9 9,0 0))", {{"Class", "Forest"}}},
                          {"wells", "POINT(0 0)"}});
  EXPECT_THAT(types_of(*world), ElementsAre("landcover.forest", "road.living_street"));
  const Feature& road = world->features().all()[world->features().with_id("ROADS/1").at(0)];
  EXPECT_EQ(road.oneway, Oneway::kBackward);
  EXPECT_EQ(road.level, Level::kBridge);
  EXPECT_THAT(world->report().left_out,
              Contains(testing::Field(&LeftOutReport::reason, HasSubstr("proposed"))));
  EXPECT_THAT(world->report().warnings, ElementsAre(HasSubstr("wells")));
}

// As in Geofabrik's shapefiles.
TEST(Features, FlagsMayBeOneLetterAndZeroIsNoQuantity) {
  const auto world = Files().world_with(
      {{"roads",
        "LINESTRING(0 0,90 0)",
        {{"fclass", "primary"}, {"bridge", "F"}, {"tunnel", "F"}, {"oneway", "B"}, {"maxspeed", "0"}}},
       {"roads",
        "LINESTRING(0 50,90 50)",
        {{"fclass", "primary"}, {"bridge", "T"}, {"tunnel", "F"}, {"oneway", "F"}}}});
  const auto roads = world->features().all();
  EXPECT_THAT(world->features().type_names(), Contains("road.primary"));
  EXPECT_EQ(roads[0].level, Level::kGround);
  EXPECT_EQ(roads[0].oneway, Oneway::kNo);
  EXPECT_FALSE(roads[0].max_speed_mps);
  EXPECT_EQ(roads[1].level, Level::kBridge);
  EXPECT_EQ(roads[1].oneway, Oneway::kForward);
  EXPECT_THAT(world->report().warnings, IsEmpty());
}

TEST(Features, AQuantityThatCannotBeReadIsAWarning) {
  const auto world = Files().world_with(
      {{"roads", "LINESTRING(0 0,90 0)", {{"maxweight", "3.5 tonnen"}, {"maxspeed", "none"}}},
       {"roads", "LINESTRING(0 50,90 50)", {{"maxweight", "about 7"}}}});
  EXPECT_THAT(world->report().warnings,
              ElementsAre(HasSubstr("maxweight that cannot be read, such as \"3.5 tonnen\", on 2 of")));
}

TEST(Features, AReservoirAmongLandUseIsWater) {
  const auto world =
      Files().world_with({{"landuse", "POLYGON((0 0,90 0,0 90,0 0))", {{"landuse", "reservoir"}}}});
  EXPECT_THAT(world->features().type_names(), ElementsAre("ground", "water"));
}

TEST(Features, ReadsEachFormat) {
  const Files files;
  const Path source = files.vectors(
      "a.gpkg", {{"roads", "MULTILINESTRING Z((0 0 1,100 0 2),(0 50 1,0 150 3))", {{"highway", "track"}}}});
  const Path shp = files.vector_copy(source, "roads.shp", {"-t_srs", "EPSG:2056"});
  const auto beside = [&](const char* ending) { return Path(shp).replace_extension(ending); };
  for (const Path& file : {shp, files.zip("a.zip", {shp, beside("shx"), beside("dbf"), beside("prj")}),
                           files.vector_copy(source, "a.geojson", {"-t_srs", "EPSG:4326"}),
                           files.vector_copy(source, "a.kml", {"-t_srs", "EPSG:4326"}),
                           files.vector_copy(source, "a.fgb", {})}) {
    const auto world = load(files.flat_with({file}));
    ASSERT_THAT(types_of(*world), ElementsAre("road.track")) << file;
    EXPECT_NEAR(length_of(*world, "road.track"), 200, 0.2) << file;
    EXPECT_LT(length(local(world->network().vertices()[0].position)), 0.1) << file;
  }
}

TEST(Features, CurvesBecomeLinesAndBadPolygonsAreRepaired) {
  const auto world = Files().world_with(
      {{"roads", "CIRCULARSTRING(-100 0,0 100,100 0)"},
       {"water", "POLYGON((0 0,100 100,100 0,0 100,0 0))"},
       {"water", "MULTIPOLYGON(((200 0,260 0,260 60,200 60,200 0)),((230 30,290 30,290 90,230 90,230 30)))"},
       {"water", "POLYGON((0 0,0 0,0 0,0 0))"}});
  EXPECT_NEAR(length_of(*world, "road"), 314.3, 0.2);
  EXPECT_TRUE(is_in_area(*world, 10, 51));
  EXPECT_TRUE(is_in_area(*world, 90, 51));
  EXPECT_FALSE(is_in_area(*world, 50, 10));
  EXPECT_TRUE(is_in_area(*world, 245, 45));
  EXPECT_EQ(world->report().left_out.at(0).count, 1);
}

TEST(Features, ALargePolygonIsCutWithNoWallOutsideIt) {
  const auto radius_m = [](double angle) { return 300 + 150 * std::sin(17 * angle); };
  std::string ring;
  for (int i = 0; i <= 3000; ++i) {
    const double angle = (i % 3000) * 0.12 * kRadiansPerDegree;
    ring += fmt::format("{}{} {}", i == 0 ? "" : ",", radius_m(angle) * std::cos(angle),
                        radius_m(angle) * std::sin(angle));
  }
  const auto world =
      Files().world_with({{"water", "POLYGON((" + ring + "),(-50 -50,50 -50,50 50,-50 50,-50 -50))"}});
  const auto depth_m = [&](PlanePoint p) {
    return std::min(radius_m(std::atan2(p.y, p.x)) - length(p), std::max(std::abs(p.x), std::abs(p.y)) - 50);
  };
  for (const Piece& piece : pieces_at(*world, 0, 0, 500)) {
    EXPECT_LE(piece.vertices.size(), 48);
    for (const PlaneSegment& edge : edges_of(piece)) {
      ASSERT_GT(depth_m(lerp(edge.from, edge.to, 0.5)), -0.1);
    }
  }
  std::mt19937 random(1);
  std::uniform_real_distribution<double> anywhere(-460, 460);
  for (int i = 0; i < 500; ++i) {
    const PlanePoint p{anywhere(random), anywhere(random)};
    if (std::abs(depth_m(p)) > 0.1) {
      EXPECT_EQ(is_in_area(*world, p.x, p.y), depth_m(p) > 0) << p.x << " " << p.y;
    }
  }
}

TEST(Features, ARiverCoversItsWidthAndACulvertNothing) {
  const auto world = Files().world_with({{"rivers", "LINESTRING(0 -400,0 0)", {{"width", "20 m"}}},
                                         {"rivers", "LINESTRING(0 0,0 400)", {{"tunnel", "culvert"}}}});
  EXPECT_TRUE(is_in_area(*world, 9.9, -100));
  EXPECT_FALSE(is_in_area(*world, 10.1, -100));
  EXPECT_THAT(pieces_at(*world, 0, 200, 50), IsEmpty());
}

TEST(Features, ReadsOsmWithItsGatesAndFords) {
  const Files files;
  std::string osm = "<?xml version='1.0'?><osm version='0.6'>";
  const auto node = [&](int id, double x, double y, const char* tags = "") {
    osm += fmt::format("<node id='{}' lat='{:.7f}' lon='{:.7f}'>{}</node>", id, at(x, y).latitude_deg,
                       at(x, y).longitude_deg, tags);
  };
  node(9, 0, 0, "<tag k='barrier' v='gate'/>");
  node(2, 100, 0);
  node(3, 100, 100);
  node(4, -100, 100);
  node(5, -100, 0);
  node(6, -300, -200);
  node(7, 0, -200, "<tag k='ford' v='yes'/><tag k='depth' v='0.4'/>");
  node(8, 300, -200);
  osm += R"(<way id='20'><nd ref='9'/><nd ref='2'/><nd ref='3'/><nd ref='4'/><nd ref='5'/><nd ref='9'/>
      <tag k='barrier' v='fence'/><tag k='landuse' v='meadow'/></way>
    <way id='21'><nd ref='6'/><nd ref='7'/><nd ref='8'/><tag k='highway' v='track'/><tag k='name' v='"A" &amp; B'/></way>
    <way id='22'><nd ref='6'/><nd ref='5'/><nd ref='4'/><nd ref='6'/><tag k='natural' v='cliff'/></way>
    <relation id='30'><member type='way' ref='21' role=''/>
      <tag k='type' v='route'/><tag k='highway' v='primary'/></relation></osm>)";
  const Path file = files.write("a.osm", osm);
  WorldSources sources = files.flat_with({file});
  sources.features.push_back({file});  // As two extracts that overlap.
  const auto world = load(sources);
  ASSERT_THAT(types_of(*world),
              ElementsAre("barrier.cliff", "barrier.fence", "gate", "landcover.meadow", "road.track"));
  EXPECT_NEAR(length_of(*world, "barrier.fence"), 600.24 - 4, 0.1);
  EXPECT_NEAR(length_of(*world, "gate"), 8, 0.01);
  EXPECT_FALSE(is_in_area(*world, -130, -10));
  const auto parts = world->features().with_id("21");
  ASSERT_EQ(parts.size(), 2);
  EXPECT_FALSE(world->features().all()[parts[0]].ford);
  EXPECT_EQ(world->features().all()[parts[0]].name, "\"A\" & B");
  EXPECT_TRUE(world->features().all()[parts[1]].ford);
  EXPECT_EQ(world->features().all()[parts[1]].depth_m, 0.4F);
  EXPECT_EQ(world->report().roads.components, 1);
}

TEST(Features, IdsDifferBetweenFilesWithTheSameLayerName) {
  const Files files;
  WorldSources sources = files.flat_with({files.vectors("a.gpkg", {{"roads", "LINESTRING(0 0,9 0)"}})});
  sources.features.push_back({files.vectors("b.gpkg", {{"roads", "LINESTRING(0 50,9 50)"}})});
  EXPECT_THAT(load(sources)->features().with_id("roads~2/1"), ElementsAre(1));
}

TEST(Network, JoinsWhatMeetsAndNothingElse) {
  const Files files;
  const auto components = [&](std::vector<Drawn> lines) {
    lines.push_back({"roads", "LINESTRING(-100 0,100 0)"});
    return files.world_with(lines)->report().roads.components;
  };
  EXPECT_EQ(components({{"roads", "LINESTRING(0 -50,0 50)"}}), 1);
  EXPECT_EQ(components({{"roads", "LINESTRING(0 0,0 50)"}}), 1);
  EXPECT_EQ(components({{"roads", "LINESTRING(0 4,0 50)"}}), 1);
  EXPECT_EQ(components({{"roads", "LINESTRING(0 6,0 50)"}}), 2);
  EXPECT_EQ(components({{"roads", "LINESTRING(0 -50,0 50)", {{"bridge", "yes"}}}}), 2);
  EXPECT_EQ(components({{"roads", "LINESTRING(0 -50,0 50)", {{"layer", "1"}}}}), 2);
  EXPECT_EQ(components({{"roads", "LINESTRING(0 -50,0 50)", {{"tunnel", "building_passage"}}}}), 1);
  EXPECT_EQ(components({{"roads", "LINESTRING(0 4,0 50)"}, {"barriers", "LINESTRING(-9 2,9 2)"}}), 2);
  EXPECT_EQ(components({{"roads", "LINESTRING(102 -50,102 50)", {{"tunnel", "yes"}}}}), 2);
  EXPECT_EQ(components({{"roads", "LINESTRING(102 0,200 0)", {{"tunnel", "yes"}}}}), 1);
}

TEST(Network, RoadEndsAtPlusAndMinus180Join) {
  const Files files;
  const Path roads = files.write("roads.geojson", R"({"type": "MultiLineString", "coordinates":
      [[[179.99, -16.8], [180, -16.8]], [[-180, -16.8], [-179.99, -16.8]]]})");
  const Dem dem{.north_west = {179.95, -16.75}, .cell = 0.001, .crs = "EPSG:4326", .origin = {}};
  const auto world =
      load({.elevation = {{files.dem("a.tif", dem)}}, .features = {{roads}}, .join_distance_m = 0});
  EXPECT_EQ(world->report().roads.components, 1);
  EXPECT_NEAR(world->report().roads.length_m, 2132, 0.5);
}

TEST(Network, SpansAndVoidsTakeTheirHeightsFromTheirEnds) {
  const Files files;
  const auto gorge = [](double x, double) {
    return std::abs(x - 300) < 20 ? NAN : 500 + 0.1 * x - (std::abs(x) < 140 ? 80 : 0);
  };
  const Path roads = files.vectors("a.gpkg", {{"roads", "LINESTRING(-150 0,-50 0)", {{"bridge", "yes"}}},
                                              {"roads", "LINESTRING(50 0,-50 0)", {{"bridge", "yes"}}},
                                              {"roads", "LINESTRING(50 0,150 0)", {{"tunnel", "yes"}}},
                                              {"roads", "LINESTRING(150 0,290 0,310 0,400 0)"}});
  const auto world = load({{ellipsoidal(files.dem("a.tif", {.value = gorge}))}, {{roads}}});
  EXPECT_THAT(heights_along(*world), testing::Pointwise(testing::FloatNear(0.01),
                                                        {485.F, 495.F, 505.F, 515.F, 529.F, 531.F, 540.F}));
  EXPECT_EQ(std::ranges::count(world->network().vertices(), false, &Vertex::on_ground), 2);
  EXPECT_NEAR(world->heights(1).grade, -0.1, 1e-3);
}

TEST(Network, ASpikeInTheDemIsNotARoadsGrade) {
  const Files files;
  const Path dem = files.dem("a.tif", {.value = [](double x, double) { return x == 5 ? 515 : 500; }});
  const Path roads = files.vectors("a.gpkg", {{"roads", "LINESTRING(-200 0,-5 0,5 0,15 0,200 0)"}});
  const auto world = load({{ellipsoidal(dem)}, {{roads}}});
  EXPECT_NEAR(world->heights(1).to_m, 515, 0.01);
  EXPECT_NEAR(world->heights(1).grade, 0, 0.01);
}

TEST(Sample, IsTheSameOnDiskAndInMemoryAndHasItsPlacesOnRoads) {
  const Files files;
  const auto world = load_sample().value();
  EXPECT_EQ(load(write_sample(files.path() / "sample").value())->version(), world->version());
  EXPECT_EQ(world->report().roads.components, 1);
  EXPECT_EQ(world->report().roads.bridges, 2);
  EXPECT_EQ(world->report().roads.tunnels, 1);
  EXPECT_THAT(world->report().warnings, IsEmpty());
  for (const SamplePlace& place : sample_places()) {
    const auto is_there = [&](const Vertex& v) {
      return distance(v.position, to_surface(place.position)) < 0.1;
    };
    EXPECT_TRUE(std::ranges::any_of(world->network().vertices(), is_there)) << place.name;
  }
}

TEST(Version, FollowsTheContent) {
  const Files files;
  const auto version = [&](double height_m, const char* limit) {
    const Path dem =
        files.dem("a.tif", {.value = [=](double x, double y) { return x == 5 && y == 5 ? height_m : 0; }});
    return load({{{dem}},
                 {{files.vectors("a.gpkg", {{"roads", "LINESTRING(0 0,9 0)", {{"maxspeed", limit}}}})}}})
        ->version();
  };
  EXPECT_EQ(version(1, "50"), version(1, "50"));
  EXPECT_NE(version(1, "50"), version(2, "50"));
  EXPECT_NE(version(1, "50"), version(1, "60"));
}

}  // namespace
}  // namespace overland::test
