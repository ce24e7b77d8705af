#include "terrain/elevation/page_cache.h"

namespace overland {
namespace {

constexpr std::size_t kEntryBytes = 160;

std::uintptr_t address_of(const void* owner) { return reinterpret_cast<std::uintptr_t>(owner); }

}  // namespace

std::shared_ptr<const SheetPage> PageCache::find(const void* owner, PageKey key) {
  const std::scoped_lock lock(mutex_);
  const auto* page = pages_.find({address_of(owner), key});
  return page != nullptr ? *page : nullptr;
}

void PageCache::keep(const void* owner, PageKey key, std::shared_ptr<const SheetPage> page) {
  const std::size_t bytes = kEntryBytes + (page == SheetPage::nowhere() ? 0 : page->bytes());
  const std::scoped_lock lock(mutex_);
  pages_.insert({address_of(owner), key}, std::move(page), bytes);
  pages_.trim();
}

void PageCache::forget(const void* owner) {
  const std::scoped_lock lock(mutex_);
  pages_.take_if([owner](const auto& entry) { return entry.key.first == address_of(owner); });
}

std::size_t PageCache::bytes_held() const {
  const std::scoped_lock lock(mutex_);
  return pages_.bytes();
}

}  // namespace overland
