#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "planner/dijkstra/best_first.h"
#include "planner/search/endpoint.h"

namespace overland {

// A search, stopped anywhere, in a form that a search of nearly the same graph can go on from.
struct Snapshot {
  SavedLabels labels;
  std::vector<std::pair<AccessEdge, Cost>> seeds;  // Only the nodes of these access edges count.
  std::vector<AccessEdge> waiting;                 // The nodes that were in the queue.
};

// A tile that has arcs, in or out, that are not as they were.
struct Change {
  TileIndex tile;
  // If set, those arcs have both ends in this box, and the tile's road nodes are unchanged.
  std::optional<PlaneBox> within;
};

// Where a search begins: the label that a node is given, and which of the field's sources gives it.
struct Seed {
  Cost label = kNever;
  std::uint32_t source = 0;
  const AccessEdge* edge = nullptr;
};
using Seeds = std::unordered_map<NodeIndex, Seed>;

// Makes a snapshot's labels fit a changed graph, so that the usual search can settle them.
//
// A search finishes with the one right answer from any state in which each label is at least what a seed or a
// neighbour offers, and each node that could improve a neighbour is queued. So this forgets the labels that
// have lost that support, lowest first, since each may have supported others. It then queues the changed
// tiles and the rim of what it forgot. Tiles that neither touches are never built.
class Repair {
 public:
  // The lattice has inherited the snapshot's labels. The references must outlive this.
  Repair(Lattice& lattice, const Snapshot& snapshot, std::vector<Change> changed, const Seeds& seeds);

  // Does a slice of the work. Returns whether all is done, and the search has been told where to go on.
  bool advance(BestFirst<Lattice>& search);

 private:
  void suspect(const Change& change);
  void suspect(NodeIndex node);
  void reopen(NodeIndex node);
  void examine(NodeIndex node);
  bool is_seeded(NodeIndex node, Cost label) const;  // At that label or less.
  bool first_time(std::vector<bool>& seen, NodeIndex node) const;

  Lattice& lattice_;
  const Seeds& seeds_;
  std::vector<Change> changed_;  // Those still to be looked at.
  // A label in the high half and its node in the low.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> suspects_;
  std::vector<NodeIndex> reopened_;
  std::vector<bool> is_suspected_;
  std::vector<bool> is_reopened_;
  std::vector<Neighbour> neighbours_;
};

}  // namespace overland
