#include <gmock/gmock.h>

#include <array>
#include <nlohmann/json.hpp>
#include <numbers>
#include <vector>

#include "base/error.h"
#include "engine/formats/route_formats.h"

namespace overland {
namespace {

using Json = nlohmann::json;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

// Along the equator, with a point every ten seconds.
NamedPath eastward(std::string name, double depart_at_s, const std::vector<double>& longitudes_deg) {
  NamedPath named{.name = std::move(name)};
  named.path.set_depart_at_s(depart_at_s);
  for (const double longitude_deg : longitudes_deg) {
    v1::PathPoint& point = *named.path.add_points();
    point.set_time_s(10 * (named.path.points_size() - 1));
    point.mutable_geodetic()->set_longitude_deg(longitude_deg);
    const Geocentric place = to_geocentric({0, longitude_deg, 0});
    point.mutable_geocentric()->set_x(place.x);
    point.mutable_geocentric()->set_y(place.y);
  }
  return named;
}

std::string written(const char* file, const std::vector<NamedPath>& paths) {
  return paths_format_for(file).write(paths);
}

TEST(PathFormats, CsvGivesTheClockAndKeepsNamesAsText) {
  const std::string csv = written("a.CSV", {eastward("A, \"first\"", 100, {1, 2}), eastward("none", 0, {}),
                                            eastward("=1+1", 7.5, {3}), eastward("\t@x", 0, {4})});
  EXPECT_THAT(csv, testing::StartsWith("name,clock_s,latitude_deg,longitude_deg,"));
  EXPECT_THAT(csv, HasSubstr("\n\"A, \"\"first\"\"\",110.000,0.00000000,2.00000000,"));
  EXPECT_THAT(csv, HasSubstr("\n\"'=1+1\",7.500,0.00000000,3.00000000,"));
  EXPECT_THAT(csv, HasSubstr("\n\"'\t@x\","));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 5);
}

TEST(PathFormats, GeoJsonHasATimeForEachCoordinateEvenWhereItIsCut) {
  const Json features =
      Json::parse(written("a.geojson", {eastward("\"A\"\n", 100, {179, -177}), eastward("none", 0, {}),
                                        eastward("B", 5, {3})}))["features"];
  ASSERT_EQ(features.size(), 2);
  EXPECT_EQ(features[0]["properties"]["name"], "\"A\"\n");
  EXPECT_EQ(features[0]["geometry"]["coordinates"],
            Json::parse("[[[179,0,0],[180,0,0]],[[-180,0,0],[-177,0,0]]]"));
  EXPECT_EQ(features[0]["properties"]["clock_s"], Json::parse("[[100,102.5],[102.5,110]]"));
  EXPECT_EQ(features[1]["geometry"]["type"], "LineString");
  EXPECT_EQ(features[1]["properties"]["clock_s"], Json::parse("[5,5]"));
}

TEST(PathFormats, CzmlPutsEveryPathOnOneClock) {
  const Json packets =
      Json::parse(written("a.czml", {eastward("document", 36'020.25, {0, 90}), eastward("none", 0, {}),
                                     eastward("<b>\"B\"</b>", 36'000, {0})}));
  ASSERT_EQ(packets.size(), 3);
  EXPECT_EQ(packets[0]["clock"]["interval"], "1970-01-01T10:00:00.000Z/1970-01-01T10:00:31.000Z");
  EXPECT_EQ(packets[1]["id"], "path-0");
  EXPECT_EQ(packets[1]["availability"], "1970-01-01T10:00:20.250Z/1970-01-01T10:00:31.000Z");
  EXPECT_EQ(packets[1]["position"]["epoch"], "1970-01-01T10:00:00.000Z");
  EXPECT_THAT(packets[1]["position"]["cartesian"].get<std::vector<double>>(),
              ElementsAre(20.25, 6'378'137, 0, 0, 30.25, 0, 6'378'137, 0));
  EXPECT_EQ(packets[2]["label"]["text"], "<b>\"B\"</b>");
  EXPECT_FALSE(packets[2].contains("description"));  // Cesium shows that as HTML.
}

TEST(PathFormats, CzmlShowsAMemberOnlyOnceItIsDue) {
  NamedPath member = eastward("A", 60, {0, 1});
  member.path.mutable_points(0)->set_time_s(4);
  EXPECT_EQ(Json::parse(written("a.czml", {member}))[1]["availability"],
            "1970-01-01T00:01:04.000Z/1970-01-01T00:01:11.000Z");
}

TEST(PathFormats, CzmlTurnsAModelWhoseZIsUp) {
  // Level and facing east at latitude and longitude 0. Forward is the Earth's Y, left its Z and up its X:
  // a third of a turn about (1, 1, 1).
  NamedPath named = eastward("A", 0, {0});
  v1::Orientation& angles = *named.path.mutable_points(0)->mutable_orientation();
  angles.set_psi_rad(std::numbers::pi / 2);
  angles.set_phi_rad(-std::numbers::pi / 2);
  EXPECT_THAT(
      Json::parse(written("a.czml", {named}))[1]["orientation"]["unitQuaternion"].get<std::vector<double>>(),
      Pointwise(DoubleNear(1e-6), std::array{0.0, 0.5, 0.5, 0.5, 0.5}));
}

TEST(PathFormats, NoPathsMakeAnEmptyFile) {
  EXPECT_EQ(Json::parse(written("a.czml", {})).size(), 1);
  EXPECT_EQ(Json::parse(written("a.json", {}))["features"], Json::array());
}

TEST(PathFormats, MistakesAreNamed) {
  EXPECT_THAT([] { paths_format_for("a.gpx"); },
              ThrowsMessage<Failure>(HasSubstr(".czml, .geojson or .csv")));
  EXPECT_THAT([] { written("a.czml", {eastward("A", 1e12, {0})}); },
              ThrowsMessage<Failure>(HasSubstr("depart_at_s")));
}

}  // namespace
}  // namespace overland
