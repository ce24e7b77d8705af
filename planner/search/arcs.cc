// A Lattice's arcs a node at a time, for all but the inner loop.
#include "planner/search/lattice.h"

namespace overland {

Arc Lattice::arc_of(NodeIndex from, const Hop& hop) const {
  const TileHops::Along along = hop.along == 0 ? TileHops::Along{} : post_node(from)->tile->along[hop.along];
  return {.to = hop.to, .cost = hop.cost, .line = along.line, .grade = along.grade};
}

// Their costs are left out if the tile's have been given up. Straight edges come first, and so win ties.
void Lattice::add_grid_arcs(NodeIndex node, std::vector<Arc>& arcs) const {
  if (post_node(node) != nullptr) {
    return;
  }
  const Page& page = pages_[page_number(node)];
  const int place = place_in_page(node);
  for (const int direction : {0, 2, 4, 6, 1, 3, 5, 7}) {
    arcs.push_back({.to = node + page.offsets_at(place)[direction],
                    .cost = page.edges != nullptr ? page.edges->of_node[place][direction] : kNever,
                    .direction = static_cast<std::int8_t>(direction)});
  }
}

void Lattice::neighbours_of(NodeIndex node, std::vector<Arc>& arcs) {
  if (!is_built(node)) {
    give_up_old_edges();
    prepare(node);
  }
  arcs.clear();
  for (const Hop& hop : hops_from(node)) {
    arcs.push_back(arc_of(node, hop));
  }
  add_grid_arcs(node, arcs);
}

void Lattice::arcs_from(NodeIndex node, std::vector<Arc>& arcs) {
  give_up_old_edges();
  prepare(node);
  neighbours_of(node, arcs);
}

std::optional<Arc> Lattice::best_arc_into(NodeIndex node) {
  std::optional<Arc> best;
  Cost best_key = key(node) + 1;
  const auto offer = [&](const Arc& arc) {
    if (arc.cost != kNever && key(arc.to) + arc.cost < best_key) {
      best_key = key(arc.to) + arc.cost;
      best = arc;
    }
  };
  give_up_old_edges();
  if (!is_built(node)) {
    prepare(node);
  }
  // Keys rise along every arc unless a bound reduces them. Then a node that was never expanded led nowhere.
  // Either way, its tile need not be priced to see that.
  const auto may_lead_in = [&](NodeIndex from) {
    return key(from) < kCostLimit && (rules_.bound.is_zero() ? key(from) < key(node) : is_built(from));
  };
  for (const Hop& out : hops_from(node)) {
    if (!may_lead_in(out.to)) {
      continue;
    }
    if (!is_built(out.to)) {
      prepare(out.to);
    }
    for (const Hop& in : hops_from(out.to)) {
      if (in.to == node) {
        Arc arc = arc_of(out.to, in);
        arc.to = out.to;
        offer(arc);
      }
    }
  }
  neighbours_.clear();
  add_grid_arcs(node, neighbours_);
  for (const Arc& out : neighbours_) {
    if (may_lead_in(out.to)) {
      prepare(out.to);
      const int back = reverse_of(out.direction);
      offer({.to = out.to,
             .cost = pages_[page_number(out.to)].edges->of_node[place_in_page(out.to)][back],
             .direction = static_cast<std::int8_t>(back)});
    }
  }
  return best;
}

void Lattice::for_each_rim_arc(const std::function<void(NodeIndex, const Arc&)>& visit) {
  std::vector<Arc> arcs;
  for (NodeIndex node = 0; node < node_limit(); ++node) {
    if (key(node) == kNever || !is_built(node)) {
      continue;
    }
    neighbours_of(node, arcs);
    for (const Arc& arc : arcs) {
      if (key(arc.to) == kNever) {
        visit(node, arc);
      }
    }
  }
}

}  // namespace overland
