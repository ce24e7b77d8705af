// The kernel of the search: what a grid node offers its eight neighbours, and which offers beat their labels.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "base/vectorised.h"
#include "planner/costmap/grid.h"
#include "planner/dijkstra/bucket_queue.h"

namespace overland {

struct GridNeighbours {
  QueueEntry entry;
  const std::array<Cost, kFan>& costs;
  const std::array<NodeIndex, kFan>& offsets;  // To add to the node's number.
  bool is_inside;                              // Whether they are the nodes next to it, and all in its tile.
};

// Appends the winning offers after the first `count`, by direction, and returns the new count. A branch
// predictor cannot guess which will win, so every offer is written and only the winners are counted.
inline std::size_t add_improvements(const GridNeighbours& neighbours, const Cost* labels,
                                    Relaxations& relaxations, std::size_t count) {
#pragma GCC unroll 8
  for (int direction = 0; direction < kFan; ++direction) {
    const Cost label = relaxations.labels[count] = neighbours.entry.label + neighbours.costs[direction];
    const NodeIndex node = relaxations.nodes[count] = neighbours.entry.node + neighbours.offsets[direction];
    count += static_cast<std::size_t>(label < labels[node]);
  }
  return count;
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics): no compiler finds these moves, and the loop above is their twin.

// For each mask of losing vector lanes, the numbers of the other lanes in rising order, a byte each.
inline constexpr auto kLanesBut = [] {
  std::array<std::uint64_t, 256> lists{};
  for (unsigned losers = 0; losers < lists.size(); ++losers) {
    for (unsigned lane = kFan; lane-- > 0;) {
      lists[losers] = (losers >> lane & 1U) != 0 ? lists[losers] : lists[losers] << 8U | lane;
    }
  }
  return lists;
}();

[[gnu::target("avx2")]] inline __m256i load_eight(const std::uint32_t* first) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(first));
}

// By direction. Inside a tile they lie in three short rows, which load far faster than a gather.
[[gnu::target("avx2")]] inline __m256i labels_around(const Cost* label) {
  const __m256i rows = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(label + kTileSide - 2),
                                           reinterpret_cast<const __m128i*>(label - kTileSide - 1));
  const __m256i beside = _mm256_blend_epi32(load_eight(label - 4), load_eight(label - 3), 0b1'0000);
  return _mm256_permutevar8x32_epi32(_mm256_blend_epi32(rows, beside, 0b1'1000),
                                     _mm256_setr_epi32(6, 7, 4, 2, 1, 0, 3, 5));
}

// The same offers in the same order, all eight at once.
[[gnu::target("avx2")]] inline std::size_t add_improvements_avx2(const GridNeighbours& neighbours,
                                                                 const Cost* labels, Relaxations& relaxations,
                                                                 std::size_t count) {
  const __m256i offered = _mm256_add_epi32(_mm256_set1_epi32(static_cast<int>(neighbours.entry.label)),
                                           load_eight(neighbours.costs.data()));
  const __m256i nodes = _mm256_add_epi32(_mm256_set1_epi32(static_cast<int>(neighbours.entry.node)),
                                         load_eight(neighbours.offsets.data()));
  const __m256i held = neighbours.is_inside ? labels_around(labels + neighbours.entry.node)
                                            : _mm256_i32gather_epi32(reinterpret_cast<const int*>(labels),
                                                                     nodes, sizeof(Cost));
  const auto losers = static_cast<unsigned>(
      _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_min_epu32(offered, held), held))));
  const __m256i winners =
      _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<std::int64_t>(kLanesBut[losers])));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(&relaxations.labels[count]),
                      _mm256_permutevar8x32_epi32(offered, winners));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(&relaxations.nodes[count]),
                      _mm256_permutevar8x32_epi32(nodes, winners));
  return count + kFan - std::popcount(losers);
}

// NOLINTEND(portability-simd-intrinsics)
#endif

// Lists the winning offers along the one fan of each entry's edges that `neighbours_of(entry)` gives.
template <class NeighboursOf>
void list_improvements(std::span<const QueueEntry> entries, const Cost* labels,
                       const NeighboursOf& neighbours_of, Relaxations& relaxations) {
  const auto list = [&](const auto& add) {
    std::size_t count = 0;
    for (const QueueEntry entry : entries) {
      count = add(neighbours_of(entry), labels, relaxations, count);
    }
    relaxations.count = count;
  };
#ifdef __x86_64__
  if (instruction_set.load(std::memory_order_relaxed) != InstructionSet::kPortable) {
    return run_with_avx2([&] { list(add_improvements_avx2); });
  }
#endif
  list(add_improvements);
}

}  // namespace overland
