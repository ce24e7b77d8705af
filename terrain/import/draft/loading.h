#pragma once

#include <memory>
#include <string>
#include <utility>

#include "base/digest.h"
#include "base/error.h"
#include "terrain/elevation/page_cache.h"
#include "terrain/geo/box_index.h"
#include "terrain/gis/crs.h"
#include "terrain/import/draft/sources.h"
#include "terrain/report.h"

namespace overland {

// What the steps of one load share.
struct Loading {
  std::shared_ptr<PageCache> cache;
  LoadProgress progress;
  std::function<void(std::size_t bytes)> make_room;
  CrsSet systems;
  Digest content;
  WorldReport report;
  BoxIndex terrain;  // A box for each elevation file.

  void warn(const std::string& file, const std::string& sentence) {
    report.warnings.push_back(file + ": " + sentence);
  }
};

}  // namespace overland
