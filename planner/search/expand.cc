// The inner loop of every search on a Lattice.
#include "planner/search/fan.h"
#include "planner/search/lattice.h"
#include "terrain/vectorised.h"

namespace overland {

// Makes what the entries' nodes need, relaxes their hops, and packs those that have grid edges to the front.
std::span<Entry> Lattice::prepare_and_relax_hops(std::span<Entry> entries, BucketQueue& queue) {
  Offers offers;
  const auto add_offers = [&](Entry entry, std::span<const Hop> hops) {
    const Cost* const keys = keys_->data();
    std::size_t count = offers.count;
    for (const Hop& hop : hops) {
      if (count == offers.keys.size()) [[unlikely]] {
        offers.count = std::exchange(count, 0);
        queue.offer(offers, keys_->data());
      }
      offers.keys[count] = entry.key + hop.cost;
      offers.nodes[count] = hop.to;
      count += static_cast<std::size_t>(entry.key + hop.cost < keys[hop.to]);
    }
    offers.count = count;
  };
  std::size_t on_grid = 0;
  for (const Entry entry : entries) {
    const int place = place_in_page(entry.node);
    const Page* page = &pages_[page_number(entry.node)];
    if (page->edges == nullptr) {
      prepare(entry.node);
      page = &pages_[page_number(entry.node)];
      if (page->edges == nullptr) {
        add_offers(entry, hops_from(entry.node));
        continue;
      }
    }
    if (page->hops != nullptr) {
      add_offers(entry, page->hops->from(place));
    }
    // A frontier's edge costs outgrow the cache, so these are fetched while the rest are listed.
    __builtin_prefetch(&page->edges->of_node[place]);
    entries[on_grid++] = entry;
  }
  queue.offer(offers, keys_->data());
  return entries.first(on_grid);
}

void Lattice::relax_edges(std::span<const Entry> entries, BucketQueue& queue) {
  Offers offers;
  const auto list_offers = [&](const auto& add) {
    const Page* const pages = pages_.data();
    const Cost* const keys = keys_->data();
    std::size_t count = 0;
    for (const Entry entry : entries) {
      const Page& page = pages[page_number(entry.node)];
      const int place = place_in_page(entry.node);
      count =
          add(Fan{entry, page.edges->of_node[place], page.offsets_at(place), kOffsetSet[place] == kInside},
              keys, offers, count);
    }
    offers.count = count;
  };
#ifdef __x86_64__
  if (instruction_set.load(std::memory_order_relaxed) != InstructionSet::kPortable) {
    run_with_avx2([&] { list_offers(add_winning_offers_avx2); });
  } else
#endif
  {
    list_offers(add_winning_offers);
  }
  queue.offer(offers, keys_->data());
}

std::size_t Lattice::expand(std::span<Entry> entries, BucketQueue& queue) {
  const std::span<Entry> live = drop_stale(entries, keys_->data());
  give_up_old_edges();
  relax_edges(prepare_and_relax_hops(live, queue), queue);
  return live.size();
}

}  // namespace overland
