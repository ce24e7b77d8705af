#include "planner/dijkstra/bucket_queue.h"

#include <gtest/gtest.h>

#include <map>

#include "tests/support/random_world.h"

namespace overland::test {
namespace {

std::vector<NodeIndex> take_all(BucketQueue& queue, Cost limit) {
  std::vector<NodeIndex> nodes;
  for (auto entries = queue.take(limit); !entries.empty(); entries = queue.take(limit)) {
    std::ranges::transform(entries, std::back_inserter(nodes), &QueueEntry::node);
  }
  return nodes;
}

// A queue, and beside it a sorted list of the same entries.
class BucketBits : public testing::TestWithParam<int> {
 protected:
  void push(Cost label) {
    const QueueEntry entry{label, static_cast<NodeIndex>(bucket_of_.size())};
    bucket_of_.push_back(std::max(label >> GetParam(), current_));
    sorted_.emplace(std::pair(bucket_of_.back(), entry.node), label);
    queue_.push(entry);
  }

  void take_and_check() {
    const std::span<QueueEntry> entries = queue_.take(kNever);
    ASSERT_FALSE(entries.empty());
    current_ = sorted_.begin()->first.first;
    for (const QueueEntry entry : entries) {
      const auto listed = sorted_.extract({current_, entry.node});
      ASSERT_TRUE(listed) << "node " << entry.node << " is not waiting in the lowest bucket";
      EXPECT_EQ(entry.label, listed.mapped());
    }
    EXPECT_EQ(queue_.floor(), current_ << GetParam());
    EXPECT_EQ(queue_.size(), sorted_.size());
  }

  BucketQueue queue_{GetParam()};
  std::map<std::pair<Cost, NodeIndex>, Cost> sorted_;  // Keys, by bucket and node.
  std::vector<Cost> bucket_of_;
  Cost current_ = 0;
};

TEST_P(BucketBits, EntriesComeOutAsFromASortedList) {
  Dice dice(GetParam());
  const double bucket = 1U << GetParam();
  for (int round = 0; round < 1500; ++round) {
    // Behind the current bucket, in it, within the ring, round its end, and far beyond it.
    const double reach = dice.one_of({-3.0, 1.0, 20.0, 258.0, 300.0, 5000.0});
    for (int count = dice.one_of({1, 1, 3, 8, 70}); count > 0; --count) {
      push(static_cast<Cost>(std::max(0.0, queue_.floor() + bucket * reach * dice.between(0, 1))));
    }
    for (int count = dice.one_of({1, 2, 20}); count > 0 && !sorted_.empty(); --count) {
      ASSERT_NO_FATAL_FAILURE(take_and_check());
    }
  }
  while (!sorted_.empty()) {
    ASSERT_NO_FATAL_FAILURE(take_and_check());
  }
  EXPECT_TRUE(queue_.take(kNever).empty());
}

INSTANTIATE_TEST_SUITE_P(BucketQueue, BucketBits, testing::Values(0, 3, 12),
                         testing::PrintToStringParamName());

TEST(BucketQueue, KeepsOrderWithinABucket) {
  BucketQueue queue(10);
  std::vector<NodeIndex> pushed;
  for (NodeIndex node = 0; node < 200; ++node) {
    queue.push({1000 - node, node});
    pushed.push_back(node);
  }
  EXPECT_EQ(take_all(queue, kNever), pushed);
}

TEST(BucketQueue, StopsAfterTheBucketThatHoldsTheLimitAndCanGoOn) {
  BucketQueue queue(4);
  for (const QueueEntry entry :
       {QueueEntry{900'000, 3}, QueueEntry{48, 2}, QueueEntry{47, 1}, QueueEntry{5, 0}}) {
    queue.push(entry);
  }
  EXPECT_EQ(take_all(queue, 32), (std::vector<NodeIndex>{0, 1}));
  EXPECT_EQ(queue.size(), 2);
  EXPECT_EQ(take_all(queue, kNever), (std::vector<NodeIndex>{2, 3}));
}

TEST(BucketQueue, ReusesItsMemory) {
  BucketQueue queue(0);
  std::size_t first_bytes = 0;
  for (Cost label = 0; label < 20'000; ++label) {
    queue.push({label, 0});
    ASSERT_EQ(queue.take(kNever).size(), 1);
    first_bytes = label == 0 ? queue.memory_bytes() : first_bytes;
  }
  EXPECT_EQ(queue.memory_bytes(), first_bytes);
}

}  // namespace
}  // namespace overland::test
