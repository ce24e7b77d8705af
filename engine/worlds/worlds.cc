#include "engine/worlds/worlds.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/validation/status.h"
#include "planner/metrics/plugin.h"
#include "terrain/import/world_file.h"
#include "terrain/sample/sample.h"

namespace overland {
namespace {

using Paths = std::vector<std::filesystem::path>;

std::size_t choose_cache_mb(const WorldsOptions& options) {
  if (options.elevation_cache_mb) {
    return *options.elevation_cache_mb;
  }
  std::optional<std::size_t> most;
  for (const auto& file : options.files) {
    most = std::max(most, or_throw(read_world_file(file)).elevation_cache_mb);
  }
  return most.value_or(options.default_elevation_cache_mb);
}

Paths joined(Paths first, const Paths& second) {
  for (const auto& path : second) {
    if (std::ranges::find(first, path) == first.end()) {
      first.push_back(path);
    }
  }
  return first;
}

}  // namespace

Worlds::Worlds(WorldsOptions options)
    : options_(std::move(options)), cache_mb_(choose_cache_mb(options_)), cache_(make_page_cache(cache_mb_)) {
  worlds_.resize(std::max<std::size_t>(1, options_.files.size()));
}

Expected<std::unique_ptr<Worlds>> Worlds::load(WorldsOptions options) try {
  std::unique_ptr<Worlds> worlds(new Worlds(std::move(options)));
  for (std::size_t index = 0; index < worlds->worlds_.size(); ++index) {
    worlds->publish(index, worlds->load_one(index, {.progress = worlds->options_.progress}));
  }
  worlds->options_.progress = nullptr;
  return worlds;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

Worlds::Pinned Worlds::load_one(std::size_t index, LoadOptions loading) const {
  const bool is_sample = options_.files.empty() && options_.sources.elevation.empty();
  const WorldFile file = index < options_.files.size() ? or_throw(read_world_file(options_.files[index]))
                                                       : WorldFile{.name = is_sample ? "sample" : "default",
                                                                   .sources = options_.sources,
                                                                   .crs = is_sample ? kSampleCrs : ""};
  auto served = std::make_shared<ServedWorld>();
  served->name = file.name;
  served->crs = file.crs;
  served->metrics = options_.metrics;
  for (const auto& library : joined(file.metric_plugins, options_.metric_plugins)) {
    or_throw(load_metric_plugin(library, served->metrics));
  }
  loading.cache = cache_;
  served->world = or_throw(is_sample ? load_sample(loading) : load_world(file.sources, loading));
  served->profiles =
      or_throw(ProfileSet::load(joined(file.profiles, options_.profiles), *served->world, served->metrics));
  return served;
}

// The old version is swapped into `world`, so that it is freed after the mutex is unlocked.
void Worlds::publish(std::size_t index, Pinned world) {
  const std::lock_guard lock(mutex_);
  for (std::size_t other = 0; other < worlds_.size(); ++other) {
    if (other != index && worlds_[other] && worlds_[other]->name == world->name) {
      throw Failure(
          ErrorKind::kBadInput,
          fmt::format("two worlds are named \"{}\"; give one another `name` in its file", world->name));
    }
  }
  worlds_[index].swap(world);
}

Worlds::Pinned Worlds::find(std::string_view name, std::string_view field) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string_view> names;
  for (const Pinned& world : worlds_) {
    if (name.empty() || world->name == name) {
      return world;
    }
    names.push_back(world->name);
  }
  throw Failure(ErrorKind::kBadInput,
                fmt::format("{}: there is no \"{}\"; give one of {}", field, name, fmt::join(names, ", ")));
}

std::vector<Worlds::Pinned> Worlds::all() const {
  const std::lock_guard lock(mutex_);
  return worlds_;
}

Expected<void> Worlds::reload(std::size_t index, const LoadOptions& loading) try {
  publish(index, load_one(index, loading));
  return {};
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
} catch (const std::exception& fault) {
  return tl::unexpected(Error{.kind = ErrorKind::kUnreadable, .message = fault.what()});
}

}  // namespace overland
