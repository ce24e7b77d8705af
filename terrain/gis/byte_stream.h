#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "terrain/gis/data_files.h"

namespace overland {

// A file's bytes, through any zip archive or gzip. Serves one thread at a time.
class ByteStream {
 public:
  explicit ByteStream(const std::string& gdal_path);

  bool is_open() const { return stream_ != nullptr; }
  // Fewer than `count` only at the end, and none if the file could not be opened.
  std::string read(std::size_t count);
  // Slow for a gzipped file.
  std::uint64_t size() const;

 private:
  std::string path_;
  std::shared_ptr<void> stream_;
};

enum class OsmFormat : std::uint8_t { kXml, kPbf };

// By the file's first bytes. Empty if it is no OpenStreetMap file.
std::optional<OsmFormat> osm_format_of(const DataFile& file);

}  // namespace overland
