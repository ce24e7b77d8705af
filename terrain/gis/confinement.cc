#include "terrain/gis/confinement.h"

#include <cpl_http.h>
#include <ogr_srs_api.h>

#include <array>
#include <mutex>
#include <utility>

namespace overland {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 4> kOptions{{
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},  // It would write beside the user's file.
    {"VRT_SHARED_SOURCE", "NO"},               // Shared sources are not safe to read from several threads.
}};

// How many confinements live on this thread.
int& depth() {
  thread_local int count = 0;
  return count;
}

CPLHTTPResult* refuse_fetch(const char* /*url*/, CSLConstList options, GDALProgressFunc /*progress*/,
                            void* /*progress_data*/, CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                            void* /*data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  if (CSLFetchNameValue(options, "CLOSE_PERSISTENT") == nullptr) {
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup(Confinement::kNoNetwork);
    CPLError(CE_Failure, CPLE_AppDefined, "%s", Confinement::kNoNetwork);
  }
  return result;
}

// Keeps PROJ off the network while any thread is confined, and then puts it back as it was.
void count_confined_threads(int change) {
  static std::mutex mutex;
  static int threads = 0;
  static bool was_on = false;
  const std::scoped_lock lock(mutex);
  threads += change;
  if (change > 0 && OSRGetPROJEnableNetwork() != 0) {
    was_on = true;
    OSRSetPROJEnableNetwork(FALSE);
  } else if (threads == 0 && std::exchange(was_on, false)) {
    OSRSetPROJEnableNetwork(TRUE);
  }
}

}  // namespace

Confinement::Confinement() {
  if (depth() == 0) {
    for (const auto& [key, value] : kOptions) {
      options_.emplace_back(key, value, false);
    }
    CPLHTTPPushFetchCallback(refuse_fetch, nullptr);
    count_confined_threads(1);
  }
  ++depth();
}

Confinement::~Confinement() {
  if (--depth() == 0) {
    count_confined_threads(-1);
    CPLHTTPPopFetchCallback();
  }
}

bool Confinement::holds_this_thread() { return depth() > 0; }

}  // namespace overland
