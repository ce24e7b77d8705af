#include "terrain/gis/byte_stream.h"

#include <cpl_vsi.h>

#include "base/text.h"
#include "terrain/gis/gdal_access.h"

namespace overland {

ByteStream::ByteStream(const std::string& gdal_path) : path_(gdal_path) {
  const GdalErrors quiet;
  if (VSILFILE* stream = VSIFOpenL(gdal_path.c_str(), "rb")) {
    stream_.reset(stream, VSIFCloseL);
  }
}

std::string ByteStream::read(std::size_t count) {
  if (!stream_) {
    return {};
  }
  const GdalErrors quiet;
  std::string bytes(count, '\0');
  bytes.resize(VSIFReadL(bytes.data(), 1, count, static_cast<VSILFILE*>(stream_.get())));
  return bytes;
}

std::uint64_t ByteStream::size() const {
  VSIStatBufL status{};
  return VSIStatL(path_.c_str(), &status) == 0 ? status.st_size : 0;
}

std::optional<OsmFormat> osm_format_of(const DataFile& file) {
  const std::string head = ByteStream(file.gdal_path).read(4096);
  if (head.find("OSMHeader") < 32) {
    return OsmFormat::kPbf;
  }
  const bool is_xml = head.find('<') < 16 && head.find("<kml") == std::string::npos;
  const bool is_osm = head.find("<osm") != std::string::npos || folded(file.name).ends_with(".osm");
  return is_xml && is_osm ? std::optional(OsmFormat::kXml) : std::nullopt;
}

}  // namespace overland
