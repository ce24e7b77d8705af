#include "tests/terrain/files.h"

#include <fmt/format.h>
#include <gdal_utils.h>
#include <ogr_geometry.h>

#include <fstream>
#include <sstream>

#include "terrain/gis/gdal_access.h"
#include "terrain/gis/projected.h"
#include "terrain/gis/writing.h"

namespace overland::test {
namespace {

constexpr double kUtmScale = 0.9996;

const Frame& local_frame() {
  static const Frame frame(at(0, 0), 0);
  return frame;
}

std::string moved_to_origin(const std::string& wkt) {
  struct Mover : OGRDefaultGeometryVisitor {
    using OGRDefaultGeometryVisitor::visit;
    void visit(OGRPoint* point) override {
      point->setX(point->getX() + kOrigin.x);
      point->setY(point->getY() + kOrigin.y);
    }
  } mover;
  OGRGeometry* parsed = nullptr;
  OGRGeometryFactory::createFromWkt(wkt.c_str(), nullptr, &parsed);
  const OGRGeometryUniquePtr geometry(parsed);
  geometry->accept(&mover);
  return geometry->exportToWkt();
}

CPLStringList listed(const std::vector<std::string>& words) {
  CPLStringList list;
  for (const std::string& word : words) {
    list.AddString(word.c_str());
  }
  return list;
}

}  // namespace

Geodetic at(double x, double y) { return from_projected(kOrigin.x + x, kOrigin.y + y, kUtm).value(); }

PlanePoint local(Geocentric point) { return kUtmScale * local_frame().to_plane(point); }

Geocentric on_ellipsoid(PlanePoint point) { return local_frame().to_surface((1 / kUtmScale) * point); }

Path Files::dem(const std::string& name, const Dem& dem) const {
  const PlanePoint corner = dem.north_west;
  Cells<float> cells({0, 0, dem.columns, dem.rows}, 0);
  cells.window.for_each([&](int c, int r) {
    cells.at(c, r) =
        static_cast<float>(dem.value(corner.x + (c + 0.5) * dem.cell, corner.y - (r + 0.5) * dem.cell));
  });
  std::filesystem::create_directories((path() / name).parent_path());
  write_geotiff(path() / name, cells,
                {{dem.origin.x + corner.x, dem.cell, 0, dem.origin.y + corner.y, 0, -dem.cell}}, dem.crs,
                dem.nodata);
  return path() / name;
}

Path Files::vectors(const std::string& name, const std::vector<Drawn>& features) const {
  std::vector<WrittenFeature> written;
  for (const Drawn& drawn : features) {
    written.push_back({drawn.layer, moved_to_origin(drawn.wkt), drawn.attributes});
  }
  write_geopackage(path() / name, written, kUtm);
  return path() / name;
}

Path Files::raster_copy(const Path& from, const std::string& name,
                        const std::vector<std::string>& options) const {
  const GdalErrors errors;
  const GDALDatasetUniquePtr source(GDALDataset::Open(from.c_str()));
  GDALTranslateOptions* parsed = GDALTranslateOptionsNew(listed(options).List(), nullptr);
  GDALClose(GDALTranslate((path() / name).c_str(), source.get(), parsed, nullptr));
  GDALTranslateOptionsFree(parsed);
  EXPECT_FALSE(errors.failed()) << errors.cause();
  return path() / name;
}

Path Files::vector_copy(const Path& from, const std::string& name,
                        const std::vector<std::string>& options) const {
  const GdalErrors errors;
  const GDALDatasetUniquePtr source(GDALDataset::Open(from.c_str()));
  GDALDatasetH handle = source.get();
  GDALVectorTranslateOptions* parsed = GDALVectorTranslateOptionsNew(listed(options).List(), nullptr);
  GDALClose(GDALVectorTranslate((path() / name).c_str(), nullptr, 1, &handle, parsed, nullptr));
  GDALVectorTranslateOptionsFree(parsed);
  EXPECT_FALSE(errors.failed()) << errors.cause();
  return path() / name;
}

Path Files::zip(const std::string& name, const std::vector<Path>& members) const {
  for (const Path& member : members) {
    const std::string inside =
        fmt::format("/vsizip/{}/{}", (path() / name).string(), member.filename().string());
    EXPECT_EQ(CPLCopyFile(inside.c_str(), member.c_str()), 0);
  }
  return path() / name;
}

WorldSources Files::flat_with(const FeatureSource& source) const {
  return {.elevation = {ellipsoidal(dem("flat.tif"))}, .features = {source}};
}

WorldPtr Files::world_with(const std::vector<Drawn>& features) const {
  return load(flat_with({vectors("features.gpkg", features)}));
}

std::string bytes_of(const Path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

ElevationSource ellipsoidal(const Path& file) {
  return {.path = file, .vertical_datum = VerticalDatum::kEllipsoid};
}

WorldPtr load(const WorldSources& sources, const LoadOptions& options) {
  const auto world = load_world(sources, options);
  if (!world) {
    throw Failure(world.error().kind, world.error().message);
  }
  return *world;
}

std::string refusal_of(const WorldSources& sources) {
  const auto world = load_world(sources);
  return world ? "accepted" : world.error().message;
}

double height_at(const World& world, double x, double y) { return world.height_m(at(x, y)).value_or(NAN); }

}  // namespace overland::test
