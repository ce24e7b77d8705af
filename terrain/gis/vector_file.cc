#include "terrain/gis/vector_file.h"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <cmath>
#include <map>

#include "base/text.h"
#include "terrain/gis/gdal_access.h"

namespace overland {
namespace {

constexpr double kCurveStepDeg = 2;

// Reads "key"=>"value","key"=>"value", which is how converters pack the rarer OSM tags into one attribute.
void add_packed_tags(std::string_view text, Tags& tags) {
  std::size_t at = 0;
  const auto quoted = [&] {
    std::string word;
    at = std::min(text.find('"', at), text.size());
    for (++at; at < text.size() && text[at] != '"'; ++at) {
      if (text[at] == '\\' && at + 1 < text.size()) {
        ++at;
      }
      word += text[at];
    }
    ++at;
    return word;
  };
  while (at < text.size()) {
    const std::string key = folded(quoted());
    tags.add(key, quoted());
  }
}

struct LayerReader {
  OGRLayer* layer = nullptr;
  std::string name;
  std::vector<std::string> keys;
  std::shared_ptr<const Crs> crs;
  bool is_projected_json = false;
  std::int64_t read = 0;

  void read_tags(const OGRFeature& feature, Tags& tags) {
    for (int i = static_cast<int>(keys.size()); i < feature.GetFieldCount(); ++i) {
      keys.push_back(folded(decode_text(feature.GetFieldDefnRef(i)->GetNameRef())));
    }
    tags.clear();
    for (int i = 0; i < feature.GetFieldCount(); ++i) {
      if (!feature.IsFieldSetAndNotNull(i)) {
        continue;
      }
      if (keys[i] == "all_tags" || keys[i] == "other_tags") {
        add_packed_tags(decode_text(feature.GetFieldAsString(i)), tags);
      } else if (feature.GetFieldDefnRef(i)->GetType() == OFTReal) {
        tags.add(keys[i], fmt::format("{:.15g}", feature.GetFieldAsDouble(i)));  // With no trailing zeros.
      } else {
        tags.add(keys[i], decode_text(feature.GetFieldAsString(i)));
      }
    }
  }
};

class ShapeReader {
 public:
  explicit ShapeReader(const Crs& crs) : crs_(&crs) {}

  SourceShape read(const OGRGeometry& geometry) {
    if (geometry.hasCurveGeometry() != 0) {
      add(*OGRGeometryUniquePtr(geometry.getLinearGeometry(kCurveStepDeg)));
    } else {
      add(geometry);
    }
    return shape_.off_earth ? SourceShape{.off_earth = true} : std::move(shape_);
  }

 private:
  SurfaceLine placed(std::vector<double> x, std::vector<double> y) {
    crs_->to_lon_lat(x, y);
    SurfaceLine line(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      shape_.off_earth |= std::isnan(x[i]);
      line[i] = to_surface({.latitude_deg = y[i], .longitude_deg = x[i]});
    }
    return line;
  }

  SurfaceLine placed(const OGRSimpleCurve& curve) {
    std::vector<double> x(curve.getNumPoints());
    std::vector<double> y(x.size());
    curve.getPoints(x.data(), sizeof(double), y.data(), sizeof(double));
    return placed(std::move(x), std::move(y));
  }

  void add(const OGRGeometry& geometry) {
    if (geometry.IsEmpty() != 0) {
      return;
    }
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (type == wkbPoint) {
      shape_.points.push_back(placed({geometry.toPoint()->getX()}, {geometry.toPoint()->getY()}).front());
    } else if (type == wkbLineString) {
      shape_.lines.push_back(placed(*geometry.toSimpleCurve()));
    } else if (OGR_GT_IsSubClassOf(type, wkbPolygon) != 0) {
      auto& rings = shape_.polygons.emplace_back();
      for (const OGRLinearRing* ring : *geometry.toPolygon()) {
        rings.push_back(placed(*ring));
      }
    } else if (OGR_GT_IsSubClassOf(type, wkbPolyhedralSurface) != 0) {
      for (const OGRPolygon* face : *geometry.toPolyhedralSurface()) {
        add(*face);
      }
    } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection) != 0) {
      for (const OGRGeometry* part : *geometry.toGeometryCollection()) {
        add(*part);
      }
    }
  }

