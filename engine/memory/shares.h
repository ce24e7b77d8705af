#pragma once

#include <cstddef>

#include "base/error.h"
#include "engine/validation/limits.h"

namespace overland {

// One budget, shared out.
struct MemoryShares {
  std::size_t requests_bytes = 256 * kBytesPerMb;  // All live calls' requests, once parsed.
  std::size_t caches_bytes = 1024 * kBytesPerMb;   // What calls leave behind for later ones.
  std::size_t plan_bytes = 1024 * kBytesPerMb;     // Each long plan's search.
  int long_plans = 2;                              // How many may be under way at once.
};

// Shares out what is left of `budget_mb` after `taken_mb`: the program, its worlds and the elevation cache.
Expected<MemoryShares> share_memory(std::size_t budget_mb, std::size_t taken_mb, int workers);

}  // namespace overland
