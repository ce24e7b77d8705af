#include "planner/fields/repair.h"

#include <unordered_set>

namespace overland {
namespace {

constexpr int kSuspectsInSlice = 1024;

}  // namespace

Repair::Repair(Lattice& lattice, const Snapshot& snapshot, std::vector<Change> changed, const Seeds& seeds)
    : lattice_(lattice), seeds_(seeds), changed_(std::move(changed)) {
  std::unordered_set<std::uint64_t> is_changed;
  for (const Change& change : changed_) {
    if (!change.within) {
      is_changed.insert(change.tile.key());
    }
  }
  // A road node in a changed tile may be gone, and its key given to another.
  const auto is_unchanged = [&](const AccessEdge& edge) {
    return !is_changed.contains(
        TileIndex::of(edge.grid_node.value_or(lattice.context().grid.cell(edge.road_node.at))).key());
  };
  for (const auto& [edge, label] : snapshot.seeds) {
    if (is_unchanged(edge) && !is_seeded(edge.node(lattice_), label)) {
      suspect(edge.node(lattice_));
    }
  }
  for (const AccessEdge& edge : snapshot.waiting) {
    if (is_unchanged(edge)) {
      reopen(edge.node(lattice_));
    }
  }
}

bool Repair::advance(BestFirst<Lattice>& search) {
  if (!changed_.empty()) {
    suspect(changed_.back());
    changed_.pop_back();
    return false;
  }
  for (int i = 0; i < kSuspectsInSlice && !suspects_.empty(); ++i) {
    const auto node = static_cast<NodeIndex>(suspects_.top());
    suspects_.pop();
    examine(node);
  }
  if (!suspects_.empty()) {
    return false;
  }
  for (const NodeIndex node : reopened_) {
    if (lattice_.label(node) != kNever) {
      search.reopen(node);
    }
  }
  return true;
}

void Repair::suspect(const Change& change) {
  for (const NodeIndex node : lattice_.nodes_of(change.tile)) {
    if (!change.within || change.within->contains(lattice_.position(node))) {
      suspect(node);
    }
    // A new surface can round the price of any edge of its tile another way, even one that leads out of it.
    if (!change.within && lattice_.label(node) != kNever) {
      lattice_.neighbours_of(node, neighbours_);
      std::ranges::for_each(neighbours_, [&](const Neighbour& neighbour) { suspect(neighbour.to); });
    }
  }
}

bool Repair::is_seeded(NodeIndex node, Cost label) const {
  const auto seed = seeds_.find(node);
  return seed != seeds_.end() && seed->second.label <= label;
}

bool Repair::first_time(std::vector<bool>& seen, NodeIndex node) const {
  if (node >= seen.size()) {
    seen.resize(lattice_.node_limit());
  }
  const bool is_new = !seen[node];
  seen[node] = true;
  return is_new;
}

void Repair::suspect(NodeIndex node) {
  if (lattice_.label(node) != kNever && first_time(is_suspected_, node)) {
    suspects_.push(std::uint64_t{lattice_.label(node)} << 32 | node);
  }
}

void Repair::reopen(NodeIndex node) {
  if (first_time(is_reopened_, node)) {
    reopened_.push_back(node);
  }
}

void Repair::examine(NodeIndex node) {
  const Cost label = lattice_.label(node);
  if (is_seeded(node, label) || lattice_.best_arc_into(node)) {
    reopen(node);
    return;
  }
  lattice_.label(node) = kNever;
  lattice_.neighbours_of(node, neighbours_);
  for (const Neighbour& neighbour : neighbours_) {
    if (lattice_.label(neighbour.to) > label) {
      suspect(neighbour.to);
    } else {
      reopen(neighbour.to);
    }
  }
}

}  // namespace overland
