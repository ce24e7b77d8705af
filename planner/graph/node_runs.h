#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/vectorised.h"
#include "planner/graph/corridor.h"

namespace overland {

// The nodes of a tile that are worth pricing, in runs as long as the widest vector. A corridor covers only
// a third of the tiles that it crosses.
class NodeRuns {
 public:
  static constexpr int kNodes = 16;

  NodeRuns() = default;

  explicit NodeRuns(const Corridor::PaddedRows& corridor) {
    std::uint32_t columns = 0;
    for (int y = 0; y < kTileSide; ++y) {
      const auto row = static_cast<std::uint32_t>(corridor[y + kPadding] >> kPadding);
      columns |= row;
      for (int x = 0; x < kTileSide; x += kNodes) {
        starts_[count_] = {x, y};
        count_ += static_cast<int>(static_cast<std::uint16_t>(row >> x) != 0);
      }
    }
    if (count_ > 0) {
      least_ = {std::countr_zero(columns), starts_.front().y};
      greatest_ = {static_cast<int>(std::bit_width(columns)) - 1, starts_[count_ - 1].y};
    }
  }

  int size() const { return count_; }
  int nodes() const { return count_ * kNodes; }
  GridIndex start(int run) const { return starts_[run]; }

  // The corners of a box that holds the corridor's own nodes.
  GridIndex least() const { return least_; }
  GridIndex greatest() const { return greatest_; }

  // Runs `body(index in a batch, padded index less the tile's first node's)` for each node.
  template <class Body>
  void for_each_node(const Body& body) const {
    vectorised([body, starts = starts_.data(), count = count_] {
      for (int run = 0; run < count; ++run) {
        const int first = starts[run].y * kPaddedSide + starts[run].x;
#pragma GCC ivdep
#pragma GCC unroll 1
        for (int i = 0; i < kNodes; ++i) {
          body(run * kNodes + i, first + i);
        }
      }
    });
  }

 private:
  std::array<GridIndex, kTileNodes / kNodes> starts_;
  int count_ = 0;
  GridIndex least_;
  GridIndex greatest_;
};

}  // namespace overland
