#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "terrain/features/feature.h"

namespace overland {

// A raster of land cover classes, such as ESA WorldCover.
struct LandCoverRaster {
  std::size_t raster = 0;  // Into World::raster_names().
  // A cell's value, and what it stands for. These features have one of the world's types, but no id or shape.
  std::vector<std::pair<float, Feature>> classes;

  // Null for NaN, or for a value that is no class.
  const Feature* feature_of(float value) const {
    for (const auto& [known, feature] : classes) {
      if (known == value) {
        return &feature;
      }
    }
    return nullptr;
  }
};

}  // namespace overland
