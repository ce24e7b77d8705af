#pragma once

#include <cpl_error.h>
#include <gdal_priv.h>

#include <string>

#include "terrain/gis/confinement.h"
#include "terrain/gis/data_files.h"

namespace overland {

// Every use of GDAL is made while one of these lives. It starts GDAL if need be, and holds this thread under
// Confinement. What GDAL says on the thread is kept from stderr, and its first failure is remembered.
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

  Confinement confinement_;
  std::string first_;
};

// Throws a Failure that says whether the file is empty, damaged or of another kind.
GDALDatasetUniquePtr open_dataset(const DataFile& file, DataKind kind, CSLConstList options = nullptr);

}  // namespace overland
