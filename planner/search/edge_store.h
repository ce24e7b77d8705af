#pragma once

#include <array>
#include <vector>

#include "base/buffer_pool.h"
#include "base/huge_pages.h"
#include "planner/graph/tile_edges.h"

namespace overland {

// Room for one lattice's edge costs. A small search takes it a tile at a time, and a large one in huge pages.
class EdgeStore {
 public:
  // What it holds is unspecified.
  TileEdges& take() {
    if (free_.empty()) {
      grow();
    }
    TileEdges& edges = *free_.back();
    free_.pop_back();
    return edges;
  }

  void give_back(TileEdges& edges) { free_.push_back(&edges); }

  std::size_t memory_bytes() const {
    return singles_.size() * sizeof(TileEdges) + slabs_.size() * sizeof(Slab);
  }

 private:
  static constexpr std::size_t kMostSingles = 32;

  struct alignas(kHugePageBytes) Slab {
    Slab() { ask_for_huge_pages(this, sizeof(Slab)); }
    std::array<TileEdges, kHugePageBytes / sizeof(TileEdges)> tiles;
  };

  void grow() {
    if (singles_.size() < kMostSingles) {
      give_back(*singles_.emplace_back());
      return;
    }
    for (TileEdges& edges : slabs_.emplace_back()->tiles) {
      give_back(edges);
    }
  }

  std::vector<Pooled<TileEdges, 8 * kMostSingles>> singles_;
  std::vector<Pooled<Slab, 12>> slabs_;
  std::vector<TileEdges*> free_;
};

}  // namespace overland
