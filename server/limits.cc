#include "server/limits.h"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace overland {
namespace {

// A job that has not yet counted as long has had no time to fill more than this.
constexpr std::size_t kShortPlanMb = 24;
constexpr std::size_t kRoomyPlanMb = 256;
constexpr std::size_t kLeastSharedMb = 64;

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

Expected<MemoryShares> share_memory(std::size_t budget_mb, std::size_t taken_mb, int workers) {
  const std::size_t fixed_mb = taken_mb + workers * kShortPlanMb;
  if (budget_mb < fixed_mb + kLeastSharedMb) {
    return bad_input(fmt::format(
        "a memory budget of {} MB is too small for these worlds and {} threads; give --memory-mb {} "
        "or more, fewer --threads or a smaller --elevation-cache-mb",
        budget_mb, workers, fixed_mb + kLeastSharedMb));
  }
  const std::size_t shared_mb = budget_mb - fixed_mb;
  const std::size_t requests_mb = shared_mb / 8;
  const std::size_t caches_mb = shared_mb / 4;
  const std::size_t plans_mb = shared_mb - requests_mb - caches_mb;
  const int long_plans = std::clamp(static_cast<int>(plans_mb / kRoomyPlanMb), 1, 2 * workers);
  return MemoryShares{.requests_bytes = requests_mb * kBytesPerMb,
                      .caches_bytes = caches_mb * kBytesPerMb,
                      .plan_bytes = plans_mb / long_plans * kBytesPerMb,
                      .long_plans = long_plans};
}

std::size_t available_memory_mb() {
  std::size_t bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
  for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::size_t limit = 0; std::ifstream(file) >> limit) {
      bytes = std::min(bytes, limit);
    }
  }
  return bytes / kBytesPerMb;
}

int available_cores() {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  if (long quota = 0, period = 0; std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, (quota + period - 1) / period);
  }
  return static_cast<int>(std::max(cores, 1L));
}

std::size_t resident_memory_bytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * page_bytes();
}

}  // namespace overland
