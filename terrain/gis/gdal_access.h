#pragma once

#include <cpl_error.h>
#include <gdal_priv.h>

#include <string>

#include "terrain/gis/data_files.h"

namespace overland {

// Registers the drivers that we read with and no others, and cuts GDAL and PROJ off from the network, for the
// whole process. Call it before any other use of GDAL; later calls do nothing.
void start_gdal();

// While one lives, what GDAL says on this thread is kept from stderr, and its first failure is remembered.
class GdalErrors {
 public:
  GdalErrors();
  ~GdalErrors();
  GdalErrors(const GdalErrors&) = delete;
  GdalErrors& operator=(const GdalErrors&) = delete;

  bool failed() const { return !first_.empty(); }
  std::string cause() const { return failed() ? first_ : "GDAL gave no cause"; }
  void clear() { first_.clear(); }

 private:
  static void note(CPLErr level, CPLErrorNum number, const char* message);

  std::string first_;
};

// Throws a Failure that says whether the file is empty, damaged or of another kind.
GDALDatasetUniquePtr open_dataset(const DataFile& file, DataKind kind, CSLConstList options = nullptr);

}  // namespace overland
