#include "planner/alternatives/plateaus.h"

#include <algorithm>
#include <tuple>

#include "planner/search/trace.h"

namespace overland {

Plateaus::Numbering::~Numbering() {
  for (const Visit& visit : visits_) {
    numbers_->of_node[visit.node] = kNone;
  }
}

std::uint32_t Plateaus::Numbering::visit_of(NodeIndex node) {
  std::vector<std::uint32_t>& of_node = numbers_->of_node;
  if (node >= of_node.size()) {
    of_node.resize(node + node / 4 + 1, kNone);
  }
  if (of_node[node] == kNone) {
    visits_.push_back({node});
    of_node[node] = static_cast<std::uint32_t>(visits_.size() - 1);
  }
  return of_node[node];
}

Plateaus::Plateaus(SearchTree& tree, Cost best, Cost most_extra, SearchBudget& budget)
    : tree_(tree), most_extra_(most_extra) {
  BestFirst search(*this, tree.options().scale.bucket_bits());
  for (const SearchTree::Access& exit : tree.exits()) {
    if (const Cost extra = tree.cost_by(exit) - best; extra <= most_extra) {
      search.seed(numbering_.visit_of(exit.node), extra);
    }
  }
  while (!is_complete_ && !budget.is_spent()) {
    is_complete_ = budget.slice(search, *this, most_extra) != SearchStatus::kPaused;
  }
}

std::size_t Plateaus::expand(std::span<QueueEntry> entries, BucketQueue& queue) {
  std::size_t live = 0;
  for (const auto [extra, here] : entries) {
    if (extra != visits_[here].extra) {
      continue;
    }
    ++live;
    tree_.ways_into(visits_[here].node, most_extra_ - extra, ways_);
    for (const auto& [arc, waste] : ways_) {
      const std::uint32_t from = numbering_.visit_of(arc.to);
      if (waste == 0 && visits_[here].before == kNone) {
        visits_[here].before = from;
      }
      Visit& visit = visits_[from];
      if (extra + waste < visit.extra) {
        visit.extra = extra + waste;
        visit.after = here;
        queue.push({visit.extra, from});
      } else if (extra + waste == visit.extra && visit.after != kNone && comes_first(here, visit.after)) {
        visit.after = here;
      }
    }
  }
  return live;
}

bool Plateaus::comes_first(std::uint32_t a, std::uint32_t b) const {
  const auto order_of = [&](std::uint32_t visit) {
    const RoadNode place = tree_.place(visits_[visit].node);
    return std::tuple(place.at.x, place.at.y, tree_.is_grid_node(visits_[visit].node), place.key);
  };
  return order_of(a) < order_of(b);
}

bool Plateaus::continues_plateau(const Visit& visit) const {
  return visit.before != kNone && visits_[visit.before].extra == visit.extra;
}

std::vector<Plateau> Plateaus::longer_than(double length_m) const {
  // Where routes tie, plateaus share their beginnings. So each node's length of plateau is worked out once.
  std::vector<double> lengths_m(visits_.size(), -1);
  std::vector<std::uint32_t> unmeasured;
  std::vector<Plateau> plateaus;
  for (std::uint32_t end = 0; end < visits_.size() && is_complete_; ++end) {
    const Visit& last = visits_[end];
    if (!continues_plateau(last) || (last.after != kNone && visits_[last.after].before == end)) {
      continue;
    }
    std::uint32_t known = end;
    for (; lengths_m[known] < 0 && continues_plateau(visits_[known]); known = visits_[known].before) {
      unmeasured.push_back(known);
    }
    double so_far_m = std::max(0.0, lengths_m[known]);
    for (PlanePoint at = position(known); !unmeasured.empty(); unmeasured.pop_back()) {
      const PlanePoint next = position(unmeasured.back());
      so_far_m += distance(at, next);
      lengths_m[unmeasured.back()] = so_far_m;
      at = next;
    }
    if (so_far_m > length_m) {
      plateaus.push_back({last.extra, so_far_m, end});
    }
  }
  std::ranges::sort(plateaus, [&](const Plateau& a, const Plateau& b) { return comes_first(a.end, b.end); });
  return plateaus;
}

std::optional<PlanePoint> Plateaus::middle_off_road(const Plateau& plateau) const {
  std::uint32_t visit = plateau.end;
  for (double behind_m = 0; behind_m < plateau.length_m / 2; visit = visits_[visit].before) {
    behind_m += distance(position(visit), position(visits_[visit].before));
  }
  return tree_.is_grid_node(visits_[visit].node) ? std::optional(position(visit)) : std::nullopt;
}

Route Plateaus::route_along(const Plateau& plateau, const Endpoint& start, const Endpoint& goal) const {
  std::vector<NodeIndex> nodes;  // From the goal back.
  for (std::uint32_t visit = visits_[plateau.end].after; visit != kNone; visit = visits_[visit].after) {
    nodes.push_back(visits_[visit].node);
  }
  std::ranges::reverse(nodes);
  for (std::uint32_t visit = plateau.end; visit != kNone; visit = visits_[visit].before) {
    nodes.push_back(visits_[visit].node);
  }
  Route route{waypoint_at(tree_.place(nodes.front()))};
  std::vector<SearchTree::WayIn> ways;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    tree_.ways_into(nodes[i - 1], most_extra_, ways);
    const auto way = std::ranges::min(ways, {}, [&](const SearchTree::WayIn& each) {
      return each.arc.to == nodes[i] ? each.waste : kNever;
    });
    step_back(route, tree_.place(nodes[i]), way.arc,
              !tree_.is_grid_node(nodes[i - 1]) && !tree_.is_grid_node(nodes[i]), tree_.options());
  }
  std::ranges::reverse(route);
  const auto cheapest_at = [](std::span<const SearchTree::Access> edges, NodeIndex node) {
    return std::ranges::min(edges, {},
                            [node](const SearchTree::Access& access) {
                              return access.node == node ? access.edge->cost : SearchArea::kUnbounded;
                            })
        .edge;
  };
  attach(route, *cheapest_at(tree_.entries(), nodes.back()), start, EndpointRole::kStart);
  attach(route, *cheapest_at(tree_.exits(), nodes.front()), goal, EndpointRole::kGoal);
  return route;
}

}  // namespace overland
