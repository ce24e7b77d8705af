#include "engine/memory/budget.h"

#include <fmt/core.h>

#include <utility>

#include "base/buffer_pool.h"
#include "engine/memory/machine.h"

namespace overland {
namespace {

constexpr auto kReadingInterval = std::chrono::milliseconds(1);
constexpr std::size_t kSmallBytes = kBytesPerMb;
// Small replies get one part in this many of the replies' share.
constexpr std::size_t kSmallReplyShare = 4;

Lease::Total new_total() { return std::make_shared<std::atomic<std::size_t>>(0); }

std::size_t mb_above(std::size_t bytes) { return bytes / kBytesPerMb + 1; }

[[noreturn]] void refuse(const std::string& message) { throw Failure(ErrorKind::kOverLimit, message); }

}  // namespace

Lease& Lease::operator=(Lease&& other) noexcept {
  std::swap(total_, other.total_);
  std::swap(bytes_, other.bytes_);
  return *this;
}

Lease::~Lease() {
  if (total_) {
    *total_ -= bytes_;
  }
}

std::size_t Lease::grow(std::size_t bytes) {
  bytes_ += bytes;
  return *total_ += bytes;
}

MemoryBudget::MemoryBudget(const MemoryShares& shares, std::function<void()> drop_caches)
    : shares_(shares),
      drop_caches_(std::move(drop_caches)),
      requests_(new_total()),
      small_replies_(new_total()),
      large_replies_(new_total()),
      set_aside_(new_total()) {}

Lease MemoryBudget::lease_request(std::size_t bytes) {
  if (bytes > shares_.requests_bytes) {
    refuse(
        fmt::format("the request would take {} MB, over the limit of {} MB that the server's memory budget "
                    "sets; split it",
                    mb_above(bytes), shares_.requests_bytes / kBytesPerMb));
  }
  Lease lease(requests_);
  if (lease.grow(bytes) > shares_.requests_bytes) {
    refuse(fmt::format("the queue is full, with {} MB of requests; try again shortly",
                       shares_.requests_bytes / kBytesPerMb));
  }
  return lease;
}

Lease MemoryBudget::lease_reply(std::size_t expected_bytes) const {
  return Lease(expected_bytes <= kSmallBytes ? small_replies_ : large_replies_);
}

void MemoryBudget::grow_reply(Lease& lease, std::size_t expected_bytes, std::size_t more_bytes) const {
  const std::size_t small_share = shares_.replies_bytes / kSmallReplyShare;
  const std::size_t share = expected_bytes <= kSmallBytes ? small_share : shares_.replies_bytes - small_share;
  if (const std::size_t total = lease.grow(more_bytes); total > share && total > lease.bytes()) {
    refuse(
        fmt::format("there is no room for this reply until other clients have read {} MB of theirs; try "
                    "again shortly, or ask for fewer points",
                    mb_above(total - lease.bytes())));
  }
}

Payload MemoryBudget::hold_reply(std::string bytes) const {
  Lease lease = lease_reply(bytes.size());
  grow_reply(lease, bytes.size(), bytes.size());
  return {std::move(bytes), std::make_shared<Lease>(std::move(lease))};
}

Lease MemoryBudget::make_room(std::size_t bytes) {
  if (bytes <= kSmallBytes || shares_.ceiling_bytes == kNoCeiling) {
    return {};
  }
  Lease lease(set_aside_);
  lease.grow(bytes);
  require_under(shares_.ceiling_bytes);
  return lease;
}

void MemoryBudget::check(bool is_long_job) {
  const std::size_t ceiling_bytes = is_long_job ? shares_.ceiling_bytes : shares_.short_job_ceiling_bytes;
  if (ceiling_bytes == kNoCeiling) {
    return;
  }
  const Clock::time_point now = Clock::now();
  if (now >= next_reading_.load()) {
    next_reading_ = now + kReadingInterval;
    resident_bytes_ = resident_memory_bytes();
  }
  // What is set aside is not held against a short job, which takes little and soon gives it back.
  if (resident_bytes_ + (is_long_job ? set_aside_->load() : 0) > ceiling_bytes) {
    require_under(ceiling_bytes);
  }
}

bool MemoryBudget::is_over(std::size_t ceiling_bytes) {
  resident_bytes_ = resident_memory_bytes();
  return resident_bytes_ + *set_aside_ > ceiling_bytes;
}

// Frees what is cheapest to get back first.
void MemoryBudget::require_under(std::size_t ceiling_bytes) {
  if (!is_over(ceiling_bytes)) {
    return;
  }
  free_pooled_buffers();
  return_free_memory();
  if (!is_over(ceiling_bytes)) {
    return;
  }
  drop_caches_();
  free_pooled_buffers();
  return_free_memory();
  if (is_over(ceiling_bytes)) {
    refuse(
        fmt::format("this needs more than is left of the memory budget, with {} MB in use; try again when "
                    "other calls have ended, ask for less, or raise --memory-mb",
                    resident_bytes_ / kBytesPerMb));
  }
}

}  // namespace overland
