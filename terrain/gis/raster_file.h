#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/digest.h"
#include "terrain/geo/cells.h"
#include "terrain/gis/crs.h"
#include "terrain/gis/data_files.h"

class GDALDataset;

namespace overland {

// What a file says that its heights are above.
struct DeclaredDatum {
  enum class Kind : std::uint8_t { kNone, kEgm96, kEllipsoid, kOther };
  Kind kind = Kind::kNone;
  std::string name;
  std::string compound_wkt;
};

struct RasterHeader {
  std::string format;
  Window window;  // Starts at (0, 0).
  Placement placement;
  std::shared_ptr<const Crs> crs;
  bool is_picture = false;   // Its bands are colours.
  bool holds_bytes = false;  // Whole numbers up to 255, as masks and classes are.
  bool marks_voids = false;
  double scale = 1;
  double offset = 0;
  std::string unit;                       // As declared. May be empty.
  std::optional<double> metres_per_unit;  // Empty if `unit` is not a known length.
  DeclaredDatum datum;
};

// The first band of a raster file. Only so many are held open at once, in the whole process. Thread-safe.
class RasterFile : public std::enable_shared_from_this<RasterFile> {
 public:
  // `crs` is for a file that has none, and `crs_flag` is how a user gives it. Throws Failure.
  static std::shared_ptr<const RasterFile> open(DataFile file, const std::string& crs, const char* crs_flag,
                                                CrsSet& systems);

  const std::string& name() const { return file_.name; }
  const RasterHeader& header() const { return header_; }

  // Values as stored, and NaN where the file declares a void. Throws Failure, also if the file has changed.
  Cells<double> read(const Window& window) const;

  // Adds the sizes, dates and first bytes of the file and of those that it refers to.
  void add_fingerprint(Digest& digest) const;

 private:
  struct Stamp {
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modified_ns = 0;
    friend bool operator==(const Stamp&, const Stamp&) = default;
  };

  static Stamp stamp_of(const std::string& path);
  GDALDataset& dataset() const;
  void close_oldest() const;

  DataFile file_;
  RasterHeader header_;
  Stamp stamp_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<GDALDataset> dataset_;
};

}  // namespace overland
