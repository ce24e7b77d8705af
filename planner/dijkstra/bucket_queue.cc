#include "planner/dijkstra/bucket_queue.h"

#include <utility>

namespace overland {
namespace {

bool comes_later(QueueEntry a, QueueEntry b) {
  return std::pair(a.label, a.node) > std::pair(b.label, b.node);
}

}  // namespace

// A branch predictor cannot guess whether an offer beats its node's label. So every offer is written to its
// bucket, and the bucket's end advances only past those that do.
void BucketQueue::offer(const Relaxations& relaxations, Cost* labels) {
  const int bucket_bits = bucket_bits_;
  const Cost current = current_;
  std::size_t kept = 0;
  for (std::size_t i = 0, count = relaxations.count; i < count; ++i) {
    const QueueEntry entry{relaxations.labels[i], relaxations.nodes[i]};
    const Cost held = labels[entry.node];
    labels[entry.node] = std::min(held, entry.label);
    const auto wins = static_cast<std::size_t>(entry.label < held);
    const Cost number = std::max(entry.label >> bucket_bits, current);
    Bucket& bucket = ring_[number % kRingBuckets];
    if (number - current >= kRingBuckets || bucket.next == bucket.end) [[unlikely]] {
      if (wins != 0) {
        push(entry);
      }
      continue;
    }
    *bucket.next = entry;
    bucket.next += wins;
    kept += wins;
  }
  in_ring_ += kept;
}

std::span<QueueEntry> BucketQueue::take(Cost limit) {
  if (lent_ != nullptr) {
    lent_->later = free_;
    free_ = std::exchange(lent_, nullptr);
  }
  if (in_ring_ == 0) {
    if (far_.empty()) {
      return {};
    }
    move_to(far_.front().label >> bucket_bits_);
  }
  while (ring_[current_ % kRingBuckets].oldest == nullptr) {
    move_to(current_ + 1);
  }
  if (floor() > limit) {
    return {};
  }
  Bucket& bucket = ring_[current_ % kRingBuckets];
  lent_ = bucket.oldest;
  std::span<QueueEntry> taken = lent_->entries;
  if (lent_ == bucket.newest) {
    taken = {taken.data(), bucket.next};
    bucket = {};
  } else {
    bucket.oldest = lent_->later;
  }
  in_ring_ -= taken.size();
  return taken;
}

void BucketQueue::for_each(const std::function<void(QueueEntry)>& visit) const {
  for (const Bucket& bucket : ring_) {
    const Chunk* chunk = bucket.oldest;
    for (; chunk != bucket.newest; chunk = chunk->later) {
      std::ranges::for_each(chunk->entries, visit);
    }
    if (chunk != nullptr) {
      std::ranges::for_each(std::span<const QueueEntry>(chunk->entries.data(), bucket.next), visit);
    }
  }
  std::ranges::for_each(far_, visit);
}

void BucketQueue::move_to(Cost number) {
  current_ = number;
  while (!far_.empty() && (far_.front().label >> bucket_bits_) - current_ < kRingBuckets) {
    std::ranges::pop_heap(far_, comes_later);
    push(far_.back());
    far_.pop_back();
  }
}

void BucketQueue::push_far(QueueEntry entry) {
  far_.push_back(entry);
  std::ranges::push_heap(far_, comes_later);
}

void BucketQueue::extend(Bucket& bucket) {
  Chunk* chunk = free_;
  if (chunk != nullptr) {
    free_ = chunk->later;
  } else {
    if (slabs_.empty() || used_of_slab_ == std::tuple_size_v<Slab>) {
      slabs_.emplace_back();
      used_of_slab_ = 0;
    }
    chunk = &(*slabs_.back())[used_of_slab_++];
  }
  (bucket.newest != nullptr ? bucket.newest->later : bucket.oldest) = chunk;
  bucket.newest = chunk;
  bucket.next = chunk->entries.data();
  bucket.end = bucket.next + kChunkEntries;
}

}  // namespace overland
