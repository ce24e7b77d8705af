#pragma once

#include <array>
#include <vector>

#include "base/buffer_pool.h"
#include "base/huge_pages.h"
#include "planner/search/reduced_costs.h"

namespace overland {

// Room for one lattice's edge costs. A small search takes it a tile at a time, and a large one in huge pages.
class EdgeStore {
 public:
  // The contents of the memory returned are unspecified.
  ReducedEdges& take() {
    if (free_.empty()) {
      grow();
    }
    ReducedEdges& edges = *free_.back();
    free_.pop_back();
    return edges;
  }

  void give_back(ReducedEdges& edges) { free_.push_back(&edges); }

  std::size_t memory_bytes() const {
    return singles_.size() * sizeof(ReducedEdges) + slabs_.size() * sizeof(Slab);
  }

 private:
  static constexpr std::size_t kMostSingles = 32;

  struct alignas(kHugePageBytes) Slab {
    Slab() { ask_for_huge_pages(this, sizeof(Slab)); }
    std::array<ReducedEdges, kHugePageBytes / sizeof(ReducedEdges)> tiles;
  };

  void grow() {
    if (singles_.size() < kMostSingles) {
      give_back(*singles_.emplace_back());
      return;
    }
    for (ReducedEdges& edges : slabs_.emplace_back()->tiles) {
      give_back(edges);
    }
  }

  std::vector<Pooled<ReducedEdges, 8 * kMostSingles>> singles_;
  std::vector<Pooled<Slab, 12>> slabs_;
  std::vector<ReducedEdges*> free_;
};

}  // namespace overland
