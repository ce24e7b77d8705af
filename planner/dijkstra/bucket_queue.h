#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/buffer_pool.h"
#include "planner/graph/cost.h"

namespace overland {

using NodeIndex = std::uint32_t;

struct QueueEntry {
  Cost label;
  NodeIndex node;
};

// Packs to the front the entries that are still their node's best. Half are not, which no branch could
// predict, so every entry is written and only those to keep are counted.
inline std::span<QueueEntry> drop_stale(std::span<QueueEntry> entries, const Cost* labels) {
  std::size_t live = 0;
  for (const QueueEntry entry : entries) {
    entries[live] = entry;
    live += static_cast<std::size_t>(labels[entry.node] == entry.label);
  }
  return entries.first(live);
}

// Labels offered to nodes: room for eight from each entry that a queue hands out at once.
struct Relaxations {
  std::array<Cost, 512> labels;
  std::array<NodeIndex, 512> nodes;
  std::size_t count = 0;
};

// A priority queue that sorts only as far as a bucket: within one, first in is first out. A search stays
// exact by expanding a node again when it improves, and by finishing the bucket that holds its answer.
class BucketQueue {
 public:
  static constexpr int kChunkEntries = 63;

  explicit BucketQueue(int bucket_bits) : bucket_bits_(bucket_bits) {}

  // A label below the current bucket joins that bucket.
  void push(QueueEntry entry) {
    const Cost number = std::max(entry.label >> bucket_bits_, current_);
    if (number - current_ >= kRingBuckets) [[unlikely]] {
      push_far(entry);
      return;
    }
    Bucket& bucket = ring_[number % kRingBuckets];
    if (bucket.next == bucket.end) [[unlikely]] {
      extend(bucket);
    }
    *bucket.next++ = entry;
    ++in_ring_;
  }

  // Queues each offer that beats its node's label, and lowers the label to it.
  void offer(const Relaxations& relaxations, Cost* labels);

  // Removes the oldest entries of the lowest bucket, at most kChunkEntries; valid until the next call.
  // Empty if every label that waits is above `limit`.
  std::span<QueueEntry> take(Cost limit);

  // No queued label is lower, except those that were below the current bucket when they joined it.
  Cost floor() const { return current_ << bucket_bits_; }

  // Visits every entry that waits, stale ones too.
  void for_each(const std::function<void(QueueEntry)>& visit) const;

  std::size_t size() const { return in_ring_ + far_.size(); }
  std::size_t memory_bytes() const {
    return slabs_.size() * sizeof(Slab) + far_.capacity() * sizeof(QueueEntry);
  }

 private:
  static constexpr Cost kRingBuckets = 256;

  struct alignas(64) Chunk {
    std::array<QueueEntry, kChunkEntries> entries;
    Chunk* later;
  };
  using Slab = std::array<Chunk, 128>;

  struct Bucket {
    QueueEntry* next = nullptr;
    QueueEntry* end = nullptr;
    Chunk* oldest = nullptr;
    Chunk* newest = nullptr;
  };

  void extend(Bucket& bucket);
  void push_far(QueueEntry entry);
  void move_to(Cost number);

  int bucket_bits_;
  Cost current_ = 0;
  std::size_t in_ring_ = 0;
  std::array<Bucket, kRingBuckets> ring_{};
  std::vector<QueueEntry> far_;  // A heap of the labels beyond the ring.

  std::vector<Pooled<Slab, 64>> slabs_;
  std::size_t used_of_slab_ = 0;
  Chunk* free_ = nullptr;  // Last freed is first reused, while it is still in the processor's cache.
  Chunk* lent_ = nullptr;
};

}  // namespace overland
