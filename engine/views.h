#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "base/control.h"
#include "base/lru_cache.h"
#include "planner/model/request.h"
#include "terrain/world.h"

namespace overland {

// The observers' views that were used last, within a budget of memory. Thread-safe.
class Views {
 public:
  explicit Views(std::size_t budget_bytes) : kept_(budget_bytes) {}

  // Fills in a mover's `views`, and works out on this thread those that are not kept. Throws Interrupted or
  // Failure, as add_views() does.
  void add_to(Mover& mover, const World& world, const Control& control);

  // For when memory is short. Whoever holds a view keeps it.
  void drop_all();
  std::size_t memory_bytes() const;

 private:
  using Key = std::pair<std::array<double, 5>, std::string>;  // The viewpoint, and the world's version.

  std::shared_ptr<const View> find(const World& world, const Viewpoint& viewpoint, const Control& control);

  mutable std::mutex mutex_;
  LruCache<Key, std::shared_ptr<const View>> kept_;
};

}  // namespace overland
