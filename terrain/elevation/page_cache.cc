#include "terrain/elevation/page_cache.h"

#include "terrain/import/load.h"

namespace overland {
namespace {

constexpr std::size_t kEntryBytes = 160;

std::uintptr_t address_of(const void* owner) { return reinterpret_cast<std::uintptr_t>(owner); }

}  // namespace

std::shared_ptr<const SheetPage> PageCache::find(const void* owner, PageKey key) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find({address_of(owner), key});
  if (found == by_key_.end()) {
    return nullptr;
  }
  by_use_.splice(by_use_.begin(), by_use_, found->second);
  return found->second->page;
}

void PageCache::keep(const void* owner, PageKey key, std::shared_ptr<const SheetPage> page) {
  const std::size_t bytes = kEntryBytes + (page == SheetPage::nowhere() ? 0 : page->bytes());
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = by_key_.try_emplace({address_of(owner), key});
  if (!is_new) {
    return;  // Another thread made the same page meanwhile.
  }
  by_use_.push_front({place->first, std::move(page), bytes});
  place->second = by_use_.begin();
  bytes_held_ += bytes;
  while (bytes_held_ > budget_bytes_) {
    drop(std::prev(by_use_.end()));
  }
}

void PageCache::forget(const void* owner) {
  const std::scoped_lock lock(mutex_);
  auto next = by_key_.lower_bound({address_of(owner), {std::numeric_limits<int>::min(), 0}});
  while (next != by_key_.end() && next->first.first == address_of(owner)) {
    drop((next++)->second);
  }
}

void PageCache::drop(std::list<Entry>::iterator entry) {
  bytes_held_ -= entry->bytes;
  by_key_.erase(entry->key);
  by_use_.erase(entry);
}

std::size_t PageCache::bytes_held() const {
  const std::scoped_lock lock(mutex_);
  return bytes_held_;
}

std::shared_ptr<PageCache> make_page_cache(std::size_t budget_mb) {
  return std::make_shared<PageCache>(budget_mb << 20U);
}

std::size_t bytes_held(const PageCache& cache) { return cache.bytes_held(); }

}  // namespace overland
