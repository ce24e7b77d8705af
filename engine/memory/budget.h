#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "engine/memory/shares.h"

namespace overland {

// Bytes that count towards a total for as long as this exists. It may outlive the budget that gave it.
class Lease {
 public:
  using Total = std::shared_ptr<std::atomic<std::size_t>>;

  Lease() = default;
  explicit Lease(Total total) : total_(std::move(total)) {}
  Lease(Lease&& other) noexcept { *this = std::move(other); }
  Lease& operator=(Lease&& other) noexcept;
  ~Lease();

  // Adds bytes, and returns the new total of all leases.
  std::size_t grow(std::size_t bytes);
  std::size_t bytes() const { return bytes_; }

 private:
  Total total_;
  std::size_t bytes_ = 0;
};

// An encoded reply, which counts against the budget until the last holder lets go of it.
struct Payload {
  std::string bytes;
  std::shared_ptr<const Lease> lease;  // May be null.
};

// Keeps the process within its memory. Thread-safe.
//
// Requests and replies each have a share, and are refused beyond it. Shares cannot count everything, so work
// also checks the process's resident memory as it goes. At the ceiling, idle memory is freed, and if that is
// not enough the work is refused. Every refusal is a Failure of kind kOverLimit.
class MemoryBudget {
 public:
  // `drop_caches` frees what can be made again. It is called from any thread that checks.
  MemoryBudget(const MemoryShares& shares, std::function<void()> drop_caches);

  const MemoryShares& shares() const { return shares_; }

  // For a request that takes this much once parsed.
  Lease lease_request(std::size_t bytes);

  // An empty lease for a reply of about this size. Small replies have part of the share to themselves, so
  // that large unread ones do not shut them out.
  Lease lease_reply(std::size_t expected_bytes) const;
  // A reply may pass its share only while it is alone there.
  void grow_reply(Lease& lease, std::size_t expected_bytes, std::size_t more_bytes) const;
  // Counts a reply that is already made.
  Payload hold_reply(std::string bytes) const;

  // Sets aside memory that is about to be filled in one step. Keep the lease until it has been.
  [[nodiscard]] Lease make_room(std::size_t bytes);

  // For a running job to call often. It reads the resident memory about once a millisecond.
  void check(bool is_long_job);

  std::size_t unread_reply_bytes() const { return *small_replies_ + *large_replies_; }

 private:
  using Clock = std::chrono::steady_clock;

  void require_under(std::size_t ceiling_bytes);
  bool is_over(std::size_t ceiling_bytes);

  const MemoryShares shares_;
  const std::function<void()> drop_caches_;
  const Lease::Total requests_;
  const Lease::Total small_replies_;
  const Lease::Total large_replies_;
  const Lease::Total set_aside_;
  std::atomic<std::size_t> resident_bytes_ = 0;  // As last read.
  std::atomic<Clock::time_point> next_reading_;
};

}  // namespace overland
