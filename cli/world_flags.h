#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "engine/worlds/worlds.h"

namespace overland {

// The flags that say which terrain to load.
class WorldFlags {
 public:
  void declare(Flags& flags);

  bool any_given() const;

  // Shows its progress if it is slow and there is a terminal. Throws Failure.
  std::unique_ptr<Worlds> load(std::size_t default_elevation_cache_mb = kDefaultElevationCacheMb) const;

 private:
  using Paths = std::vector<Flags::Path>;

  bool describes_files() const;
  WorldSources sources() const;

  WorldsOptions options_;
  Paths dems_;
  Paths features_;
  Paths roads_;
  Paths rivers_;
  Paths water_;
  Paths barriers_;
  std::string vertical_datum_;
  std::string dem_crs_;
  std::string features_crs_;
  Flags::Path geoid_;
  std::optional<int> fill_voids_cells_;
  std::optional<int> cache_mb_;
};

}  // namespace overland
