// A* as Dijkstra's algorithm on reduced costs. An arc from u to v holds its cost + h(v) - h(u), modulo 2^32,
// for a heuristic h. A node's label is then its cost plus its estimate, which is the order that A* wants, and
// the search loop never sees the heuristic.
#pragma once

#include <array>
#include <span>

#include "planner/dijkstra/bucket_queue.h"
#include "planner/graph/tile_pricer.h"
#include "planner/heuristics/heuristic.h"

namespace overland {

// The reduced costs of one fan of each node's edges, side by side, so that expanding a node reads one cache
// line.
struct alignas(64) ReducedEdges {
  std::array<std::array<Cost, kFan>, kTileNodes> of_node;
};

// The heuristic at a tile's grid nodes, which have these heights.
void estimate_nodes(const Heuristic& heuristic, const Grid& grid, TileIndex tile,
                    const Padded<float>& heights_m, Padded<Cost>& estimates);

// The edges of nodes outside the runs, which no search reaches, are left unspecified.
void reduce_edges(const TileEdges& edges, int fan, const NodeRuns& runs, const Padded<Cost>& estimates,
                  ReducedEdges& result);

// Also replaces the tile's own number for each arc's end with the search's number. Both spans are indexed
// by the tile's numbers.
void reduce_arcs(TileArcs& arcs, std::span<const Cost> estimates, std::span<const NodeIndex> numbers);

}  // namespace overland
