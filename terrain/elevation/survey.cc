#include "terrain/elevation/survey.h"

#include <cmath>
#include <numbers>

#include "terrain/elevation/mosaic.h"

namespace overland {
namespace {

constexpr std::size_t kSurveyedCells = 100'000'000;

void add_to_survey(const Cells<float>& cells, ElevationSurvey& survey) {
  survey.cells += cells.values.size();
  for (const double height_m : cells.values) {
    if (std::isnan(height_m)) {
      ++survey.void_cells;
    } else {
      survey.lowest_m = std::min(survey.lowest_m.value_or(height_m), height_m);
      survey.highest_m = std::max(survey.highest_m.value_or(height_m), height_m);
    }
  }
}

}  // namespace

ElevationSurvey survey_elevation(const Mosaic& mosaic) {
  constexpr int kBlockCells = 512;
  const std::size_t total = mosaic.cell_count();
  const double share = std::min(1.0, static_cast<double>(kSurveyedCells) / static_cast<double>(total));
  ElevationSurvey survey{.sampled = share < 1};
  double phase = 0;
  for (const Mosaic::Layer& layer : mosaic.layers()) {
    for (const RasterLayer::Member& member : layer.raster_layer.members()) {
      const Window& whole = member.grid->file->header().window;
      Window{0, 0, (whole.columns - 1) / kBlockCells + 1, (whole.rows - 1) / kBlockCells + 1}.for_each(
          [&](int c, int r) {
            // Steps of the golden ratio spread the blocks evenly, and fall in with no row length.
            if (phase < share) {
              const Window block{c * kBlockCells, r * kBlockCells, kBlockCells, kBlockCells};
              add_to_survey(member.grid->read(block.within(whole)), survey);
            }
            phase = std::fmod(phase + std::numbers::phi, 1);
          });
    }
  }
  return survey;
}

}  // namespace overland
