// The inner loop of every search on a Lattice.
#include "base/vectorised.h"
#include "planner/search/lattice.h"
#include "planner/search/relax.h"

namespace overland {

// Builds or prices the tiles of the entries' nodes, relaxes their arcs, and packs to the front the entries
// that have grid edges.
std::span<QueueEntry> Lattice::prepare_and_relax_arcs(std::span<QueueEntry> entries, BucketQueue& queue) {
  Relaxations relaxations;
  const auto add_relaxations = [&](QueueEntry entry, std::span<const Arc> arcs) {
    const Cost* const labels = labels_->data();
    std::size_t count = relaxations.count;
    for (const Arc& arc : arcs) {
      if (count == relaxations.labels.size()) [[unlikely]] {
        relaxations.count = std::exchange(count, 0);
        queue.offer(relaxations, labels_->data());
      }
      relaxations.labels[count] = entry.label + arc.cost;
      relaxations.nodes[count] = arc.to;
      count += static_cast<std::size_t>(entry.label + arc.cost < labels[arc.to]);
    }
    relaxations.count = count;
  };
  std::size_t on_grid = 0;
  for (const QueueEntry entry : entries) {
    const int place = place_in_page(entry.node);
    const Page* page = &pages_[page_number(entry.node)];
    if (page->edges == nullptr) {
      prepare(entry.node);
      page = &pages_[page_number(entry.node)];
      if (page->edges == nullptr) {
        add_relaxations(entry, arcs_from(entry.node));
        continue;
      }
    }
    if (page->arcs != nullptr) {
      add_relaxations(entry, page->arcs->from(padded_place(place)));
    }
    // A frontier's edge costs outgrow the cache, so these are fetched while the rest are listed.
    __builtin_prefetch(&page->edges->of_node[place]);
    entries[on_grid++] = entry;
  }
  queue.offer(relaxations, labels_->data());
  return entries.first(on_grid);
}

void Lattice::relax_edges(std::span<const QueueEntry> entries, BucketQueue& queue) {
  Relaxations relaxations;
  const auto list_relaxations = [&](const auto& add) {
    const Page* const pages = pages_.data();
    const Cost* const labels = labels_->data();
    std::size_t count = 0;
    for (const QueueEntry entry : entries) {
      const Page& page = pages[page_number(entry.node)];
      const int place = place_in_page(entry.node);
      count = add(GridNeighbours{entry, page.edges->of_node[place], page.offsets_at(place),
                                 kOffsetSet[place] == kInside},
                  labels, relaxations, count);
    }
    relaxations.count = count;
  };
#ifdef __x86_64__
  if (instruction_set.load(std::memory_order_relaxed) != InstructionSet::kPortable) {
    run_with_avx2([&] { list_relaxations(add_improvements_avx2); });
  } else
#endif
  {
    list_relaxations(add_improvements);
  }
  queue.offer(relaxations, labels_->data());
}

std::size_t Lattice::expand(std::span<QueueEntry> entries, BucketQueue& queue) {
  const std::span<QueueEntry> live = drop_stale(entries, labels_->data());
  give_up_old_edges();
  relax_edges(prepare_and_relax_arcs(live, queue), queue);
  return live.size();
}

}  // namespace overland
