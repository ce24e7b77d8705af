#pragma once

#include <cstddef>
#include <iterator>
#include <list>
#include <map>
#include <utility>

namespace overland {

// Values in order of their last use, within a budget of bytes. Its owner does the locking.
//
// Nothing is dropped until trim() or take_if(). They return what they drop, so that the owner can free it
// after unlocking.
template <class Key, class Value>
class LruCache {
 public:
  struct Entry {
    Key key;
    Value value;
    std::size_t bytes = 0;
  };
  using Entries = std::list<Entry>;

  explicit LruCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // Counts as a use. Null if the key is absent. A value keeps its address until it is dropped.
  Value* find(const Key& key) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end()) {
      return nullptr;
    }
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->value;
  }

  // Counts as a use. If the key is there already, its value stays.
  void insert(const Key& key, Value value, std::size_t bytes) {
    if (find(key) == nullptr) {
      entries_.push_front({key, std::move(value), bytes});
      by_key_.emplace(key, entries_.begin());
      bytes_ += bytes;
    }
  }

  // For values that grow: sets each entry's size to `bytes_of(value)`.
  template <class Measure>
  void measure(const Measure& bytes_of) {
    bytes_ = 0;
    for (Entry& entry : entries_) {
      entry.bytes = bytes_of(entry.value);
      bytes_ += entry.bytes;
    }
  }

  // Drops the least recently used entries that `may_drop` allows, until the rest fit the budget.
  template <class Predicate>
  Entries trim(const Predicate& may_drop) {
    Entries dropped;
    for (auto end = entries_.end(); bytes_ > budget_bytes_ && end != entries_.begin();) {
      if (const auto oldest = std::prev(end); may_drop(*oldest)) {
        move_out(oldest, dropped);
      } else {
        end = oldest;
      }
    }
    return dropped;
  }
  Entries trim() {
    return trim([](const Entry&) { return true; });
  }

  template <class Predicate>
  Entries take_if(const Predicate& is_unwanted) {
    Entries dropped;
    for (auto next = entries_.begin(); next != entries_.end();) {
      if (const auto entry = next++; is_unwanted(*entry)) {
        move_out(entry, dropped);
      }
    }
    return dropped;
  }

  const Entries& entries() const { return entries_; }  // The most recently used is first.
  std::size_t bytes() const { return bytes_; }
  std::size_t budget_bytes() const { return budget_bytes_; }

 private:
  void move_out(typename Entries::iterator entry, Entries& dropped) {
    bytes_ -= entry->bytes;
    by_key_.erase(entry->key);
    dropped.splice(dropped.end(), entries_, entry);
  }

  std::size_t budget_bytes_;
  std::size_t bytes_ = 0;
  Entries entries_;
  std::map<Key, typename Entries::iterator> by_key_;
};

}  // namespace overland
