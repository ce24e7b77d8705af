#pragma once

#include <cstddef>
#include <memory>

#include "base/error.h"
#include "terrain/import/draft/sources.h"
#include "terrain/world.h"

namespace overland {

// Holds the pages of elevation and rasters last used, within a budget. Worlds may share one.
class PageCache;
constexpr std::size_t kDefaultElevationCacheMb = 512;
std::shared_ptr<PageCache> make_page_cache(std::size_t budget_mb = kDefaultElevationCacheMb);
std::size_t bytes_held(const PageCache& cache);

struct LoadOptions {
  std::shared_ptr<PageCache> cache;  // Unset: one of its own, with the default budget.
  LoadProgress progress;
  // Told about how much more memory the load will take, before the steps that take it with no report of
  // progress. It may throw Failure to end the load.
  std::function<void(std::size_t bytes)> make_room;
};

// Vector files are read whole. Elevation and raster files are read as plans need them, so they must stay in
// place for as long as the world lives.
Expected<std::shared_ptr<const World>> load_world(const WorldSources& sources,
                                                  const LoadOptions& options = {});

}  // namespace overland
