// The inner loop of every search on a Lattice.
#include "planner/search/fan.h"
#include "planner/search/lattice.h"
#include "terrain/vectorised.h"

namespace overland {

// Most hops lead to a node that has been reached more cheaply, and need no price to show it.
void Lattice::list_promising_hops(NodeIndex node) {
  const Cost* const keys = keys_->data();
  for_each_hop(node, [&, here = keys[node]](const Hop& hop) {
    if (here + hop_pricer_.least(hop) < keys[hop.to.node]) {
      hops_.push_back(hop);
    }
  });
}

void Lattice::relax_hops(BucketQueue& queue) {
  const std::span<const Cost> costs = hop_pricer_.price(hops_);
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const Entry offer{key(hops_[i].from.node) + costs[i], hops_[i].to.node};
    if (offer.key < key(offer.node)) {
      key(offer.node) = offer.key;
      queue.push(offer);
    }
  }
}

// Makes what the entries' nodes need, lists their hops, and packs those that have grid edges to the front.
std::span<Entry> Lattice::prepare_all(std::span<Entry> entries) {
  std::size_t on_grid = 0;
  for (const Entry entry : entries) {
    const int place = place_in_page(entry.node);
    const Page* page = &pages_[page_number(entry.node)];
    if (page->edges == nullptr || (page->posts != nullptr && page->posts->has_hops(place))) {
      prepare(entry.node);
      list_promising_hops(entry.node);
      page = &pages_[page_number(entry.node)];
      if (page->edges == nullptr) {
        continue;
      }
    }
    // A frontier's edge costs outgrow the cache, so these are fetched while the rest are listed.
    __builtin_prefetch(&page->edges->of_node[place]);
    entries[on_grid++] = entry;
  }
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
  hops_.clear();
  relax_edges(prepare_all(live), queue);
  relax_hops(queue);
  return live.size();
}

}  // namespace overland
