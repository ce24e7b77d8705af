#include "engine/memory/machine.h"

#include <malloc.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "engine/validation/limits.h"

namespace overland {
namespace {

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace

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

void return_free_memory() { malloc_trim(0); }

// Left alone, glibc raises these two as far as 32 and 64 MB.
void keep_little_free_memory() {
  constexpr int kMb = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 4 * kMb);  // NOLINT(concurrency-mt-unsafe)
  mallopt(M_TRIM_THRESHOLD, 8 * kMb);  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace overland
