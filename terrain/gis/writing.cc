#include "terrain/gis/writing.h"

#include <ogrsf_frmts.h>
#include <unistd.h>

#include "terrain/gis/crs.h"
#include "terrain/gis/gdal_access.h"

namespace overland {
namespace {

OGRSpatialReference reference_of(const std::string& crs) {
  OGRSpatialReference reference;
  read_crs(crs, reference);
  reference.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return reference;
}

// Writes beside the file and then renames, so that a failure leaves what was there. A link is written
// through.
template <class Write>
void write_whole(const std::filesystem::path& file, const Write& write) {
  const GdalErrors errors;
  std::error_code fault;
  const std::filesystem::path target =
      std::filesystem::weakly_canonical(std::filesystem::absolute(file), fault);
  if (std::error_code absent; fault || std::filesystem::is_other(target, absent)) {
    throw unreadable(file.string(), "cannot be written: " +
                                        (fault ? fault.message() : "it is a pipe or a device; give a file"));
  }
  const std::string part =
      target.parent_path() / (".part" + std::to_string(getpid()) + "." + target.filename().string());
  VSIUnlink(part.c_str());
  if (!write(part) || errors.failed() || VSIRename(part.c_str(), target.c_str()) != 0) {
    VSIUnlink(part.c_str());
    throw unreadable(file.string(), "cannot be written: " + errors.cause());
  }
}

bool add_feature(OGRLayer& layer, const WrittenFeature& written) {
  for (const auto& [key, value] : written.attributes) {
    OGRFieldDefn field(key.c_str(), OFTString);
    if (layer.FindFieldIndex(key.c_str(), TRUE) < 0 && layer.CreateField(&field) != OGRERR_NONE) {
      return false;
    }
  }
  OGRGeometry* geometry = nullptr;
  if (OGRGeometryFactory::createFromWkt(written.wkt.c_str(), nullptr, &geometry) != OGRERR_NONE) {
    return false;
  }
  OGRFeature feature(layer.GetLayerDefn());
  feature.SetGeometryDirectly(geometry);
  for (const auto& [key, value] : written.attributes) {
    feature.SetField(key.c_str(), value.c_str());
  }
  return layer.CreateFeature(&feature) == OGRERR_NONE;
}

// `describe(band)` is called before the cells are written.
template <class Value, class Describe>
void write_band(const std::filesystem::path& file, const Cells<Value>& cells, Placement placement,
                const std::string& crs, const Describe& describe) {
  constexpr GDALDataType kType = std::is_same_v<Value, float> ? GDT_Float32 : GDT_Byte;
  const OGRSpatialReference reference = reference_of(crs);
  write_whole(file, [&](const std::string& path) {
    const Window& w = cells.window;
    const GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
        path.c_str(), w.columns, w.rows, 1, kType, CPLStringList().AddString("TILED=YES").List()));
    if (!dataset) {
      return false;
    }
    dataset->SetGeoTransform(placement.t.data());
    dataset->SetSpatialRef(&reference);
    GDALRasterBand& band = *dataset->GetRasterBand(1);
    describe(band);
    // One call serves for reading too, so it wants a pointer that it could write through.
    return band.RasterIO(GF_Write, 0, 0, w.columns, w.rows, const_cast<Value*>(cells.values.data()),
                         w.columns, w.rows, kType, 0, 0, nullptr) == CE_None;
  });
}

}  // namespace

void write_geotiff(const std::filesystem::path& file, const Cells<float>& cells, const Placement& placement,
                   const std::string& crs, std::optional<double> nodata) {
  write_band(file, cells, placement, crs, [&](GDALRasterBand& band) {
    if (nodata) {
      band.SetNoDataValue(*nodata);
    }
  });
}

// GDAL would keep category names in a second file, so the legend goes in the band's description.
void write_geotiff(const std::filesystem::path& file, const Cells<std::uint8_t>& cells,
                   const Placement& placement, const std::string& crs, std::span<const MapClass> legend) {
  GDALColorTable colours;
  std::string description;
  int value = 0;
  for (const auto& [name, rgb] : legend) {
    const GDALColorEntry colour{rgb[0], rgb[1], rgb[2], 255};
    colours.SetColorEntry(++value, &colour);
    description += (value > 1 ? ", " : "") + std::to_string(value) + ' ' + std::string(name);
  }
  write_band(file, cells, placement, crs, [&](GDALRasterBand& band) {
    band.SetNoDataValue(0);
    band.SetColorTable(&colours);
    band.SetDescription(description.c_str());
  });
}

void write_geopackage(const std::filesystem::path& file, std::span<const WrittenFeature> features,
                      const std::string& crs) {
  OGRSpatialReference reference = reference_of(crs);
  write_whole(file, [&](const std::string& path) {
    const GDALDatasetUniquePtr dataset(
        GetGDALDriverManager()->GetDriverByName("GPKG")->Create(path.c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    if (!dataset || dataset->StartTransaction() != OGRERR_NONE) {
      return false;
    }
    for (const WrittenFeature& feature : features) {
      OGRLayer* layer = dataset->GetLayerByName(feature.layer.c_str());
      if (layer == nullptr) {
        layer = dataset->CreateLayer(feature.layer.c_str(), &reference, wkbUnknown,
                                     CPLStringList().AddString("SPATIAL_INDEX=NO").List());
      }
      if (layer == nullptr || !add_feature(*layer, feature)) {
        return false;
      }
    }
    return dataset->CommitTransaction() == OGRERR_NONE;
  });
}

}  // namespace overland
