#include "base/lru_cache.h"

#include <gmock/gmock.h>

#include <string>

namespace overland {
namespace {

using Cache = LruCache<char, int>;

std::string keys_of(const Cache::Entries& entries) {
  std::string keys;
  for (const Cache::Entry& entry : entries) {
    keys += entry.key;
  }
  return keys;
}

class Lru : public ::testing::Test {
 protected:
  Lru() {
    cache.insert('a', 1, 10);
    cache.insert('b', 2, 10);
    cache.insert('c', 3, 10);
  }

  Cache cache{30};
};

TEST_F(Lru, DropsWhatWasUsedLongestAgo) {
  EXPECT_EQ(keys_of(cache.trim()), "");
  EXPECT_EQ(*cache.find('a'), 1);
  cache.insert('d', 4, 15);
  EXPECT_EQ(keys_of(cache.trim()), "bc");
  EXPECT_EQ(keys_of(cache.entries()), "da");
  EXPECT_EQ(cache.find('b'), nullptr);
  EXPECT_EQ(cache.bytes(), 25);
}

TEST_F(Lru, KeepsTheFirstValueOfAKey) {
  cache.insert('a', 9, 99);
  EXPECT_EQ(keys_of(cache.entries()), "acb");
  EXPECT_EQ(*cache.find('a'), 1);
  EXPECT_EQ(cache.bytes(), 30);
}

TEST_F(Lru, SparesWhatIsInUseEvenOverTheBudget) {
  cache.measure([](int value) { return 100 * value; });
  EXPECT_EQ(keys_of(cache.trim([](const Cache::Entry& entry) { return entry.key != 'b'; })), "ac");
  EXPECT_EQ(cache.bytes(), 200);
}

TEST_F(Lru, GivesUpWhatIsUnwanted) {
  EXPECT_EQ(keys_of(cache.take_if([](const Cache::Entry& entry) { return entry.value != 2; })), "ca");
  EXPECT_EQ(cache.find('c'), nullptr);
  EXPECT_EQ(cache.bytes(), 10);
}

}  // namespace
}  // namespace overland
