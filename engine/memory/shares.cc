#include "engine/memory/shares.h"

#include <fmt/core.h>

#include <algorithm>

namespace overland {
namespace {

// A job that has not yet counted as long has had no time to fill more than this.
constexpr std::size_t kShortPlanMb = 24;
constexpr std::size_t kRoomyPlanMb = 256;
constexpr std::size_t kLeastSharedMb = 64;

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
                      .replies_bytes = caches_mb * kBytesPerMb,
                      .plan_bytes = plans_mb / long_plans * kBytesPerMb,
                      .long_plans = long_plans,
                      .ceiling_bytes = (budget_mb - workers * kShortPlanMb) * kBytesPerMb,
                      .short_job_ceiling_bytes = (budget_mb - workers * kShortPlanMb / 2) * kBytesPerMb};
}

}  // namespace overland
