#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "terrain/elevation/page.h"

namespace overland {

// The pages last used, within a budget. A page that is dropped lives on for whoever holds it. Thread-safe.
class PageCache {
 public:
  explicit PageCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // `owner` tells sheets apart. It must call forget() before its address can be used again.
  std::shared_ptr<const SheetPage> find(const void* owner, PageKey key);
  void keep(const void* owner, PageKey key, std::shared_ptr<const SheetPage> page);
  void forget(const void* owner);

  std::size_t bytes_held() const;

 private:
  using Key = std::pair<std::uintptr_t, PageKey>;
  struct Entry {
    Key key;
    std::shared_ptr<const SheetPage> page;
    std::size_t bytes = 0;
  };

  void drop(std::list<Entry>::iterator entry);

  std::size_t budget_bytes_;
  mutable std::mutex mutex_;
  std::size_t bytes_held_ = 0;
  std::list<Entry> by_use_;  // Latest first.
  std::map<Key, std::list<Entry>::iterator> by_key_;
};

}  // namespace overland
