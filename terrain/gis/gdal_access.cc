#include "terrain/gis/gdal_access.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_vsi.h>
#include <cpl_vsi_virtual.h>
#include <fmt/format.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>
#include "terrain/gis/byte_stream.h"

namespace overland {
namespace {

// Our own cache holds the pages. GDAL's need only hold the strips or tiles under the few being read.
constexpr std::int64_t kGdalCacheBytes = std::int64_t{64} << 20U;

constexpr const char* kNoNetwork = "it refers to the network, and Overland reads only local files";

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList options, GDALProgressFunc /*progress*/,
                            void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                            void* /*data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  if (CSLFetchNameValue(options, "CLOSE_PERSISTENT") == nullptr) {
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup(kNoNetwork);
    CPLError(CE_Failure, CPLE_AppDefined, "%s", kNoNetwork);
  }
  return result;
}

// Every file system that is not known to be local is replaced, so a newer GDAL's are refused too.
void refuse_remote_file_systems() {
  constexpr std::array<std::string_view, 7> kLocal{"/vsimem/",     "/vsizip/",    "/vsigzip/",  "/vsitar/",
                                                   "/vsisubfile/", "/vsisparse/", "/vsistdout/"};
  // GDAL keeps pointers to the prefixes until it is unloaded.
  static auto* const prefixes = new std::set<std::string>{"/vsicurl?", "/vsicurl/", "/vsicurl_streaming/"};
  const CPLStringList known(VSIGetFileSystemsPrefixes());
  for (int i = 0; i < known.size(); ++i) {
    if (std::ranges::find(kLocal, known[i]) == kLocal.end()) {
      prefixes->insert(known[i]);
    }
  }
  VSIFilesystemPluginCallbacksStruct* refusal = VSIAllocFilesystemPluginCallbacksStruct();
  refusal->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
  refusal->open = [](void*, const char*, const char*) -> void* {
    CPLError(CE_Failure, CPLE_OpenFailed, "%s", kNoNetwork);
    errno = EACCES;
    return nullptr;
  };
  // GDAL forgets a handler that is replaced, which a leak checker would report.
  static auto* const replaced = new std::vector<VSIFilesystemHandler*>();
  for (const std::string& prefix : *prefixes) {
    replaced->push_back(VSIFileManager::GetHandler(prefix.c_str()));
    VSIInstallPluginHandler(prefix.c_str(), refusal);
  }
  VSIFreeFilesystemPluginCallbacksStruct(refusal);
}

void configure_gdal() {
  for (const auto add :
       {GDALRegister_VRT, GDALRegister_GTiff, GDALRegister_COG, GDALRegister_DTED, GDALRegister_SRTMHGT,
        GDALRegister_USGSDEM, GDALRegister_AAIGrid, GDALRegister_AIGrid, GDALRegister_HFA, GDALRegister_MEM,
        RegisterOGRGeoPackage, RegisterOGRShape, RegisterOGRGeoJSON, RegisterOGRFlatGeobuf,
        RegisterOGROpenFileGDB, RegisterOGRLIBKML, RegisterOGRKML, RegisterOGRMEM}) {
    add();
  }
  CPLHTTPSetFetchCallback(refuse_fetch, nullptr);
  refuse_remote_file_systems();
  OSRSetPROJEnableNetwork(FALSE);
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
  CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");  // It would write beside the user's file.
  // Sources that VRTs share are not safe to read from several threads.
  CPLSetConfigOption("VRT_SHARED_SOURCE", "NO");
  if (CPLGetConfigOption("GDAL_CACHEMAX", nullptr) == nullptr) {
    GDALSetCacheMax64(kGdalCacheBytes);
  }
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

void start_gdal() {
  static std::once_flag once;
  std::call_once(once, configure_gdal);
}

GdalErrors::GdalErrors() {
  start_gdal();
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
