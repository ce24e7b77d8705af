#include "terrain/gis/raster_file.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>
#include <sys/stat.h>

#include <cmath>
#include <deque>
#include <limits>

#include "base/text.h"
#include "terrain/gis/gdal_access.h"

namespace overland {
namespace {

constexpr std::size_t kMaxOpenFiles = 128;
constexpr int kMaxCellsAcross = 1 << 27;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

bool mentions(std::string_view text, std::string_view word) { return text.find(word) != text.npos; }

std::optional<double> length_of(const std::string& unit) {
  const std::string name = folded(unit);
  if (mentions(name, "foot") || mentions(name, "feet") || mentions(name, "ft")) {
    return mentions(name, "us") || mentions(name, "survey") ? 1200.0 / 3937 : 0.3048;
  }
  if (name == "m" || name.starts_with("met")) {
    return 1;
  }
  if (name == "dm" || name.starts_with("decimet")) {
    return 0.1;
  }
  if (name == "cm" || name.starts_with("centimet")) {
    return 0.01;
  }
  if (name == "mm" || name.starts_with("millimet")) {
    return 0.001;
  }
  return std::nullopt;
}

DeclaredDatum datum_of(const OGRSpatialReference* reference, std::string_view driver) {
  using Kind = DeclaredDatum::Kind;
  if (driver == "DTED" || driver == "SRTMHGT") {
    return {.kind = Kind::kEgm96};  // By their specifications.
  }
  if (reference == nullptr) {
    return {};
  }
  if (reference->IsCompound() == 0) {
    return {.kind = reference->GetAxesCount() == 3 ? Kind::kEllipsoid : Kind::kNone};
  }
  const auto attribute = [&](const char* key) {
    const char* value = reference->GetAttrValue(key);
    return value != nullptr ? decode_text(value) : "";
  };
  const std::string words = folded(attribute("VERT_CS") + " " + attribute("VERT_DATUM"));
  if (mentions(words, "egm96")) {
    return {.kind = Kind::kEgm96};
  }
  if (mentions(words, "ellipsoid")) {
    return {.kind = Kind::kEllipsoid};
  }
  if (words == "unknown_unknown") {
    return {};  // Written only to give the unit.
  }
  return {.kind = Kind::kOther, .name = attribute("VERT_CS"), .compound_wkt = wkt_of(*reference)};
}

void read_unit(GDALRasterBand& band, const OGRSpatialReference* reference, RasterHeader& header) {
  header.unit = decode_text(band.GetUnitType());
  header.metres_per_unit = length_of(header.unit);
  if (!header.metres_per_unit && reference != nullptr && reference->IsCompound() != 0) {
    header.metres_per_unit = reference->GetTargetLinearUnits("VERT_CS");
  }
}

RasterHeader header_of(GDALDataset& dataset, const std::string& name, const OGRSpatialReference* reference) {
  if (dataset.GetRasterCount() == 0) {
    throw unreadable(name, "holds no grid of values, or several; give one");
  }
  RasterHeader header{.format = dataset.GetDriver()->GetMetadataItem(GDAL_DMD_LONGNAME),
                      .window = {0, 0, dataset.GetRasterXSize(), dataset.GetRasterYSize()}};
  if (std::max(header.window.columns, header.window.rows) > kMaxCellsAcross) {
    throw unreadable(name, fmt::format("is over {} cells across; cut it into tiles", kMaxCellsAcross));
  }
  if (dataset.GetGeoTransform(header.placement.t.data()) != CE_None ||
      !std::isnormal(header.placement.determinant())) {
    throw unreadable(name, "does not say where its cells lie, or is cut short; give a georeferenced file");
  }
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  header.is_picture = dataset.GetRasterCount() >= 3 && band.GetColorInterpretation() == GCI_RedBand;
  header.holds_bytes = band.GetRasterDataType() == GDT_Byte;
  header.marks_voids = band.GetMaskFlags() != GMF_ALL_VALID;
  header.scale = band.GetScale();
  header.offset = band.GetOffset();
  header.datum = datum_of(reference, dataset.GetDriverName());
  read_unit(band, reference, header);
  return header;
}

template <class T>
bool read_cells(GDALRasterBand& band, GDALDataType type, Cells<T>& cells) {
  const Window& w = cells.window;
  return band.RasterIO(GF_Read, w.column, w.row, w.columns, w.rows, cells.values.data(), w.columns, w.rows,
                       type, 0, 0, nullptr) == CE_None;
}

bool mark_voids(GDALRasterBand& band, Cells<double>& cells) {
  int has_nodata = 0;
  double nodata = band.GetNoDataValue(&has_nodata);
  if (has_nodata != 0) {
    if (band.GetRasterDataType() == GDT_Float32) {
      nodata = GDALAdjustValueToDataType(GDT_Float32, nodata, nullptr, nullptr);
    }
    std::ranges::replace(cells.values, nodata, kNan);
  }
  if ((static_cast<unsigned>(band.GetMaskFlags()) & unsigned{GMF_ALL_VALID | GMF_NODATA}) != 0) {
    return true;
  }
  Cells<std::uint8_t> mask(cells.window, 0);
  if (!read_cells(*band.GetMaskBand(), GDT_Byte, mask)) {
    return false;
  }
  for (std::size_t i = 0; i < mask.values.size(); ++i) {
    if (mask.values[i] == 0) {
      cells.values[i] = kNan;
    }
  }
  return true;
}

}  // namespace

std::shared_ptr<const RasterFile> RasterFile::open(DataFile file, const std::string& crs,
                                                   const char* crs_flag, CrsSet& systems) {
  const GdalErrors quiet;
  const auto raster = std::make_shared<RasterFile>();
  raster->file_ = std::move(file);
  raster->stamp_ = stamp_of(raster->file_.disk_path);
  const std::scoped_lock lock(raster->mutex_);
  GDALDataset& dataset = raster->dataset();
  const OGRSpatialReference* declared = dataset.GetSpatialRef();
  // A CRS that the user gives may have a vertical part too.
  OGRSpatialReference given;
  const bool use_given = declared == nullptr && !crs.empty();
  if (use_given) {
    systems.of_file(raster->name(), nullptr, crs, crs_flag);
    read_crs(crs, given);
  }
  raster->header_ = header_of(dataset, raster->name(), use_given ? &given : declared);
  raster->header_.crs = systems.of_file(raster->name(), declared, crs, crs_flag);
  return raster;
}

RasterFile::Stamp RasterFile::stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return {};
  }
  return {status.st_ino, status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

GDALDataset& RasterFile::dataset() const {
  // An open file that was replaced or removed still gives its old content. One written over does not.
  const Stamp now = stamp_of(file_.disk_path);
  if (now != stamp_ && (!dataset_ || now.inode == stamp_.inode)) {
    throw unreadable(name(), "has changed or gone since the world was loaded; reload the world");
  }
  if (!dataset_) {
    dataset_ = open_dataset(file_, DataKind::kRaster);
    close_oldest();
  }
  return *dataset_;
}

void RasterFile::close_oldest() const {
  static std::mutex mutex;
  static std::deque<std::weak_ptr<const RasterFile>> opened;
  const std::scoped_lock lock(mutex);
  std::erase_if(opened, [](const auto& file) { return file.expired(); });
  for (std::size_t tries = opened.size(); tries > 0 && opened.size() >= kMaxOpenFiles; --tries) {
    const auto oldest = opened.front().lock();
    opened.pop_front();
    if (!oldest) {
      continue;
    }
    if (const std::unique_lock idle(oldest->mutex_, std::try_to_lock); idle) {
      oldest->dataset_.reset();
    } else {
      opened.push_back(oldest);
    }
  }
  opened.push_back(weak_from_this());
}

Cells<double> RasterFile::read(const Window& window) const {
  const std::scoped_lock lock(mutex_);
  const GdalErrors errors;
  GDALRasterBand& band = *dataset().GetRasterBand(1);
  Cells<double> cells(window, 0);
  // A VRT whose source is missing reports an error, yet succeeds with zeros.
  if (!read_cells(band, GDT_Float64, cells) || !mark_voids(band, cells) || errors.failed()) {
    band.FlushCache(false);  // So that the next read fails too.
    throw unreadable(name(), "cannot be read, and may be damaged or cut short: " + errors.cause());
  }
  return cells;
}

void RasterFile::add_fingerprint(Digest& digest) const {
  const std::scoped_lock lock(mutex_);
  const GdalErrors quiet;
  const CPLStringList parts(dataset().GetFileList());
  for (int i = 0; i < parts.size(); ++i) {
    VSIStatBufL status{};
    if (VSIStatL(parts[i], &status) != 0 || !VSI_ISREG(status.st_mode)) {
      continue;
    }
    digest.add(status.st_size);
    if (!std::string_view(parts[i]).starts_with("/vsimem/")) {
      digest.add(status.st_mtime);
    }
    VSILFILE* stream = VSIFOpenL(parts[i], "rb");
    if (stream == nullptr) {
      continue;
    }
    std::string head(std::size_t{1} << 16U, '\0');
    head.resize(VSIFReadL(head.data(), 1, head.size(), stream));
    VSIFCloseL(stream);
    digest.add(head);
  }
}

}  // namespace overland
