#include "terrain/gis/gdal_access.h"

#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <fmt/format.h>

#include <mutex>
#include <string_view>

#include "terrain/gis/byte_stream.h"
#include "terrain/gis/drivers.h"
#include "terrain/gis/remote_file_systems.h"

namespace overland {
namespace {

// Our own cache holds the pages. GDAL's need only hold the strips or tiles under the few being read.
constexpr std::int64_t kGdalCacheBytes = std::int64_t{64} << 20U;

void configure_gdal() {
  // A program that has started GDAL before us has the cache that it wants.
  if (GDALGetDriverCount() == 0 && CPLGetConfigOption("GDAL_CACHEMAX", nullptr) == nullptr) {
    GDALSetCacheMax64(kGdalCacheBytes);
  }
  register_drivers();
  guard_remote_file_systems();
}

std::string why_unopened(const DataFile& file, DataKind kind, const GdalErrors& errors) {
  const bool raster = kind == DataKind::kRaster;
  VSIStatBufL status{};
  if (VSIStatL(file.gdal_path.c_str(), &status) != 0) {
    return "no such file";
  }
  if (VSI_ISREG(status.st_mode)) {
    if (status.st_size == 0) {
      return "the file is empty";
    }
    VSILFILE* stream = VSIFOpenL(file.gdal_path.c_str(), "rb");
    if (stream == nullptr) {
      return "cannot be opened; check its permissions";
    }
    VSIFCloseL(stream);
  }
  const std::string cause = errors.cause();
  const GDALDatasetUniquePtr other(
      GDALDataset::Open(file.gdal_path.c_str(), raster ? GDAL_OF_VECTOR : GDAL_OF_RASTER));
  if (raster && (other || osm_format_of(file))) {
    return "holds vector features, not a grid of values; give it with --features";
  }
  if (other) {
    return "holds a grid of values, not vector features; give it with --dem";
  }
  if (cause.find("not recognized as") == std::string::npos) {
    return fmt::format("cannot be read, and may be damaged or cut short: {}", cause);
  }
  return fmt::format("is damaged, or not in a format that Overland reads; give {}",
                     raster ? "GeoTIFF, DTED, SRTM .hgt, USGS DEM, an Arc grid, Erdas .img or VRT"
                            : "OSM (.osm.pbf, .osm or .osm.gz), GeoPackage, Shapefile, a file geodatabase, "
                              "GeoJSON, KML or FlatGeobuf");
}

}  // namespace

GdalErrors::GdalErrors() {
  static std::once_flag once;
  std::call_once(once, configure_gdal);
  CPLPushErrorHandlerEx(note, this);
}

GdalErrors::~GdalErrors() { CPLPopErrorHandler(); }

void GdalErrors::note(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  auto* self = static_cast<GdalErrors*>(CPLGetErrorHandlerUserData());
  if (level >= CE_Failure && !self->failed()) {
    self->first_ = std::string_view(message).substr(0, 500);
  }
}

GDALDatasetUniquePtr open_dataset(const DataFile& file, DataKind kind, CSLConstList options) {
  const GdalErrors errors;
  const unsigned flags = kind == DataKind::kRaster ? GDAL_OF_RASTER : GDAL_OF_VECTOR;
  GDALDatasetUniquePtr dataset(
      GDALDataset::Open(file.gdal_path.c_str(), flags | GDAL_OF_VERBOSE_ERROR, nullptr, options));
  if (!dataset) {
    throw unreadable(file.name, why_unopened(file, kind, errors));
  }
  return dataset;
}

}  // namespace overland
