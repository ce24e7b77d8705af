// The inner loop of every search on a Lattice.
#include "base/vectorised.h"
#include "planner/search/lattice.h"
#include "planner/search/relax.h"

namespace overland {

namespace {

template <class NeighboursOf>
void relax(std::span<const QueueEntry> entries, Cost* labels, BucketQueue& queue,
           const NeighboursOf& neighbours_of) {
  Relaxations relaxations;
  list_improvements(entries, labels, neighbours_of, relaxations);
  queue.offer(relaxations, labels);
}

}  // namespace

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
    if (!page->is_priced()) {
      tiles_missed_ += static_cast<std::size_t>(contents_[page_number(entry.node)].was_priced);
      prepare(entry.node);
      page = &pages_[page_number(entry.node)];
      if (!page->is_priced()) {
        add_relaxations(entry, arcs_from(entry.node));
        continue;
      }
    }
    if (page->arcs != nullptr) {
      add_relaxations(entry, page->arcs->from(padded_place(place)));
    }
    // A frontier's edge costs outgrow the cache, so these are fetched while the rest are listed.
    for (int fan = 0; fan < fans(); ++fan) {
      __builtin_prefetch(&page->edges[fan]->of_node[place]);
    }
    entries[on_grid++] = entry;
  }
  queue.offer(relaxations, labels_->data());
  return entries.first(on_grid);
}

void Lattice::relax_edges(std::span<const QueueEntry> entries, BucketQueue& queue) {
  relax(entries, labels_->data(), queue, [pages = pages_.data()](QueueEntry entry) {
    const Page& page = pages[page_number(entry.node)];
    const int place = place_in_page(entry.node);
    return GridNeighbours{entry, page.edges.front()->of_node[place], page.offsets_at(place),
                          kOffsetSet[place] == kInside};
  });
}

void Lattice::relax_long_edges(std::span<const QueueEntry> entries, int fan, BucketQueue& queue) {
  std::array<NodeIndex, kFan> inside;
  std::array<NodeIndex, kFan> by_side;
  for (int i = 0; i < kFan; ++i) {
    inside[i] = static_cast<NodeIndex>(kSteps[fan * kFan + i].y * kTileSide + kSteps[fan * kFan + i].x);
  }
  relax(entries, labels_->data(), queue,
        [&, pages = pages_.data(), span = span_of(fan * kFan)](QueueEntry entry) {
          const Page& page = pages[page_number(entry.node)];
          const int place = place_in_page(entry.node);
          const auto [x, y] = place_in_tile(entry.node);
          const bool is_inside = std::min(x, y) >= span && std::max(x, y) < kTileSide - span;
          for (int i = 0; i < kFan && !is_inside; ++i) {
            by_side[i] = page.neighbour(place, fan * kFan + i) - entry.node;
          }
          return GridNeighbours{entry, page.edges[fan]->of_node[place], is_inside ? inside : by_side, false};
        });
}

std::size_t Lattice::expand(std::span<QueueEntry> entries, BucketQueue& queue) {
  const std::span<QueueEntry> live = drop_stale(entries, labels_->data());
  give_up_old_edges();
  const std::span<const QueueEntry> on_grid = prepare_and_relax_arcs(live, queue);
  relax_edges(on_grid, queue);
  for (int fan = 1; fan < fans(); ++fan) {
    relax_long_edges(on_grid, fan, queue);
  }
  return live.size();
}

}  // namespace overland
