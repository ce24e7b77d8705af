#include "terrain/import/rasters/height_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "terrain/elevation/page.h"
#include "terrain/elevation/raster_layer.h"
#include "terrain/gis/tags.h"

namespace overland {
namespace {

constexpr int kSamplesAcross = 8;
constexpr std::size_t kLeastSamples = 4;
// Enough to find a stray file, without comparing every pair in a stack of surveys.
constexpr int kMostComparisons = 4;
// Surveys of one place differ by the height of its trees and buildings, and by its relief within a cell.
constexpr double kSurveysDifferM = 40;
constexpr double kSurveysDifferByCell = 0.5;

bool is_on_same_grid(const GridFile& a, const GridFile& b) {
  const RasterHeader& first = a.file->header();
  const RasterHeader& second = b.file->header();
  return first.window.columns == second.window.columns && first.window.rows == second.window.rows &&
         distance(to_surface(a.footprint.centre), to_surface(b.footprint.centre)) <
             a.footprint.cell_width_m &&
         std::abs(a.footprint.cell_width_m / b.footprint.cell_width_m - 1) < 0.01;
}

// By how much two files differ on a quarter of the ground that they share. Empty if they share next to none.
std::optional<double> difference_m(const CandidateFile& a, const CandidateFile& b) {
  const bool a_is_smaller =
      Box::around(a.grid->footprint.points).radius_m() < Box::around(b.grid->footprint.points).radius_m();
  const RasterLayer smaller(a_is_smaller ? a.grid : b.grid);
  const RasterLayer larger(a_is_smaller ? b.grid : a.grid);
  std::vector<CellPoint> own;
  Window{0, 0, kSamplesAcross, kSamplesAcross}.for_each([&](int c, int r) {
    own.push_back({std::floor((c + 0.5) / kSamplesAcross * smaller.bounds().columns),
                   std::floor((r + 0.5) / kSamplesAcross * smaller.bounds().rows)});
  });
  std::vector<CellPoint> other(own.size());
  larger.locate(smaller.places(own), other);
  const auto cell_at = [](CellPoint point) {
    const Spot spot = Spot::at({point.column + 0.5, point.row + 0.5});
    return Window{spot.column, spot.row, 1, 1};
  };
  std::vector<double> differences;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (larger.touches(cell_at(other[i]))) {
      differences.push_back(
          std::abs(smaller.read(cell_at(own[i])).values[0] - larger.read(cell_at(other[i])).values[0]));
    }
  }
  std::erase_if(differences, [](double metres) { return std::isnan(metres); });
  std::ranges::sort(differences);
  return differences.size() < kLeastSamples ? std::nullopt
                                            : std::optional(differences[differences.size() * 3 / 4]);
}

double tolerance_m(const CandidateFile& a, const CandidateFile& b) {
  const auto cell_m = [](const CandidateFile& file) {
    return std::max(file.grid->footprint.cell_width_m, file.grid->footprint.cell_height_m);
  };
  return kSurveysDifferM +
         (is_on_same_grid(*a.grid, *b.grid) ? 0 : kSurveysDifferByCell * std::max(cell_m(a), cell_m(b)));
}

// A name alone is not enough: "north_slope.tif" may well be heights.
bool is_companion_of(const CandidateFile& file, const CandidateFile& heights) {
  if (is_named_like_a_companion(heights.grid->file->name())) {
    return false;
  }
  const bool same_grid = is_on_same_grid(*file.grid, *heights.grid);
  if (is_named_like_a_companion(file.grid->file->name())) {
    return same_grid || difference_m(file, heights) > tolerance_m(file, heights);
  }
  const RasterHeader& header = file.grid->file->header();
  return same_grid && file.source == heights.source && header.holds_bytes && header.scale == 1 &&
         !heights.grid->file->header().holds_bytes;
}

// False if they share no ground.
bool compare(const CandidateFile& a, const CandidateFile& b, Loading& loading) {
  const auto metres = difference_m(a, b);
  if (metres > tolerance_m(a, b)) {
    const std::string sentence =
        fmt::format("covers the same ground as {}, but differs from it by {:.0f} m or more over much of that",
                    b.grid->file->name(), metres.value_or(0));
    if (a.source == b.source) {
      throw Failure(
          ErrorKind::kBadInput,
          fmt::format("{}: {}. One may be a mask, or in other units; name only the files that hold heights",
                      a.grid->file->name(), sentence));
    }
    loading.warn(a.grid->file->name(),
                 sentence + "; check that both are heights, with the right unit and datum");
  }
  return metres.has_value();
}

}  // namespace

bool is_named_like_a_companion(const std::string& path) {
  const std::string name = folded(std::filesystem::path(path).filename().string());
  const std::string stem =
      name.substr(0, name.rfind('.', name.ends_with(".gz") ? name.size() - 4 : std::string::npos));
  const std::string last_word = stem.substr(stem.find_last_of("_.") + 1);
  const auto mentions = [&](std::string_view word) { return stem.find(word) != std::string::npos; };
  return std::ranges::any_of(std::array{"mask", "shade", "browse", "preview", "thumb", "quality",
                                        "worldcover", "slope", "aspect"},
                             mentions) ||
         is_among(last_word,
                  {
                      "edm",     "flm",       "hem", "wbm",     "acm",     "ql",   // Copernicus
                      "amp",     "am2",       "com", "cov",     "lsm",     "wam",  // TanDEM-X
                      "num",     "swb",       "att", "err",     "msk",     "stk",  // ASTER, NASADEM and ALOS
                      "count",   "countmt",   "mad", "mindate", "maxdate", "matchtag",  // ArcticDEM and REMA
                      "ortho",   "tid",       "sid", "upa",     "upg",     "wth",
                      "hnd",     "dir",  // Those, GEBCO and MERIT
                      "qa",      "qc",        "hs",  "std",     "error",   "uncertainty",
                      "density", "intensity",
                  });
}

std::vector<bool> find_height_files(std::span<const CandidateFile> files, Loading& loading) {
  std::vector<Box> boxes;
  for (const CandidateFile& file : files) {
    boxes.push_back(Box::around(file.grid->footprint.points).with_bulge());
  }
  const BoxIndex index(boxes);
  std::vector<std::vector<std::uint32_t>> near(files.size());
  std::vector<bool> holds_heights(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    index.find(boxes[i], near[i]);
    holds_heights[i] = std::ranges::none_of(
        near[i], [&](std::uint32_t other) { return is_companion_of(files[i], files[other]); });
    if (!holds_heights[i]) {
      loading.report.left_out.push_back(
          {files[i].grid->file->name(), "a mask, quality layer or preview beside the heights", 1});
    }
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    int compared = 0;
    for (const std::uint32_t other : near[i]) {
      if (other > i && holds_heights[i] && holds_heights[other] && compared < kMostComparisons) {
        compared += compare(files[i], files[other], loading) ? 1 : 0;
      }
    }
  }
  return holds_heights;
}

}  // namespace overland
