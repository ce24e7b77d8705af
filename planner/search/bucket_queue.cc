#include "planner/search/bucket_queue.h"

#include <utility>

namespace overland {
namespace {

bool comes_later(Entry a, Entry b) { return std::pair(a.key, a.node) > std::pair(b.key, b.node); }

}  // namespace

// Whether an offer wins is a coin toss to a branch predictor, so it is kept by moving on the end of a list.
void BucketQueue::offer(std::span<Entry> offers, Cost* keys) {
  std::size_t kept = 0;
  for (const Entry entry : offers) {
    const std::int64_t saving = std::int64_t{entry.key} - keys[entry.node];
    keys[entry.node] += static_cast<Cost>(saving & (saving >> 63));
    offers[kept] = entry;
    kept -= static_cast<std::size_t>(saving >> 63);
  }
  std::size_t best = 0;
  for (const Entry entry : offers.first(kept)) {
    offers[best] = entry;
    best += static_cast<std::size_t>(keys[entry.node] == entry.key);
  }
  for (const Entry entry : offers.first(best)) {
    push(entry);
  }
}

std::span<Entry> BucketQueue::take(Cost limit) {
  if (lent_ != nullptr) {
    lent_->later = free_;
    free_ = std::exchange(lent_, nullptr);
  }
  if (in_ring_ == 0) {
    if (far_.empty()) {
      return {};
    }
    move_to(far_.front().key >> bucket_bits_);
  }
  while (ring_[current_ % kRingBuckets].oldest == nullptr) {
    move_to(current_ + 1);
  }
  if (floor() > limit) {
    return {};
  }
  Bucket& bucket = ring_[current_ % kRingBuckets];
  lent_ = bucket.oldest;
  std::span<Entry> taken = lent_->entries;
  if (lent_ == bucket.newest) {
    taken = {taken.data(), bucket.next};
    bucket = {};
  } else {
    bucket.oldest = lent_->later;
  }
  in_ring_ -= taken.size();
  return taken;
}

void BucketQueue::for_each(const std::function<void(Entry)>& visit) const {
  for (const Bucket& bucket : ring_) {
    const Chunk* chunk = bucket.oldest;
    for (; chunk != bucket.newest; chunk = chunk->later) {
      std::ranges::for_each(chunk->entries, visit);
    }
    if (chunk != nullptr) {
      std::ranges::for_each(std::span<const Entry>(chunk->entries.data(), bucket.next), visit);
    }
  }
  std::ranges::for_each(far_, visit);
}

void BucketQueue::move_to(Cost number) {
  current_ = number;
  while (!far_.empty() && (far_.front().key >> bucket_bits_) - current_ < kRingBuckets) {
    std::ranges::pop_heap(far_, comes_later);
    push(far_.back());
    far_.pop_back();
  }
}

void BucketQueue::push_far(Entry entry) {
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
