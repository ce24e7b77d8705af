#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace overland {

enum class DataKind : std::uint8_t { kRaster, kVector };

struct DataFile {
  std::string name;       // For messages.
  std::string gdal_path;  // Absolute, and through any archive.
  std::string disk_path;  // The file itself, or the archive that holds it.
};

// The file itself; or, sorted, the files of this kind in a folder or zip archive, at any depth.
// Vector data includes GeoTIFFs, which may be land cover. Throws Failure if there are none.
std::vector<DataFile> find_data_files(const std::filesystem::path& path, DataKind kind);

inline Failure unreadable(std::string_view file, std::string_view cause) {
  return {ErrorKind::kUnreadable, std::string(file) + ": " + std::string(cause)};
}

}  // namespace overland
