// A Lattice's arcs a node at a time, for all but the inner loop.
#include "planner/search/lattice.h"

namespace overland {

Neighbour Lattice::arc_of(NodeIndex from, const Arc& arc) const {
  const TileArcs::Along along =
      arc.along == 0 ? TileArcs::Along{} : road_node_entry(from)->tile->along[arc.along];
  return {.to = arc.to, .cost = arc.cost, .road = along.road, .grade = along.grade};
}

// The edges' costs are left out if the tile's have been evicted.
void Lattice::add_grid_arcs(NodeIndex node, std::vector<Neighbour>& neighbours) const {
  if (road_node_entry(node) != nullptr) {
    return;
  }
  const Page& page = pages_[page_number(node)];
  const int place = place_in_page(node);
  for (int rank = 0; rank < options_.directions; ++rank) {
    const int direction = direction_ranked(rank);
    neighbours.push_back({.to = page.neighbour(place, direction),
                          .cost = page.is_priced() ? page.cost(place, direction) : kNever,
                          .direction = static_cast<std::int8_t>(direction)});
  }
}

void Lattice::neighbours_of(NodeIndex node, std::vector<Neighbour>& neighbours) {
  if (!is_built(node)) {
    give_up_old_edges();
    prepare(node);
  }
  neighbours.clear();
  for (const Arc& arc : arcs_from(node)) {
    neighbours.push_back(arc_of(node, arc));
  }
  add_grid_arcs(node, neighbours);
}

void Lattice::arcs_from(NodeIndex node, std::vector<Neighbour>& neighbours) {
  give_up_old_edges();
  prepare(node);
  neighbours_of(node, neighbours);
}

template <class Test, class Visit>
void Lattice::for_each_arc_into(NodeIndex node, const Test& may_lead_in, const Visit& visit) {
  give_up_old_edges();
  if (!is_built(node)) {
    prepare(node);
  }
  for (const Arc& out : arcs_from(node)) {
    if (!may_lead_in(out.to)) {
      continue;
    }
    if (!is_built(out.to)) {
      prepare(out.to);
    }
    for (const Arc& in : arcs_from(out.to)) {
      if (in.to == node) {
        Neighbour neighbour = arc_of(out.to, in);
        neighbour.to = out.to;
        visit(neighbour);
      }
    }
  }
  neighbours_.clear();
  add_grid_arcs(node, neighbours_);
  for (const Neighbour& out : neighbours_) {
    if (may_lead_in(out.to)) {
      prepare(out.to);
      const int back = reverse_of(out.direction);
      visit(Neighbour{.to = out.to,
                      .cost = pages_[page_number(out.to)].cost(place_in_page(out.to), back),
                      .direction = static_cast<std::int8_t>(back)});
    }
  }
}

void Lattice::arcs_into(NodeIndex node, std::vector<Neighbour>& arcs) {
  arcs.clear();
  for_each_arc_into(
      node, [&](NodeIndex from) { return label(from) < kCostLimit && is_built(from); },
      [&](const Neighbour& arc) {
        if (arc.cost != kNever) {
          arcs.push_back(arc);
        }
      });
}

std::optional<Neighbour> Lattice::best_arc_into(NodeIndex node) {
  std::optional<Neighbour> best;
  Cost best_label = label(node) + 1;
  const auto offer = [&](const Neighbour& neighbour) {
    if (neighbour.cost != kNever && label(neighbour.to) + neighbour.cost < best_label) {
      best_label = label(neighbour.to) + neighbour.cost;
      best = neighbour;
    }
  };
  // Labels rise along every arc unless a heuristic reduces them. Then a node that was never expanded led
  // nowhere. Either way, its tile need not be priced to see that.
  const auto may_lead_in = [&](NodeIndex from) {
    return label(from) < kCostLimit && (heuristic_.is_zero() ? label(from) < label(node) : is_built(from));
  };
  for_each_arc_into(node, may_lead_in, offer);
  return best;
}

void Lattice::for_each_rim_arc(const std::function<void(NodeIndex, const Neighbour&)>& visit) {
  std::vector<Neighbour> neighbours;
  for (NodeIndex node = 0; node < node_limit(); ++node) {
    if (label(node) == kNever || !is_built(node)) {
      continue;
    }
    neighbours_of(node, neighbours);
    for (const Neighbour& neighbour : neighbours) {
      if (label(neighbour.to) == kNever && neighbour.direction < kFan) {
        visit(node, neighbour);
      }
    }
  }
}

}  // namespace overland
