#include <fmt/format.h>

#include "terrain/geo/positions.h"
#include "terrain/gis/projected.h"
#include "terrain/import/world_file.h"
#include "tests/support/listener.h"
#include "tests/terrain/files.h"

namespace overland::test {
namespace {

template <class T>
std::string message_of(const Expected<T>& result) {
  return result ? "accepted" : result.error().message;
}

TEST(BadFiles, ElevationErrorsNameTheFileAndCause) {
  const Files files;
  const auto refusal = [](const Path& file) { return refusal_of({{{file}}}); };
  const Path good = files.dem("good.tif");
  EXPECT_THAT(refusal(files.path() / "lost.tif"), HasSubstr("lost.tif: no such file"));
  EXPECT_THAT(refusal(files.write("empty.tif", "")), HasSubstr("empty.tif: the file is empty"));
  EXPECT_THAT(refusal(files.write("text.tif", "<html>")),
              HasSubstr("text.tif: is damaged, or not in a format"));
  EXPECT_THAT(refusal(files.write("cut.tif", bytes_of(good).substr(0, 9000))),
              AllOf(HasSubstr("cut.tif"), HasSubstr("cut short")));
  EXPECT_THAT(refusal(files.write("cut.zip", bytes_of(files.zip("a.zip", {good})).substr(0, 200))),
              HasSubstr("cut.zip: the zip"));
  EXPECT_THAT(refusal(files.vectors("a.gpkg", {{"roads", "LINESTRING(0 0,9 0)"}})), HasSubstr("--features"));
  EXPECT_THAT(refusal(files.write("a.vrt", vrt_of(files.path() / "gone.tif"))), HasSubstr("gone.tif"));
  EXPECT_THAT(refusal(files.raster_copy(
                  good, "photo.tif",
                  {"-ot", "Byte", "-b", "1", "-b", "1", "-b", "1", "-colorinterp", "red,green,blue"})),
              HasSubstr("picture"));
  std::filesystem::create_directory(files.path() / "folder");
  EXPECT_THAT(refusal(files.path() / "folder"), HasSubstr("folder: holds no file that ends in .tif"));

  const Path grid =
      files.write("a.asc", "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 5200000\ncellsize 9\n1 1\n1 1\n");
  EXPECT_THAT(refusal(grid), HasSubstr("a.asc: no coordinate system; give one with --dem-crs"));
  EXPECT_THAT(refusal_of({{{grid, "EPSG:4326"}}}), HasSubstr("check its coordinate system"));
  EXPECT_THAT(refusal_of({{{grid, "UTM please"}}}), HasSubstr("such as EPSG:32631"));
  EXPECT_EQ(refusal_of({{{grid, kUtm}}}), "accepted");
}

TEST(BadFiles, FeatureErrorsNameTheFileAndCause) {
  const Files files;
  const auto refusal = [&](const Path& file) { return refusal_of(files.flat_with({file})); };
  const Path good = files.vectors("good.gpkg", std::vector<Drawn>(200, {"roads", "LINESTRING(0 0,9 0)"}));
  EXPECT_THAT(refusal(files.write("empty.shp", "")), HasSubstr("empty.shp: the file is empty"));
  EXPECT_THAT(refusal(files.dem("a.tif")), HasSubstr("--dem"));
  EXPECT_THAT(refusal(files.vectors("b.gpkg", {{"lines", "LINESTRING(0 0,9 0)"}})), HasSubstr("--roads"));
  EXPECT_THAT(refusal(files.write("a.osm", "<osm version='0.6'><node id='1' lat='1' lon='1'/><way id")),
              HasSubstr("cut short"));
  for (const std::string name : {"roads.shp", "cut.gpkg", "cut.geojson", "cut.fgb", "cut.kml"}) {
    const Path file = files.vector_copy(good, name, {});
    std::filesystem::resize_file(file, std::filesystem::file_size(file) * 3 / 4);
    EXPECT_THAT(refusal(file), AllOf(HasSubstr(name), HasSubstr("damaged")));
  }
  const Path bare = files.vector_copy(good, "rivers.shp", {});
  std::filesystem::remove(files.path() / "rivers.prj");
  EXPECT_THAT(refusal(bare), AllOf(HasSubstr(".prj"), HasSubstr("--features-crs")));
  EXPECT_EQ(refusal_of(files.flat_with({.path = bare, .crs = kUtm})), "accepted");
  EXPECT_THAT(refusal_of(files.flat_with({.path = bare, .crs = "EPSG:32631"})),
              HasSubstr("wrong coordinate system"));
  const auto line = [&](const char* points) {
    return files.write("roads.geojson",
                       fmt::format(R"({{"type": "LineString", "coordinates": {}}})", points));
  };
  EXPECT_THAT(refusal(line("[[46.953, 9], [46.954, 9]]")), HasSubstr("look swapped"));
  EXPECT_THAT(refusal(line("[[500000, 5200000], [500009, 5200000]]")), HasSubstr("--features-crs"));
}

TEST(BadFiles, NoneReachesTheNetwork) {
  const Files files;
  const Listener listener;
  for (const char* prefix :
       {"", "/vsicurl/", "/vsicurl_streaming/", "/vsicurl?url=", "/vsizip//vsicurl/", "/vsiwebhdfs/"}) {
    EXPECT_NE(refusal_of({{{files.write("a.tif", vrt_of(prefix + listener.url()))}}}), "accepted") << prefix;
    EXPECT_THAT(refusal_of({{{prefix + listener.url()}}}), HasSubstr("only local files"));
  }
  const std::string linked = R"({"type": "FeatureCollection", "features": [], "crs": {"type": "link",
      "properties": {"href": ")" +
                             listener.url() + "\"}}}";
  refusal_of(files.flat_with({files.write("roads.geojson", linked)}));
  EXPECT_FALSE(check_crs(listener.url()));
  EXPECT_EQ(listener.calls(), 0);
}

TEST(Projected, TakesCodesAndDefinitionsThatNameNoFile) {
  const std::string wkt = R"(PROJCS["a",GEOGCS["b",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],
      PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],
      PARAMETER["central_meridian",9],PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",500000],UNIT["metre",1])";
  for (const std::string& crs :
       std::vector<std::string>{"EPSG:32632", " epsg:32632", "32632", "urn:ogc:def:crs:EPSG::32632",
                                "+proj=utm +zone=32 +datum=WGS84", wkt + "]"}) {
    const auto point = from_projected(500'000, 0, crs);
    ASSERT_EQ(message_of(point), "accepted") << crs;
    EXPECT_NEAR(point->longitude_deg, 9, 1e-9);
    EXPECT_NEAR(point->latitude_deg, 0, 1e-9);
  }
  const Files files;
  const std::string file = files.write("a.prj", wkt + "]");
  for (const std::string& crs : std::vector<std::string>{
           file, "ESRI::" + file, "+init=" + file + ":1", "+proj=utm +zone=32 +nadgrids=ntf_r93.gsb",
           wkt + R"(,EXTENSION["PROJ4_GRIDS","ntf_r93.gsb"]])"}) {
    EXPECT_THAT(message_of(check_crs(crs)), HasSubstr("names no file")) << crs;
  }
  EXPECT_THAT(message_of(check_crs("EPSG:4978")), HasSubstr("not a geographic or projected"));
  EXPECT_THAT(message_of(from_projected(1e30, 0, kUtm)), HasSubstr("not a place"));
}

TEST(Positions, AreReadAsPeopleWriteThem) {
  for (const char* text :
       {"42.5,-1.52", " (42.5, -1.52) ", "42.5 -1.52", "42.5N 1.52W", "n42.5, w1.52", "1.52W 42.5N",
        "42°30'N 1°31'12\"W", "42° 30′ 0″ N, 1° 31′ 12″ W", "42:30:00N 1:31:12W", "42 30 0 -1 31 12",
        "42d30'N 1d31.2'W", "42,5; −1,52", "42,5,-1,52", "42.5°, 358.48°", "30T XN 21607 06354"}) {
    const auto point = parse_position(text);
    ASSERT_EQ(message_of(point), "accepted") << text;
    EXPECT_NEAR(point->latitude_deg, 42.5, 2e-5) << text;
    EXPECT_NEAR(point->longitude_deg, -1.52, 2e-5) << text;
  }
  for (const char* text : {"", "42.5", "42.5,1.5,900", "42N 1S", "42°61'N 1°E", "nan,nan", "-42S 1E", "31T",
                           "31TCH123", "village"}) {
    EXPECT_FALSE(parse_position(text)) << text;
  }
}

TEST(Positions, SaySoWhenTheyLookSwapped) {
  EXPECT_THAT(message_of(parse_position("-122.6,45.5")), HasSubstr("swapped"));
  EXPECT_THAT(looks_swapped({1.5, 42.5}, {42, 1, 43, 2}).value(), HasSubstr("42.5,1.5 is on it"));
  EXPECT_FALSE(looks_swapped({10, 10}, {42, 1, 43, 2}));
}

TEST(WorldFile, MapsAnySchemaToTypes) {
  const Files files;
  files.dem("höhe 1.tif");
  files.vectors("survey.gpkg",
                {{"TRANS", "LINESTRING(0 0,90 0)", {{"RTT", "14"}, {"LC1", "30"}, {"KEY", "A7"}}},
                 {"TRANS", "LINESTRING(0 50,90 50)", {{"RTT", "16"}}},
                 {"TRANS", "LINESTRING(0 90,90 90)", {{"RTT", "99"}}},
                 {"HYDRO", "LINESTRING(200 0,200 90)"}});
  const auto file = read_world_file(files.write("range.toml",
                                                "\xEF\xBB\xBF"
                                                "elevation = '.\\höhe 1.tif'\r\n\r\n"
                                                R"(
      [[features]]
      path = "survey.gpkg"
      attributes = { maxweight = "lc1", id = "key", width = "wdth" }
      rules = [
        { layer = "trans", where = { rtt = [13, 14.0] }, type = "road.primary", bridge = true },
        { where = { rtt = 99 }, leave_out = true },
        { where = { rtt = "*" }, type = "Rail" },
        { layer = "hydro", type = "river", width_m = 6, depth_m = 1.5 },
        { layer = "hidro", type = "water" },
      ])"));
  ASSERT_EQ(message_of(file), "accepted");
  EXPECT_EQ(file->name, "range");
  const auto world = load(file->sources);
  const auto features = world->features().all();
  EXPECT_THAT(world->features().type_names(),
              testing::UnorderedElementsAre("ground", "road.primary", "rail", "river"));
  const Feature& bridge = features[world->features().with_id("TRANS/A7").at(0)];
  EXPECT_EQ(bridge.level, Level::kBridge);
  EXPECT_EQ(bridge.max_weight_t, 30);
  EXPECT_EQ(features[world->features().with_id("HYDRO/1").at(0)].depth_m, 1.5);
  EXPECT_EQ(world->report().left_out.at(0).count, 1);
  EXPECT_THAT(world->report().warnings, ElementsAre(HasSubstr("rule 5 matches no feature"),
                                                    HasSubstr("\"wdth\"; check attributes.width")));
}

TEST(WorldFile, MistakesNameTheLineAndTheMend) {
  const Files files;
  const auto refusal = [&](const char* text) {
    return message_of(read_world_file(files.write("w.toml", text)));
  };
  EXPECT_THAT(refusal("\n[[elevation]]\npath = 'a'\nverticle_datum = 'egm96'"),
              AllOf(HasSubstr("w.toml:4: elevation.verticle_datum"), HasSubstr("\"vertical_datum\"")));
  EXPECT_THAT(refusal("[elevation]\npath = 'a'\nvertical_datum = 'msl'"), HasSubstr("egm96, ellipsoid"));
  EXPECT_THAT(refusal("elevation = \"data\\dem.tif\""), HasSubstr("single quotes"));
  EXPECT_THAT(refusal("elevation = 'a'\njoin_distance_m = 50"), HasSubstr("from 0 to 10"));
  EXPECT_THAT(refusal("elevation = 'a'\ncrs = 'EPSG:1'"), HasSubstr("w.toml:2: crs"));
  EXPECT_THAT(refusal("elevation = 'a'\nelevation_cache_mb = 0"), HasSubstr("w.toml:2: elevation_cache_mb"));
  EXPECT_THAT(refusal("format_version = 2\nnovelty = 1"), HasSubstr("upgrade"));
  EXPECT_THAT(refusal(""), HasSubstr("elevation: is missing"));
}

}  // namespace
}  // namespace overland::test
