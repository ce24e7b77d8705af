#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <new>

namespace overland {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// A large search reads many megabytes in no order. Huge pages are faster to fault in, and need fewer address
// translations. If the system declines, the memory still works.
inline void ask_for_huge_pages(void* start, std::size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

// For a vector that may grow that large.
template <class T>
struct HugePageAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  T* allocate(std::size_t count) {
    if (count * sizeof(T) < kHugePageBytes) {
      return std::allocator<T>().allocate(count);
    }
    void* const start = ::operator new(count * sizeof(T), std::align_val_t{kHugePageBytes});
    ask_for_huge_pages(start, count * sizeof(T));
    return static_cast<T*>(start);
  }

  void deallocate(T* start, std::size_t count) {
    if (count * sizeof(T) < kHugePageBytes) {
      std::allocator<T>().deallocate(start, count);
    } else {
      ::operator delete(start, std::align_val_t{kHugePageBytes});
    }
  }

  friend bool operator==(HugePageAllocator, HugePageAllocator) = default;
};

}  // namespace overland
