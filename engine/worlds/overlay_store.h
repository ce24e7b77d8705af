#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <string>

#include "base/lru_cache.h"
#include "planner/model/overlay.h"

namespace overland {

// The overlays last put or used, by the hash of their content, within a budget of memory. Thread-safe.
class OverlayStore {
 public:
  explicit OverlayStore(std::size_t budget_bytes);

  // Returns its SHA-256, in hexadecimal. Throws Refused if it alone is over the budget.
  std::string put(std::shared_ptr<const Overlay> overlay);

  // Null if it is not here.
  std::shared_ptr<const Overlay> find(const std::string& hash);

 private:
  std::mutex mutex_;
  LruCache<std::string, std::shared_ptr<const Overlay>> by_hash_;
};

}  // namespace overland
