#include "terrain/import/rasters/load_rasters.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "terrain/import/rasters/datums.h"
#include "terrain/import/rasters/height_files.h"

namespace overland {
namespace {

// Up to this size a mosaic is read whole at load, which takes a moment. It shows damage at once, and gives a
// version that depends on nothing but the cells.
constexpr std::size_t kSmallMosaicCells = 8'000'000;

using GridFiles = std::vector<std::shared_ptr<const GridFile>>;

// Says each thing once, however many tiles it is true of.
class Warnings {
 public:
  void add(const std::string& file, const std::string& sentence) { files_[sentence].push_back(file); }
  void pass_to(Loading& loading) const {
    for (const auto& [sentence, files] : files_) {
      loading.warn(files.size() == 1 ? files[0] : fmt::format("{} and {} more", files[0], files.size() - 1),
                   sentence);
    }
  }

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

std::shared_ptr<GridFile> open_grid(const DataFile& file, const std::string& crs, const char* crs_flag,
                                    Loading& loading) {
  auto grid = std::make_shared<GridFile>();
  grid->file = RasterFile::open(file, crs, crs_flag, loading.systems);
  grid->footprint = GridFootprint::of(*grid->file);
  return grid;
}

void read_as_heights(GridFile& grid, const ElevationSource& source) {
  const RasterHeader& header = grid.file->header();
  if (header.is_picture) {
    throw unreadable(grid.file->name(), "is a colour picture; give a grid of heights");
  }
  if (source.fill_voids_cells < 0 || source.fill_voids_cells > kMaxFillVoidsCells) {
    throw Failure(ErrorKind::kBadInput,
                  fmt::format("{}: cannot fill voids of {} cells; give 0 to {}", source.path.string(),
                              source.fill_voids_cells, kMaxFillVoidsCells));
  }
  grid.holds_heights = true;
  grid.nodata = source.nodata;
  grid.fill_voids_cells = source.fill_voids_cells;
  grid.metres_per_unit = source.metres_per_unit.value_or(header.metres_per_unit.value_or(1));
}

void warn_of_unit(const GridFile& grid, const ElevationSource& source, Warnings& warnings) {
  const RasterHeader& header = grid.file->header();
  if (!source.metres_per_unit && !header.metres_per_unit &&
      (header.crs->is_in_feet() || !header.unit.empty())) {
    warnings.add(
        grid.file->name(),
        fmt::format("{}; taking heights as metres. Set height_unit in the world file if they are not",
                    header.unit.empty() ? "its coordinates are in feet, but its heights have no unit"
                                        : "its unit \"" + header.unit + "\" is not known"));
  }
}

ElevationFileReport describe(const GridFile& grid, const Datum& datum) {
  const RasterHeader& header = grid.file->header();
  return {.path = grid.file->name(),
          .format = header.format,
          .crs = header.crs->name(),
          .columns = header.window.columns,
          .rows = header.window.rows,
          .cell_width_m = grid.footprint.cell_width_m,
          .cell_height_m = grid.footprint.cell_height_m,
          .extent = grid.footprint.extent,
          .vertical_datum = datum.name,
          .vertical_datum_assumed = datum.assumed};
}

void add_settings(const GridFile& grid, Digest& digest) {
  const RasterHeader& header = grid.file->header();
  digest.add(header.crs->wkt());
  for (const double number : header.placement.t) {
    digest.add(number);
  }
  for (const double number : {header.scale, header.offset, grid.metres_per_unit,
                              grid.nodata.value_or(HUGE_VAL), 1.0 * grid.fill_voids_cells}) {
    digest.add(number);
  }
  // Also shows that the geoid reaches the file's corners.
  for (const int row : {0, header.window.rows - 1}) {
    for (const int column : {0, header.window.columns - 1}) {
      Cells<float> corner({column, row, 1, 1}, 0);
      grid.raise(corner);
      digest.add(corner.values[0]);
    }
  }
}

// Adds a mosaic to the world's version, and reads it if it is small.
void add_to_version(const Mosaic& mosaic, Loading& loading) {
  const std::size_t total = mosaic.cell_count();
  std::size_t done = 0;
  for (std::size_t layer = 0; layer < mosaic.layers().size(); ++layer) {
    for (const RasterLayer::Member& member : mosaic.layers()[layer].raster_layer.members()) {
      add_settings(*member.grid, loading.content);
      if (total > kSmallMosaicCells) {
        continue;
      }
      pages_of(member.window.grown(1)).for_each([&](int c, int r) {
        loading.progress("reading " + member.grid->file->name(),
                         static_cast<double>(done) / static_cast<double>(total));
        loading.content.add_bytes(std::as_bytes(std::span(mosaic.page(layer, {c, r})->values)));
        const Window own = PageKey{c, r}.own_cells().within(member.window);
        done += own.empty() ? 0 : own.size();
      });
    }
  }
}

// Fingerprints are taken as each file is opened, since it may be closed again before the size is known.
std::unique_ptr<const Mosaic> make_mosaic(const GridFiles& files, const Digest& fingerprints,
                                          Loading& loading) {
  auto mosaic = std::make_unique<const Mosaic>(files, loading.cache);
  add_to_version(*mosaic, loading);
  if (mosaic->cell_count() > kSmallMosaicCells) {
    loading.content.add(fingerprints.value());
  }
  return mosaic;
}

void warn_of_voids(const GridFiles& files, bool all_read, Warnings& warnings) {
  for (const auto& grid : files) {
    if (const double value = grid->undeclared_void; value != 0) {
      warnings.add(grid->file->name(),
                   fmt::format("cells of {:g} are not declared as nodata; taking them as voids", value));
    } else if (!all_read && !grid->file->header().marks_voids && !grid->nodata) {
      warnings.add(grid->file->name(),
                   "declares no nodata; any cells of -32768, -32767, -9999 or other "
                   "impossible heights will be taken as voids");
    }
  }
}

void note_coverage(const GridFiles& files, Loading& loading) {
  std::vector<Extent> extents;
  std::vector<Box> boxes;
  for (const auto& grid : files) {
    extents.push_back(grid->footprint.extent);
    const Box box = Box::around(grid->footprint.points);
    boxes.push_back(box.grown(box.radius_m() * box.radius_m() / 1e8));  // The bulge between its points.
  }
  loading.report.extent = joint_extent(extents);
  loading.terrain = BoxIndex(boxes);
  std::ranges::stable_sort(loading.report.elevation, {}, [](const ElevationFileReport& file) {
    return std::round(8 * std::log2(file.cell_width_m * file.cell_height_m));
  });
}

struct OpenedFiles {
  std::vector<CandidateFile> files;
  std::vector<Datum> datums;
  std::vector<std::uint64_t> fingerprints;
};

void open_heights(const DataFile& file, std::span<const ElevationSource> sources, std::size_t index,
                  Datums& datums, Loading& loading, OpenedFiles& opened) {
  const auto grid = open_grid(file, sources[index].crs, "--dem-crs", loading);
  read_as_heights(*grid, sources[index]);
  const Datum datum = datums.of(*grid, sources[index]);
  grid->geoid = datum.geoid;
  Digest fingerprint;
  grid->file->add_fingerprint(fingerprint);
  opened.files.push_back({grid, index});
  opened.datums.push_back(datum);
  opened.fingerprints.push_back(fingerprint.value());
}

OpenedFiles open_elevation(std::span<const ElevationSource> sources, Loading& loading) {
  OpenedFiles opened;
  Datums datums;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const std::vector<DataFile> found = find_data_files(sources[index].path, DataKind::kRaster);
    const auto is_companion = [](const DataFile& file) { return is_named_like_a_companion(file.name); };
    for (std::size_t i = 0; i < found.size(); ++i) {
      loading.progress("opening " + sources[index].path.string(),
                       static_cast<double>(i) / static_cast<double>(found.size()));
      try {
        open_heights(found[i], sources, index, datums, loading, opened);
      } catch (const Failure&) {
        // A preview is a picture, and often has no place on the Earth.
        if (!is_companion(found[i]) || std::ranges::all_of(found, is_companion)) {
          throw;
        }
        loading.report.left_out.push_back(
            {found[i].name, "named like a preview or mask, and not readable as heights", 1});
      }
    }
  }
  return opened;
}

// Leaves out the files that are nowhere on the elevation.
std::unique_ptr<const Mosaic> load_values(std::span<const RasterFileSource> sources, const std::string& name,
                                          Loading& loading) {
  GridFiles files;
  Digest fingerprints;
  Geodetic centre;
  for (const auto& [file, crs] : sources) {
    const auto grid = open_grid(file, crs, "GDAL's gdal_edit.py -a_srs", loading);
    const bool reaches = loading.terrain.overlaps(Box::around(grid->footprint.points).with_bulge());
    if (reaches) {
      files.push_back(grid);
      grid->file->add_fingerprint(fingerprints);
    }
    centre = grid->footprint.centre;
  }
  if (files.empty()) {
    throw Failure(
        ErrorKind::kBadInput,
        fmt::format("{}: lies around {:.4f},{:.4f}, nowhere on the elevation; check its coordinate system",
                    sources.back().file.name, centre.latitude_deg, centre.longitude_deg));
  }
  loading.content.add(name);
  return make_mosaic(files, fingerprints, loading);
}

}  // namespace

std::unique_ptr<const Mosaic> load_elevation(std::span<const ElevationSource> sources, Loading& loading) {
  if (sources.empty()) {
    throw Failure(ErrorKind::kBadInput, "the world has no elevation; give a file with --dem");
  }
  const OpenedFiles opened = open_elevation(sources, loading);
  const std::vector<bool> holds_heights = find_height_files(opened.files, loading);
  GridFiles files;
  Warnings warnings;
  Digest fingerprints;
  for (std::size_t i = 0; i < opened.files.size(); ++i) {
    if (!holds_heights[i]) {
      continue;
    }
    const GridFile& grid = *files.emplace_back(opened.files[i].grid);
    warn_of_unit(grid, sources[opened.files[i].source], warnings);
    if (!opened.datums[i].warning.empty()) {
      warnings.add(grid.file->name(), opened.datums[i].warning);
    }
    fingerprints.add(opened.fingerprints[i]);
    loading.report.elevation.push_back(describe(grid, opened.datums[i]));
  }
  note_coverage(files, loading);
  auto mosaic = make_mosaic(files, fingerprints, loading);
  warn_of_voids(files, mosaic->cell_count() <= kSmallMosaicCells, warnings);
  warnings.pass_to(loading);
  return mosaic;
}

std::unique_ptr<const Mosaic> load_raster(const RasterSource& source, Loading& loading) {
  std::vector<RasterFileSource> files;
  for (const DataFile& file : find_data_files(source.path, DataKind::kRaster)) {
    files.push_back({file, source.crs});
  }
  return load_values(files, source.name, loading);
}

std::unique_ptr<const Mosaic> load_land_cover(std::span<const RasterFileSource> files, Loading& loading) {
  return load_values(files, "land cover", loading);
}

}  // namespace overland