  const Crs* crs_;
  SourceShape shape_;
};

// GDAL takes GeoJSON with no "crs" member to be in degrees, even where its numbers show otherwise.
bool is_projected_json(OGRLayer& layer) {
  const OGRSpatialReference* reference = layer.GetSpatialRef();
  OGREnvelope box;
  const bool beyond_degrees = reference != nullptr && reference->IsGeographic() != 0 &&
                              layer.GetExtent(&box) == OGRERR_NONE &&
                              std::min(std::abs(box.MinY), std::abs(box.MaxY)) > 360;
  layer.ResetReading();
  return beyond_degrees;
}

class FileReader {
 public:
  FileReader(const DataFile& file, const std::string& crs, CrsSet& systems)
      : file_(&file),
        crs_(&crs),
        systems_(&systems),
        dataset_(open_dataset(file, DataKind::kVector)),
        driver_(dataset_->GetDriverName()) {
    for (OGRLayer* layer : dataset_->GetLayers()) {
      layers_[layer] = {.layer = layer,
                        .name = decode_text(layer->GetName()),
                        .is_projected_json = driver_ == "GeoJSON" && is_projected_json(*layer)};
    }
  }

  void read(const std::function<void(Record&)>& visit) {
    Record record;
    OGRLayer* layer = nullptr;
    while (const OGRFeatureUniquePtr feature = next(layer, record.progress)) {
      LayerReader& reader = layers_.at(layer);
      const OGRGeometry* geometry = feature->GetGeometryRef();
      record.layer = reader.name;
      record.number = feature->GetFID() == OGRNullFID ? reader.read : feature->GetFID();
      record.dimension = geometry == nullptr || geometry->IsEmpty() != 0 ? -1 : geometry->getDimension();
      record.shape = [&] { return ShapeReader(crs_of(reader)).read(*geometry); };
      reader.read_tags(*feature, record.tags);
      ++reader.read;
      visit(record);
    }
    for (const auto& [source, reader] : layers_) {
      if (driver_ == "FlatGeobuf" && reader.read < source->GetFeatureCount(FALSE)) {
        fail("features are missing");
      }
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw unreadable(file_->name, "cannot be read to its end, and may be damaged or cut short: " + cause);
  }

  OGRFeatureUniquePtr next(OGRLayer*& layer, double& progress) {
    const GdalErrors errors;
    OGRFeatureUniquePtr feature(dataset_->GetNextFeature(&layer, &progress, nullptr, nullptr));
    progress = std::clamp(progress, 0.0, 1.0);
    // A shapefile has no way to say that it ends too soon, except by an error at one feature.
    if (errors.failed() && (!feature || driver_ == "ESRI Shapefile")) {
      fail(errors.cause());
    }
    return feature;
  }

  const Crs& crs_of(LayerReader& reader) {
    if (!reader.crs) {
      const OGRSpatialReference* declared =
          reader.is_projected_json ? nullptr : reader.layer->GetSpatialRef();
      reader.crs = systems_->of_file(file_->name, declared, *crs_, "--features-crs");
    }
    return *reader.crs;
  }

  const DataFile* file_;
  const std::string* crs_;
  CrsSet* systems_;
  GDALDatasetUniquePtr dataset_;
  std::string driver_;
  std::map<OGRLayer*, LayerReader> layers_;
};

}  // namespace

void read_vector_file(const DataFile& file, const std::string& crs, CrsSet& systems,
                      const std::function<void(Record&)>& visit) {
  const GdalErrors quiet;
  FileReader(file, crs, systems).read(visit);
}

}  // namespace overland
