#include "planner/guide/prepared.h"

#include <algorithm>

#include "planner/guide/bounded_labels.h"
#include "planner/guide/settings.h"
#include "planner/search/trace.h"

namespace overland {
namespace {

// An endpoint's access edges, each with its node and its cost in the search's unit.
struct NumberedAccess {
  NumberedAccess(const GuideGraph& graph, const Endpoint& end) {
    for (const AccessEdge& edge : end.access_edges) {
      if (const std::optional<NodeIndex> node = graph.node_of(edge)) {
        edges.push_back(&edge);
        nodes.emplace_back(*node, edge.scaled_cost(graph.options().scale));
      }
    }
  }

  std::vector<const AccessEdge*> edges;
  std::vector<std::pair<NodeIndex, Cost>> nodes;
};

// The best route from the start to a settled node.
Route trace(const GuideGraph& graph, const BoundedLabels& labels, NodeIndex node, const Endpoint& start,
            QueryContext& context) {
  const auto place_of = [&](NodeIndex at) {
    RoadNode place = graph.place(at);
    place.height_m =
        graph.is_grid_node(at) ? static_cast<float>(context.elevation.height_m(place.at)) : place.height_m;
    return place;
  };
  Route route{waypoint_at(place_of(node))};
  while (true) {
    std::optional<Neighbour> best;
    graph.for_each_arc_into(node, [&](const Neighbour& arc) {
      if (!best && labels.cost(arc.to) < kCostLimit && labels.cost(arc.to) + arc.cost == labels.cost(node)) {
        best = arc;
      }
    });
    if (!best) {
      break;
    }
    step_back(route, place_of(best->to), *best, !graph.is_grid_node(node) && !graph.is_grid_node(best->to),
              graph.options());
    node = best->to;
  }
  std::ranges::reverse(route);
  attach(route,
         *std::ranges::min_element(start.access_edges, {},
                                   [&](const AccessEdge& edge) {
                                     return graph.node_of(edge) == node ? edge.cost : SearchArea::kUnbounded;
                                   }),
         start, EndpointRole::kStart);
  return route;
}

Landmarks landmarks_for(const GuideGraph& graph, const QueryContext& context, const Control& control) {
  throw_if_over_memory(
      control, graph.memory_bytes() + Landmarks::memory_bytes(graph) + context.costmap.memory_bytes());
  const auto room = make_room(control, Landmarks::memory_bytes(graph));
  return {graph, context.permissions.keeps_to_roads(), control};
}

}  // namespace

bool can_be_prepared(const Mover& mover) {
  const Overlay* const overlay = mover.overlay.get();
  return overlay == nullptr ||
         (overlay->zones.empty() && overlay->closed_feature_ids.empty() && overlay->added_roads.empty());
}

Mover as_prepared(const Mover& mover) {
  Mover bare = mover;
  bare.views.clear();
  if (mover.overlay) {
    Overlay costly{.observers = mover.overlay->observers};
    std::erase_if(costly.observers, [](const Observer& observer) { return observer.cost_factor == 1; });
    bare.overlay = costly.observers.empty() ? nullptr : std::make_shared<Overlay>(std::move(costly));
  }
  return bare;
}

bool share_a_guide(const Mover& a, const Mover& b) {
  if (!a.overlay || !b.overlay || *a.overlay != *b.overlay) {
    return a == b;
  }
  Mover same_overlay = b;
  same_overlay.overlay = a.overlay;
  return a == same_overlay;
}

std::unique_ptr<const PreparedGuide> PreparedGuide::prepare(const World& world, const MetricRegistry& metrics,
                                                            const Mover& mover, const Control& control) {
  if (!can_be_prepared(mover)) {
    return nullptr;
  }
  Mover watched = mover;
  add_views(watched, world, control);
  std::optional<QuerySettings> settings = guide_settings(metrics, Permissions(world, watched));
  auto context = settings ? std::make_unique<QueryContext>(std::move(*settings)) : nullptr;
  if (!context || context->directions() != GuideGraph::kDirections) {
    return nullptr;
  }
  return std::make_unique<PreparedGuide>(std::move(context), control);
}

PreparedGuide::PreparedGuide(std::unique_ptr<QueryContext> context, const Control& control)
    : context_(std::move(context)),
      graph_(*context_, control),
      landmarks_(landmarks_for(graph_, *context_, control)) {}

std::size_t PreparedGuide::memory_bytes() const {
  return graph_.memory_bytes() + Landmarks::memory_bytes(graph_) + costmap().memory_bytes() +
         view_bytes(context_->permissions.mover());
}

std::optional<PricedRoute> PreparedGuide::search(QueryContext& context, const Endpoint& start,
                                                 const Endpoint& goal, SearchBudget& budget) const {
  // On roads the bounds are so close that a wide bucket would hold mostly nodes that need never be expanded.
  const int finer_bits = context.roads.empty() ? 1 : 4;
  const CostScale& scale = graph_.options().scale;
  const NumberedAccess exits(graph_, goal);
  BoundedLabels labels(graph_, landmarks_, landmarks_.of_goal(exits.nodes));
  BestFirst search(labels, std::max(0, scale.bucket_bits() - finer_bits));
  for (const auto& [node, cost] : NumberedAccess(graph_, start).nodes) {
    labels.offer(node, cost, search.queue());
  }
  std::optional<PricedRoute> direct = direct_route(context, start, goal);
  const Cost direct_cost = direct ? AccessEdge{.cost = direct->cost}.scaled_cost(scale) : kNever;
  const auto cost_by = [&](const std::pair<NodeIndex, Cost>& exit) {
    return labels.cost(exit.first) < kCostLimit ? labels.cost(exit.first) + exit.second : kNever;
  };
  auto best = exits.nodes.begin();
  Cost limit = direct_cost;
  for (SearchStatus status = SearchStatus::kPaused;
       status == SearchStatus::kPaused && best != exits.nodes.end();) {
    status = budget.slice(search, labels, limit);
    best = std::ranges::min_element(exits.nodes, {}, cost_by);
    limit = std::min(direct_cost, cost_by(*best));
  }
  if (limit >= kCostLimit || limit == direct_cost) {
    return limit < kCostLimit ? direct : std::nullopt;
  }
  Route route = trace(graph_, labels, best->first, start, context);
  attach(route, *exits.edges[best - exits.nodes.begin()], goal, EndpointRole::kGoal);
  return PricedRoute{std::move(route), scale.to_metric(limit)};
}

}  // namespace overland
