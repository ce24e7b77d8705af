#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace overland {

// Frees every buffer that waits in a pool, for when memory is short. Thread-safe.
void free_pooled_buffers();

// For Pooled: gives free_pooled_buffers() one more pool to empty.
void register_buffer_pool(std::function<void()> empty_it);

// Owns a large buffer that an earlier plan may have used, and leaves it for a later one: fresh pages from the
// system cost more than the work done in them. What it holds at first is unspecified.
// At most `kKept` of each type wait unused.
template <class T, std::size_t kKept = 16>
class Pooled {
 public:
  Pooled() {
    const std::scoped_lock lock(shelf().mutex);
    if (shelf().items.empty()) {
      item_ = std::make_unique_for_overwrite<T>();
    } else {
      item_ = std::move(shelf().items.back());
      shelf().items.pop_back();
    }
  }

  ~Pooled() {
    if (item_) {
      const std::scoped_lock lock(shelf().mutex);
      if (shelf().items.size() < kKept) {
        shelf().items.push_back(std::move(item_));
      }
    }
  }

  Pooled(Pooled&&) noexcept = default;
  Pooled& operator=(Pooled&& other) noexcept {
    std::swap(item_, other.item_);
    return *this;
  }
  Pooled(const Pooled&) = delete;
  Pooled& operator=(const Pooled&) = delete;

  T& operator*() const { return *item_; }
  T* operator->() const { return item_.get(); }

 private:
  struct Shelf {
    Shelf() {
      register_buffer_pool([this] {
        const std::scoped_lock lock(mutex);
        items.clear();
      });
    }

    std::mutex mutex;
    std::vector<std::unique_ptr<T>> items;
  };

  // Never destroyed, since a Pooled may itself be held by something static.
  static Shelf& shelf() {
    static auto* const only = new Shelf;
    return *only;
  }

  std::unique_ptr<T> item_;
};

}  // namespace overland
