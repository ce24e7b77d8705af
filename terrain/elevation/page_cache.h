#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "base/lru_cache.h"
#include "terrain/elevation/page.h"

namespace overland {

// The pages last used, within a budget. A page that is dropped lives on for whoever holds it. Thread-safe.
class PageCache {
 public:
  explicit PageCache(std::size_t budget_bytes) : pages_(budget_bytes) {}

  // `owner` tells raster layers apart. It must call forget() before its address can be used again.
  std::shared_ptr<const SheetPage> find(const void* owner, PageKey key);
  void keep(const void* owner, PageKey key, std::shared_ptr<const SheetPage> page);
  void forget(const void* owner);

  std::size_t bytes_held() const;

 private:
  using Key = std::pair<std::uintptr_t, PageKey>;

  mutable std::mutex mutex_;
  LruCache<Key, std::shared_ptr<const SheetPage>> pages_;
};

}  // namespace overland
