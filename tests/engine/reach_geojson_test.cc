#include "engine/formats/reach_geojson.h"

#include <gmock/gmock.h>

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <cmath>

#include "terrain/gis/areas.h"

namespace overland {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

// Each point is a longitude and a latitude.
void write_ring(const Ring& points, v1::Ring& ring) {
  for (const PlanePoint& point : points) {
    v1::Geodetic& place = *ring.add_points()->mutable_geodetic();
    place.set_longitude_deg(point.x);
    place.set_latitude_deg(point.y);
  }
}

// The area of each polygon that is written, in square degrees. It is right only if the rings run as they
// should.
std::vector<double> areas_written(const Ring& outer, const Ring& hole = {}) {
  v1::Reach reach;
  write_ring(outer, *reach.add_polygons()->mutable_outer());
  if (!hole.empty()) {
    write_ring(hole, *reach.mutable_polygons(0)->add_holes());
  }
  google::protobuf::Struct file;
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(geojson_of({reach}), &file).ok());
  const auto& feature = file.fields().at("features").list_value().values(0).struct_value();
  std::vector<double> areas;
  for (const auto& polygon :
       feature.fields().at("geometry").struct_value().fields().at("coordinates").list_value().values()) {
    areas.push_back(0);
    for (const auto& ring : polygon.list_value().values()) {
      Ring points;
      for (const auto& point : ring.list_value().values()) {
        points.push_back(
            {point.list_value().values(0).number_value(), point.list_value().values(1).number_value()});
        EXPECT_LE(std::abs(points.back().x), 180);
      }
      areas.back() += signed_area(points);
    }
  }
  return areas;
}

TEST(ReachGeoJson, IsCutAtLongitude180) {
  EXPECT_THAT(areas_written({{10, 0}, {12, 0}, {12, 1}, {10, 1}, {10, 0}}), ElementsAre(2));
  EXPECT_THAT(areas_written({{178, 0}, {-177, 0}, {-177, 4}, {178, 4}, {178, 0}},
                            {{-179, 1}, {179, 1}, {179, 2}, {-179, 2}, {-179, 1}}),
              UnorderedElementsAre(DoubleNear(7, 1e-6), DoubleNear(11, 1e-6)));
}

TEST(ReachGeoJson, RoundAPoleIsClosedAlongIt) {
  EXPECT_THAT(areas_written({{0, 89}, {120, 89}, {-120, 89}, {0, 89}}), ElementsAre(DoubleNear(360, 1e-6)));
}

}  // namespace
}  // namespace overland
