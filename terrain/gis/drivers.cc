#include "terrain/gis/drivers.h"

#include <gdal_frmts.h>
#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <memory>

#include "terrain/gis/confinement.h"

namespace overland {
namespace {

struct Driver {
  const char* name;
  void (*add)();
};

constexpr std::array<Driver, 18> kDrivers{{{"VRT", GDALRegister_VRT},
                                           {"GTiff", GDALRegister_GTiff},
                                           {"COG", GDALRegister_COG},
                                           {"DTED", GDALRegister_DTED},
                                           {"SRTMHGT", GDALRegister_SRTMHGT},
                                           {"USGSDEM", GDALRegister_USGSDEM},
                                           {"AAIGrid", GDALRegister_AAIGrid},
                                           {"AIG", GDALRegister_AIGrid},
                                           {"HFA", GDALRegister_HFA},
                                           {"MEM", GDALRegister_MEM},
                                           {"GPKG", RegisterOGRGeoPackage},
                                           {"ESRI Shapefile", RegisterOGRShape},
                                           {"GeoJSON", RegisterOGRGeoJSON},
                                           {"FlatGeobuf", RegisterOGRFlatGeobuf},
                                           {"OpenFileGDB", RegisterOGROpenFileGDB},
                                           {"LIBKML", RegisterOGRLIBKML},
                                           {"KML", RegisterOGRKML},
                                           {"Memory", RegisterOGRMEM}}};

// A list of allowed drivers does not pass to the files that a file names, such as a VRT's sources. This sees
// those too, since GDAL offers every file to its first driver, and tries no other after a failure.
GDALDataset* open_if_confined(GDALOpenInfo* file) {
  if (!Confinement::holds_this_thread()) {
    return nullptr;
  }
  std::array<const char*, kDrivers.size() + 1> allowed{};
  std::ranges::transform(kDrivers, allowed.begin(), &Driver::name);
  // The call that we are inside will list and share the dataset, if it was asked to.
  const unsigned flags =
      (static_cast<unsigned>(file->nOpenFlags) & ~unsigned{GDAL_OF_SHARED}) | GDAL_OF_INTERNAL;
  GDALDataset* dataset = GDALDataset::Open(file->pszFilename, flags, allowed.data(), file->papszOpenOptions,
                                           file->AreSiblingFilesLoaded() ? file->GetSiblingFiles() : nullptr);
  if (dataset == nullptr) {
    // This tells no error handler, since GDAL also looks for files that need not exist.
    CPLErrorSetState(CE_Failure, CPLE_OpenFailed, "not a local file in a format that Overland reads");
  }
  return dataset;
}

// GDAL only appends, so the drivers that it has already are moved behind the new one. GDALAllRegister() keeps
// a driver that it does not know in front.
void register_first(std::unique_ptr<GDALDriver> driver) {
  GDALDriverManager& manager = *GetGDALDriverManager();
  for (int before = manager.RegisterDriver(driver.release()); before > 0; --before) {
    GDALDriver* other = manager.GetDriver(0);
    manager.DeregisterDriver(other);
    manager.RegisterDriver(other);
  }
}

}  // namespace

void register_drivers() {
  auto gate = std::make_unique<GDALDriver>();
  gate->SetDescription("Overland");
  gate->SetMetadataItem(GDAL_DMD_LONGNAME, "Keeps Overland's own reading to local files");
  gate->SetMetadataItem(GDAL_DCAP_RASTER, "YES");
  gate->SetMetadataItem(GDAL_DCAP_VECTOR, "YES");
  gate->pfnOpen = open_if_confined;
  register_first(std::move(gate));
  for (const Driver& driver : kDrivers) {
    driver.add();
  }
}

}  // namespace overland
