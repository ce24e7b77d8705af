#include "tests/support/grid.h"

#include <fmt/format.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <GeographicLib/AzimuthalEquidistant.hpp>
#include <GeographicLib/UTMUPS.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace overland::test {
namespace {

using GeographicLib::UTMUPS;

const GeographicLib::AzimuthalEquidistant kEquidistant;

int utm_zone(Geodetic centre) { return UTMUPS::StandardZone(centre.latitude_deg, centre.longitude_deg); }

}  // namespace

Geodetic Ground::to_earth(PlanePoint point) const {
  Geodetic place;
  kEquidistant.Reverse(centre.latitude_deg, centre.longitude_deg, point.x, point.y, place.latitude_deg,
                       place.longitude_deg);
  return place;
}

PlanePoint Ground::to_local(Geodetic place) const {
  PlanePoint point;
  kEquidistant.Forward(centre.latitude_deg, centre.longitude_deg, place.latitude_deg, place.longitude_deg,
                       point.x, point.y);
  return point;
}

std::string Ground::crs_name() const {
  if (crs == Crs::kLocal) {
    return fmt::format("+proj=aeqd +lat_0={} +lon_0={} +datum=WGS84 +units=m", centre.latitude_deg,
                       centre.longitude_deg);
  }
  return fmt::format(
      "EPSG:{}", crs == Crs::kUtm ? UTMUPS::EncodeEPSG(utm_zone(centre), centre.latitude_deg >= 0) : 4326);
}

PlanePoint Ground::to_crs(PlanePoint point) const {
  if (crs == Crs::kLocal) {
    return point;
  }
  const Geodetic place = to_earth(point);
  PlanePoint coordinates{place.longitude_deg, place.latitude_deg};
  if (crs == Crs::kUtm) {
    int zone = 0;
    bool north = false;
    UTMUPS::Forward(place.latitude_deg, place.longitude_deg, zone, north, coordinates.x, coordinates.y,
                    utm_zone(centre));
  }
  return coordinates;
}

PlanePoint Ground::from_crs(PlanePoint coordinates) const {
  Geodetic place{coordinates.y, coordinates.x};
  if (crs == Crs::kUtm) {
    UTMUPS::Reverse(utm_zone(centre), centre.latitude_deg >= 0, coordinates.x, coordinates.y,
                    place.latitude_deg, place.longitude_deg);
  }
  return crs == Crs::kLocal ? coordinates : to_local(place);
}

Grid::Grid(const Ground& ground, const Surface& surface)
    : ground_(ground),
      columns_(static_cast<int>(std::lround(ground.width_m / ground.cell_m))),
      rows_(static_cast<int>(std::lround(ground.length_m / ground.cell_m))),
      cell_{ground.cell_m, ground.cell_m} {
  const PlanePoint centre = ground.to_crs({0, 0});
  if (ground.crs == Crs::kGeographic) {
    cell_ = {std::remainder(ground.to_crs({ground.cell_m, 0}).x - centre.x, 360),
             ground.to_crs({0, ground.cell_m}).y - centre.y};
  }
  corner_ = centre + 0.5 * PlanePoint{-cell_.x * columns_, cell_.y * rows_};
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column) {
      const PlanePoint offset{(column + 0.5) * cell_.x, -(row + 0.5) * cell_.y};
      values_.push_back(static_cast<float>(surface(ground.from_crs(corner_ + offset))));
    }
  }
}

double Grid::at(PlanePoint point) const {
  PlanePoint offset = ground_.to_crs(point) - corner_;
  offset.x = ground_.crs == Crs::kGeographic ? std::remainder(offset.x, 360) : offset.x;
  const double column = offset.x / cell_.x - 0.5;
  const double row = -offset.y / cell_.y - 0.5;
  if (column < -0.501 || row < -0.501 || column > columns_ - 0.499 || row > rows_ - 0.499) {
    return NAN;
  }
  const int left = std::clamp(static_cast<int>(column), 0, columns_ - 2);
  const int top = std::clamp(static_cast<int>(row), 0, rows_ - 2);
  const auto value = [&](int across, int down) {
    const double stored = values_[(top + down) * columns_ + left + across];
    return stored < -20'000 ? NAN : stored;
  };
  const double u = std::clamp(column - left, 0.0, 1.0);
  const double v = std::clamp(row - top, 0.0, 1.0);
  return (value(0, 0) * (1 - u) + value(1, 0) * u) * (1 - v) + (value(0, 1) * (1 - u) + value(1, 1) * u) * v;
}

void Grid::write_geotiff(const std::filesystem::path& file, int margin) const {
  GDALRegister_GTiff();
  const std::array<const char*, 3> sparse{"TILED=YES", "SPARSE_OK=YES", nullptr};
  GDALDatasetH dataset = GDALCreate(GDALGetDriverByName("GTiff"), file.c_str(), columns_ + 2 * margin,
                                    rows_ + 2 * margin, 1, GDT_Float32, margin > 0 ? sparse.data() : nullptr);
  if (dataset == nullptr) {
    throw std::runtime_error("cannot write " + file.string());
  }
  std::array<double, 6> transform{corner_.x - margin * cell_.x, cell_.x, 0,
                                  corner_.y + margin * cell_.y, 0,       -cell_.y};
  GDALSetGeoTransform(dataset, transform.data());
  OGRSpatialReferenceH crs = OSRNewSpatialReference(nullptr);
  OSRSetFromUserInput(crs, ground_.crs_name().c_str());
  GDALSetSpatialRef(dataset, crs);
  OSRRelease(crs);
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  if (ground_.nodata) {
    GDALSetRasterNoDataValue(band, *ground_.nodata);
  }
  const CPLErr written = GDALRasterIO(band, GF_Write, margin, margin, columns_, rows_,
                                      const_cast<float*>(values_.data()), columns_, rows_, GDT_Float32, 0, 0);
  GDALClose(dataset);
  if (written != CE_None) {
    throw std::runtime_error("cannot write " + file.string());
  }
}

}  // namespace overland::test
