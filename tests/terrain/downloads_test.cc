// Downloads load as they come, with no world file.
#include "terrain/geo/positions.h"
#include "terrain/import/world_file.h"
#include "tests/terrain/probes.h"

namespace overland::test {
namespace {

constexpr const char* kSquare = "POLYGON((100 100,300 100,300 300,100 300,100 100))";

Dem level(double value) {
  return {.value = [=](double, double) { return value; }};
}

// Writes each layer as a shapefile in degrees.
Path shapefiles(const Files& files, const std::vector<Drawn>& features) {
  return files.vector_copy(files.vectors("all.gpkg", features), "download",
                           {"-f", "ESRI Shapefile", "-t_srs", "EPSG:4326"});
}

TEST(ElevationDownloads, MasksAndQualityLayersAreLeftOut) {
  for (const auto& [heights, other] :
       {std::pair("N47_DEM.tif", "AUXFILES/N47_HEM.tif"), std::pair("N047_DSM.tif", "N047_MSK.tif"),
        std::pair("ASTGTM_dem.tif", "ASTGTM_num.tif"), std::pair("tile_dem.tif", "tile_count.tif"),
        std::pair("b.tif", "a_hillshade.tif")}) {
    const Files files;
    files.dem(std::string("tiles/") + heights);
    files.dem(std::string("tiles/") + other, level(1));
    const auto world = load({{ellipsoidal(files.path() / "tiles")}});
    EXPECT_NEAR(height_at(*world, 0, 0), 500, 0.01) << other;
    EXPECT_THAT(world->report().left_out,
                ElementsAre(testing::Field(&LeftOutReport::path, HasSubstr(other))));
  }
}

TEST(ElevationDownloads, AGridOfBytesBesideHeightsIsAMaskWhateverItsName) {
  const Files files;
  files.dem("tiles/b.tif");
  files.raster_copy(files.dem("ones.tif", level(1)), "tiles/a.tif", {"-ot", "Byte"});
  EXPECT_NEAR(height_at(*load({{ellipsoidal(files.path() / "tiles")}}), 0, 0), 500, 0.01);
}

TEST(ElevationDownloads, ANameAloneDoesNotMakeAMask) {
  const Files files;
  files.dem("tiles/village.tif");
  files.dem("tiles/north_slope.tif", {.north_west = {-500, 1500}});
  EXPECT_NEAR(height_at(*load({{ellipsoidal(files.path() / "tiles")}}), 0, 1000), 500, 0.01);
}

TEST(ElevationDownloads, FilesThatContradictEachOtherAreRefusedByName) {
  const Files files;
  const Path a = files.dem("tiles/a.tif");
  files.dem("tiles/b.tif", level(505));
  EXPECT_EQ(refusal_of({{{files.path() / "tiles"}}}), "accepted");
  const Path b = files.dem("tiles/b.tif", level(3));
  EXPECT_THAT(refusal_of({{{files.path() / "tiles"}}}), AllOf(HasSubstr("a.tif"), HasSubstr("b.tif")));
  EXPECT_THAT(load({{{a}, {b}}})->report().warnings, ElementsAre(HasSubstr("differs from it by 497 m")));
}

TEST(Schemas, GeofabrikShapefilesLoadFromAFolderOrAnArchive) {
  const Files files;
  const Path folder =
      shapefiles(files, {{"gis_osm_roads_free_1",
                          "LINESTRING(0 0,90 0)",
                          {{"osm_id", "7"}, {"fclass", "track_grade5"}, {"oneway", "T"}}},
                         {"gis_osm_railways_free_1", "LINESTRING(0 50,90 50)", {{"fclass", "rail"}}},
                         {"gis_osm_waterways_free_1", "LINESTRING(0 70,90 70)", {{"fclass", "stream"}}},
                         {"gis_osm_water_a_free_1", kSquare, {{"fclass", "reservoir"}}},
                         {"gis_osm_water_a_free_1", kSquare, {{"fclass", "wetland"}}},
                         {"gis_osm_landuse_a_free_1", kSquare, {{"fclass", "forest"}}},
                         {"gis_osm_buildings_a_free_1", kSquare, {{"fclass", "building"}, {"type", "roof"}}},
                         {"gis_osm_pois_a_free_1", kSquare, {{"fclass", "park"}}}});
  const std::vector<Path> members(std::filesystem::directory_iterator(folder), {});
  for (const Path& download : {folder, files.zip("latest-free.shp.zip", members)}) {
    const auto world = load(files.flat_with({download}));
    EXPECT_THAT(types_of(*world), ElementsAre("landcover.forest", "landcover.wetland", "railway.rail",
                                              "river.stream", "road.track", "water"));
    const Feature& track = line_at(*world, 50, 0);
    EXPECT_EQ(track.id, "way/7");
    EXPECT_EQ(track.road().track_grade, 5);
    EXPECT_EQ(track.oneway, Oneway::kBackward);
    EXPECT_THAT(world->report().warnings, IsEmpty());
  }
}

TEST(Schemas, MgcpBridgesAndFordsApplyToTheRoadsUnderThem) {
  const Files files;
  const Path folder = shapefiles(
      files, {{"LAP030", "LINESTRING(-400 0,400 0)", {{"HCT", "2"}, {"RST", "2"}, {"WD1", "-32767"}}},
              {"LAP010", "LINESTRING(-400 200,400 200)"},
              {"LBH140", "LINESTRING(0 -400,0 400)", {{"HYP", "1"}, {"WID", "20"}}},
              {"LAQ040", "LINESTRING(-20 1,20 1)", {{"TRS", "13"}}},
              {"PBH070", "POINT(0 200)"},
              {"AEC030", kSquare},
              {"PAL241", "POINT(9 9)"}});
  std::filesystem::remove(folder / "LAP030.prj");  // MGCP is always in WGS 84.
  const auto world = load(files.flat_with({folder}));
  EXPECT_THAT(types_of(*world),
              ElementsAre("landcover.forest", "river.river", "road.secondary", "road.track"));
  EXPECT_EQ(line_at(*world, 15, 0).level, Level::kBridge);
  EXPECT_EQ(line_at(*world, 25, 0).level, Level::kGround);
  EXPECT_EQ(line_at(*world, 25, 0).surface, "unpaved");
  EXPECT_FALSE(line_at(*world, 25, 0).width_m);
  EXPECT_TRUE(line_at(*world, 3, 200).ford);
  EXPECT_EQ(world->features().with_id("LAQ040/0").size(), 1);
  EXPECT_THAT(areas_at(*world, 8, -100), ElementsAre("river.river"));
  EXPECT_THAT(world->report().warnings, IsEmpty());
}

TEST(Schemas, TdsLoadsFromAFileGeodatabase) {
  const Files files;
  const Path source = files.vectors(
      "all.gpkg",
      {{"TransportationGroundCrv",
        "LINESTRING(-400 0,400 0)",
        {{"F_CODE", "AP030"}, {"RTY", "4"}, {"ONE", "1001"}, {"SPM", "36"}, {"ZI016_WD1", "-999999"}}},
       {"TransportationGroundCrv",
        "LINESTRING(-20 0,20 0)",
        {{"F_CODE", "AQ040"}, {"LC1", "40"}, {"LC3", "30"}}},
       {"HydrographyCrv", "LINESTRING(0 -400,0 400)", {{"F_CODE", "BH140"}, {"PWA", "1.5"}}}});
  const auto world = load(files.flat_with(
      {files.vector_copy(source, "tds.gdb", {"-f", "OpenFileGDB", "-nlt", "MULTILINESTRING"})}));
  EXPECT_THAT(types_of(*world), ElementsAre("river.river", "road.residential"));
  const Feature& bridge = line_at(*world, 10, 0);
  EXPECT_EQ(bridge.level, Level::kBridge);
  EXPECT_EQ(bridge.oneway, Oneway::kForward);
  EXPECT_EQ(bridge.max_speed_mps, 10);
  EXPECT_EQ(bridge.road().wheeled_load_class, 40);
  EXPECT_EQ(bridge.road().tracked_load_class, 30);
  EXPECT_EQ(line_at(*world, 0, 100).depth_m, 1.5);
}

TEST(Schemas, AUserCanAddOne) {
  const Files files;
  files.dem("dem.tif");
  files.vectors("survey.gpkg", {{"lines", "LINESTRING(0 0,90 0)", {{"KLASSE", "B1"}, {"BREITE", "9998"}}},
                                {"lines", "LINESTRING(20 0,40 0)", {{"KLASSE", "BR"}}}});
  const Path world_file = files.write(
      "world.toml", "elevation = 'dem.tif'\n[[features]]\npath = 'survey.gpkg'\nschema = 'ours.toml'");
  files.write("ours.toml", R"(
      unknown = [9998]
      attributes = { width = "BREITE" }
      rules = [
        { where = { klasse = "BR" }, type = "road", bridge = true, modifies = true },
        { where = { klasse = "B?" }, type = "road.primary" },
      ])");
  const auto world = load(read_world_file(world_file).value().sources);
  EXPECT_THAT(types_of(*world), ElementsAre("road.primary"));
  EXPECT_EQ(line_at(*world, 30, 0).level, Level::kBridge);
  EXPECT_FALSE(line_at(*world, 60, 0).width_m);
  files.write("ours.toml", "\nrules = [{ tpye = 'road' }]");
  EXPECT_THAT(read_world_file(world_file).error().message,
              AllOf(HasSubstr("ours.toml:2"), HasSubstr("\"type\"")));
}

TEST(WorldCover, IsLandCoverByItsNameOrItsClasses) {
  const Files files;
  const Path classes = files.dem("classes.tif", {.value = [](double x, double) { return x < 0 ? 10 : 80; }});
  for (const char* name : {"ESA_WorldCover_10m_2021_v200_N45E009_Map.tif", "crop.tif"}) {
    const auto world = load(files.flat_with({files.raster_copy(classes, name, {"-ot", "Byte"})}));
    ASSERT_NE(world->land_cover(), nullptr) << name;
    const auto type_of = [&](float value) {
      return world->features().type_names()[world->land_cover()->feature_of(value)->type];
    };
    EXPECT_EQ(type_of(10), "landcover.forest");
    EXPECT_EQ(type_of(80), "water");
    EXPECT_EQ(type_of(90), "landcover.wetland");
    EXPECT_EQ(world->raster_names()[world->land_cover()->raster], "worldcover");
  }
}

TEST(BadFiles, AnAttributeTableThatIsEmptyOrCutShortIsRefusedAndAMissingOneIsAWarning) {
  const Files files;
  const Path folder =
      shapefiles(files, std::vector<Drawn>(9, {"roads", "LINESTRING(0 0,9 0)", {{"bridge", "yes"}}}));
  const WorldSources sources = files.flat_with({folder / "roads.shp"});
  EXPECT_THAT(load(sources)->report().warnings, IsEmpty());
  const std::string table = bytes_of(folder / "roads.dbf");
  for (const std::size_t bytes : {table.size() - 20, std::size_t{40}, std::size_t{9}, std::size_t{0}}) {
    files.write("download/roads.dbf", table.substr(0, bytes));
    EXPECT_THAT(refusal_of(sources), HasSubstr("roads.dbf: is ")) << bytes;
  }
  std::filesystem::remove(folder / "roads.dbf");
  EXPECT_THAT(load(sources)->report().warnings, ElementsAre(HasSubstr("roads.dbf is missing")));
}

TEST(BadFiles, ABallparkDatumShiftIsAWarning) {
  const Files files;
  const auto warnings_in = [&](const char* crs, PlanePoint origin) {
    return load({{{files.dem("dem.tif", {.crs = crs, .origin = origin})}}})->report().warnings;
  };
  EXPECT_THAT(warnings_in("EPSG:2383", {500'000, 3'400'000}),
              ElementsAre(AllOf(HasSubstr("dem.tif"), HasSubstr("ballpark"))));
  EXPECT_THAT(warnings_in("EPSG:25832", kOrigin), IsEmpty());
  EXPECT_THAT(warnings_in("EPSG:27700", {400'000, 300'000}), IsEmpty());
}

TEST(Positions, AGridReferenceWithUnevenDigitsIsRefused) {
  for (const char* text : {"34T CT 942 39440", "34TCT9420 394", "34T CT 94239 440", "34TCT9423944"}) {
    EXPECT_FALSE(from_mgrs(text)) << text;
  }
  EXPECT_THAT(from_mgrs("34T CT 942 39440").error().message, HasSubstr("same number of digits"));
  for (const char* text : {"34T CT 9420 3944", "34TCT94203944", "34T CT 94203944"}) {
    EXPECT_TRUE(from_mgrs(text)) << text;
  }
}

}  // namespace
}  // namespace overland::test
