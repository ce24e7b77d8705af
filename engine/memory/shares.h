#pragma once

#include <cstddef>
#include <limits>

#include "base/error.h"
#include "engine/validation/limits.h"

namespace overland {

constexpr std::size_t kNoCeiling = std::numeric_limits<std::size_t>::max();

// One budget, shared out. The defaults suit an engine inside a process that is not its own.
struct MemoryShares {
  std::size_t requests_bytes = 256 * kBytesPerMb;  // All live calls' requests, once parsed.
  std::size_t caches_bytes = 1024 * kBytesPerMb;   // What calls leave behind for later ones.
  std::size_t replies_bytes = 1024 * kBytesPerMb;  // Replies not yet read. The caches give way to them.
  std::size_t plan_bytes = 1024 * kBytesPerMb;     // Each long plan's search.
  int long_plans = 2;                              // How many may be under way at once.

  // The process's resident memory at which large work is refused, and at which all work is. What is left of
  // the budget above them is for whatever a job allocates between two checks.
  std::size_t ceiling_bytes = kNoCeiling;
  std::size_t short_job_ceiling_bytes = kNoCeiling;
};

// Shares out what is left of `budget_mb` after `taken_mb`: the program, its worlds and the elevation cache.
Expected<MemoryShares> share_memory(std::size_t budget_mb, std::size_t taken_mb, int workers);

}  // namespace overland
