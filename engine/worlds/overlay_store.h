#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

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
  struct Entry {
    std::string hash;
    std::shared_ptr<const Overlay> overlay;
    std::size_t bytes = 0;
  };

  const std::size_t budget_bytes_;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The last used is first.
  std::unordered_map<std::string, std::list<Entry>::iterator> by_hash_;
  std::size_t bytes_ = 0;
};

}  // namespace overland
