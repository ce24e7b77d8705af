#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "planner/metrics/registry.h"
#include "planner/profiles/profiles.h"
#include "terrain/import/load.h"
#include "terrain/world.h"

namespace overland {

// A world with all that requests may name in it. Immutable: a reload makes another.
struct ServedWorld {
  std::string name;
  std::shared_ptr<const World> world;
  std::string crs;  // For projected positions that name none. May be empty.
  MetricRegistry metrics;
  ProfileSet profiles;
};

// Where an engine's worlds come from. With neither files nor sources, the built-in sample.
struct WorldsOptions {
  std::vector<std::filesystem::path> files;  // World files.
  WorldSources sources;                      // With no files: one world, named "default".
  // For every world, beside those that its file names.
  std::vector<std::filesystem::path> profiles;
  std::vector<std::filesystem::path> metric_plugins;
  MetricRegistry metrics;  // What each world offers before its plug-ins.
  // All worlds share one cache. Unset: the most that a world file asks for, else the default below.
  std::optional<std::size_t> elevation_cache_mb;
  std::size_t default_elevation_cache_mb = kDefaultElevationCacheMb;
  LoadProgress progress;  // Of the first load only.
};

// The named worlds of an engine. Thread-safe.
class Worlds {
 public:
  using Pinned = std::shared_ptr<const ServedWorld>;

  static Expected<std::unique_ptr<Worlds>> load(WorldsOptions options);

  // An empty name means the first. Throws Failure, naming the request's `field`, if there is no such world.
  Pinned find(std::string_view name, std::string_view field = "world") const;
  std::vector<Pinned> all() const;

  // Reads the files of one of all() again. If that fails, the world stays as it was. Whoever has pinned the
  // old version keeps it. The cache of `loading` is ignored. For one thread at a time.
  Expected<void> reload(std::size_t index, const LoadOptions& loading);

  std::size_t elevation_cache_mb() const { return cache_mb_; }
  std::size_t elevation_cache_bytes_held() const { return bytes_held(*cache_); }

 private:
  explicit Worlds(WorldsOptions options);
  Pinned load_one(std::size_t index, LoadOptions loading) const;
  void publish(std::size_t index, Pinned world);

  WorldsOptions options_;
  std::size_t cache_mb_;
  std::shared_ptr<PageCache> cache_;
  mutable std::mutex mutex_;
  std::vector<Pinned> worlds_;
};

}  // namespace overland
