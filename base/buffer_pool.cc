#include "base/buffer_pool.h"

namespace overland {
namespace {

struct Pools {
  std::mutex mutex;
  std::vector<std::function<void()>> emptiers;
};

// Never destroyed, as the pools themselves are not.
Pools& pools() {
  static auto* const only = new Pools;
  return *only;
}

}  // namespace

void free_pooled_buffers() {
  std::unique_lock lock(pools().mutex);
  const auto emptiers = pools().emptiers;
  lock.unlock();
  for (const auto& empty_it : emptiers) {
    empty_it();
  }
}

void register_buffer_pool(std::function<void()> empty_it) {
  const std::scoped_lock lock(pools().mutex);
  pools().emptiers.push_back(std::move(empty_it));
}

}  // namespace overland
