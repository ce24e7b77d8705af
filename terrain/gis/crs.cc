#include "terrain/gis/crs.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/text.h"
#include "terrain/gis/gdal_access.h"

namespace overland {
namespace {

// GeoPackage has placeholders for "none".
bool places_data_on_earth(const OGRSpatialReference* reference) {
  if (reference == nullptr || reference->IsEmpty()) {
    return false;
  }
  const char* name = reference->GetName();
  if (name != nullptr && folded(name).starts_with("undefined")) {
    return false;
  }
  return reference->IsGeographic() != 0 || reference->IsProjected() != 0;
}

// Old formats give a system's parts, but no name.
std::string describe(const OGRSpatialReference& reference) {
  const auto text = [&](const char* key) {
    const char* value = reference.GetAttrValue(key);
    return value != nullptr ? decode_text(value) : "unnamed";
  };
  std::string name = reference.GetName() != nullptr ? decode_text(reference.GetName()) : "unnamed";
  if (name != "unnamed" && name != "unknown") {
    return name;
  }
  int north = 0;
  if (const int zone = reference.GetUTMZone(&north); zone != 0) {
    return fmt::format("{} / UTM zone {}{}", text("DATUM"), zone, north != 0 ? 'N' : 'S');
  }
  return reference.IsProjected() != 0 ? text("DATUM") + " / " + text("PROJECTION") : text("DATUM");
}

}  // namespace

Crs::Crs(const OGRSpatialReference& reference)
    : own_(std::make_unique<OGRSpatialReference>(reference)),
      wgs84_(std::make_unique<OGRSpatialReference>()) {
  const GdalErrors errors;
  if (own_->IsCompound() != 0) {
    own_->StripVertical();
  }
  if (own_->GetAxesCount() == 3) {
    own_->DemoteTo2D(nullptr);
  }
  own_->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  wgs84_->SetWellKnownGeogCS("WGS84");
  wgs84_->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  name_ = describe(*own_);
  wkt_ = wkt_of(*own_);
  if (own_->IsGeographic() != 0) {
    turn_ = std::round(2e3 * std::numbers::pi / own_->GetAngularUnits()) / 1e3;
  } else {
    in_feet_ = std::abs(own_->GetLinearUnits() - 0.3048) < 1e-3;
  }
  is_wgs84_ = own_->IsSame(wgs84_.get()) != 0;
  forward_.from = backward_.to = own_.get();
  forward_.to = backward_.from = wgs84_.get();
  if (!is_wgs84_) {
    forward_.idle.push_back(borrow(forward_));
  }
}

Crs::~Crs() = default;

bool Crs::is_same(const Crs& other) const {
  if (this == &other || (is_wgs84_ && other.is_wgs84_)) {
    return true;
  }
  const std::scoped_lock lock(mutex_, other.mutex_);
  return own_->IsSame(other.own_.get()) != 0;
}

bool Crs::has_ballpark_datum() const {
  const GdalErrors quiet;
  const std::scoped_lock lock(mutex_);
  // Datums on these ellipsoids that PROJ has no shift for are geocentric, and within a metre or two of
  // WGS 84.
  if (std::abs(own_->GetSemiMajor() - SRS_WGS84_SEMIMAJOR) < 0.5) {
    return false;
  }
  OGRCoordinateTransformationOptions options;
  options.SetBallparkAllowed(false);
  const std::unique_ptr<OGRCoordinateTransformation> exact(
      OGRCreateCoordinateTransformation(own_.get(), wgs84_.get(), options));
  return exact == nullptr;
}

std::unique_ptr<OGRCoordinateTransformation> Crs::borrow(Pool& pool) const {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<OGRCoordinateTransformation> transformation;
  if (pool.idle.empty()) {
    transformation.reset(OGRCreateCoordinateTransformation(pool.from, pool.to));
  } else {
    transformation = std::move(pool.idle.back());
    pool.idle.pop_back();
  }
  if (!transformation) {
    throw Failure(ErrorKind::kBadInput, fmt::format("PROJ knows no way between \"{}\" and WGS 84", name_));
  }
  return transformation;
}

void Crs::transform(Pool& pool, std::span<double> x, std::span<double> y) const {
  if (!is_wgs84_ && !x.empty()) {
    const GdalErrors quiet;
    auto transformation = borrow(pool);
    // GDAL gives up on a batch that starts with NaN, but passes over infinity.
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (std::isnan(x[i] + y[i])) {
        x[i] = y[i] = HUGE_VAL;
      }
    }
    transformation->Transform(static_cast<int>(x.size()), x.data(), y.data());
    const std::scoped_lock lock(mutex_);
    pool.idle.push_back(std::move(transformation));
  }
  const bool gives_degrees = &pool == &forward_;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const bool on_earth = !gives_degrees || (std::abs(x[i]) <= 720 && std::abs(y[i]) <= 90 + 1e-9);
    if (!std::isfinite(x[i] + y[i]) || !on_earth) {
      x[i] = y[i] = std::numeric_limits<double>::quiet_NaN();
    } else if (gives_degrees) {
      y[i] = std::clamp(y[i], -90.0, 90.0);
    }
  }
}

std::shared_ptr<const Crs> CrsSet::of_file(const std::string& file, const OGRSpatialReference* declared,
                                           const std::string& given, const char* flag) {
  const GdalErrors quiet;
  try {
    OGRSpatialReference parsed;
    if (!given.empty()) {
      read_crs(given, parsed);
    }
    if (!places_data_on_earth(declared)) {
      if (given.empty()) {
        const bool shapefile = folded(file).ends_with(".shp");
        throw Failure(ErrorKind::kBadInput,
                      fmt::format("no coordinate system{}; give one with {}, or with crs in the world file",
                                  shapefile ? " (its .prj file is missing or unreadable)" : "", flag));
      }
      declared = &parsed;
    }
    auto& crs = by_wkt_[wkt_of(*declared)];
    if (!crs) {
      crs = std::make_shared<const Crs>(*declared);
      if (crs->has_ballpark_datum()) {
        warnings_.push_back(
            fmt::format("{}: PROJ has only a ballpark datum shift from \"{}\" to WGS 84, so places may be "
                        "hundreds of metres out; reproject the file with your region's parameters",
                        file, crs->name()));
      }
    }
    return crs;
  } catch (const Failure& failure) {
    throw Failure(ErrorKind::kBadInput, fmt::format("{}: {}", file, failure.what()));
  }
}

void read_crs(const std::string& text, OGRSpatialReference& reference) {
  const GdalErrors quiet;
  std::string definition(trimmed(text));
  if (parse_number(definition)) {
    definition.insert(0, "EPSG:");
  }
  if (reference.SetFromUserInput(definition.c_str(),
                                 OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) != OGRERR_NONE ||
      !places_data_on_earth(&reference)) {
    throw Failure(ErrorKind::kBadInput,
                  fmt::format("\"{}\" is not a geographic or projected coordinate system that PROJ knows; "
                              "give a code such as EPSG:32631",
                              valid_utf8(definition.substr(0, 80))));
  }
}

std::string wkt_of(const OGRSpatialReference& reference) {
  constexpr std::array<const char*, 2> kAsWkt2{"FORMAT=WKT2_2019", nullptr};
  char* text = nullptr;
  reference.exportToWkt(&text, kAsWkt2.data());
  std::string wkt = text != nullptr ? text : "";
  CPLFree(text);
  return wkt;
}

}  // namespace overland
