#include "terrain/gis/shapefile.h"

#include <fmt/format.h>

#include "base/text.h"
#include "terrain/gis/byte_stream.h"

namespace overland {
namespace {

constexpr std::size_t kDbfHeaderBytes = 32;
constexpr std::size_t kShxHeaderBytes = 100;
constexpr std::size_t kShxRecordBytes = 8;

std::string with_ending(const std::string& path, std::string_view ending) {
  return path.substr(0, path.size() - ending.size()).append(ending);
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) {
    value = value << 8U | static_cast<unsigned char>(bytes[i]);
  }
  return value;
}

std::uint64_t count_shapes(const DataFile& file) {
  const std::uint64_t bytes = std::max(ByteStream(with_ending(file.gdal_path, "shx")).size(),
                                       ByteStream(with_ending(file.gdal_path, "SHX")).size());
  return bytes < kShxHeaderBytes ? 0 : (bytes - kShxHeaderBytes) / kShxRecordBytes;
}

// Empty if nothing is wrong.
std::string fault_of(ByteStream& dbf, std::uint64_t shapes) {
  const std::string header = dbf.read(kDbfHeaderBytes);
  if (header.size() < kDbfHeaderBytes) {
    return header.empty() ? "is empty" : "is cut short";
  }
  const std::uint64_t records = little_endian(header.substr(4, 4));
  const std::uint64_t header_bytes = little_endian(header.substr(8, 2));
  const std::uint64_t record_bytes = little_endian(header.substr(10, 2));
  if (header_bytes < kDbfHeaderBytes || dbf.size() < header_bytes + records * record_bytes) {
    return "is damaged or cut short";
  }
  return records < shapes ? fmt::format("is cut short, with attributes for {} of {} shapes", records, shapes)
                          : "";
}

}  // namespace

std::optional<std::string> check_shapefile_attributes(const DataFile& file) {
  if (!folded(file.name).ends_with(".shp")) {
    return std::nullopt;
  }
  for (const std::string_view ending : {"dbf", "DBF"}) {
    ByteStream dbf(with_ending(file.gdal_path, ending));
    if (!dbf.is_open()) {
      continue;
    }
    if (const std::string fault = fault_of(dbf, count_shapes(file)); !fault.empty()) {
      throw unreadable(with_ending(file.name, ending),
                       fault + ", so the shapefile's attributes are lost; copy or download it again");
    }
    return std::nullopt;
  }
  return fmt::format("{} is missing or unreadable, so the features have no classes, bridges or limits",
                     std::filesystem::path(with_ending(file.name, "dbf")).filename().string());
}

}  // namespace overland
