#include "planner/graph/lane_graph.h"

#include <algorithm>
#include <span>
#include <utility>

#include "planner/costmap/road_penalties.h"
#include "planner/graph/lanes.h"

namespace overland {
namespace {

// One end of a road's interval, at a road node.
struct Arm {
  std::uint32_t road_node;
  const RoadSegment* road;
  int interval;         // The one that begins at the road node.
  bool leaves_forward;  // Whether leaving the node along it follows the order of the road's vertices.

  PlanePoint outwards() const {
    return leaves_forward ? road->to.at - road->from.at : road->from.at - road->to.at;
  }
};

class LaneSplitter {
 public:
  LaneSplitter(RoadGraph& graph, QueryContext& context)
      : graph_(graph), context_(context), next_here_(graph.nodes.size(), kNone) {}

  void split() {
    std::vector<Arm> arms;
    arms.reserve(2 * graph_.edges.size());
    for (const RoadGraph::Edge& edge : std::exchange(graph_.edges, {})) {
      if (!has_lanes(context_, *edge.road)) {
        graph_.edges.push_back(edge);
        continue;
      }
      const Arm& first = arms.emplace_back(Arm{edge.from, edge.road, edge.interval, true});
      const Arm& last = arms.emplace_back(Arm{edge.to, edge.road, edge.interval + 1, false});
      for (const bool forward : {true, false}) {
        for_each_lane(context_, *edge.road, forward, [&](const Lane& lane) {
          graph_.edges.push_back(
              {node(first, lane), node(last, lane), edge.road, edge.interval, forward, !forward});
        });
      }
    }
    std::ranges::stable_sort(arms, {}, &Arm::road_node);
    for (auto first = arms.begin(), end = first; first != arms.end(); first = end) {
      end =
          std::find_if(first, arms.end(), [&](const Arm& arm) { return arm.road_node != first->road_node; });
      if (const RoadGraph::Site& site = graph_.sites[first->road_node];
          site.allowed && is_in_tile(site.cell)) {
        link({first, end});
      }
    }
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  // Made when first asked for.
  std::uint32_t node(const Arm& arm, const Lane& lane) {
    const std::uint64_t key = lane.key(context_, arm.interval);
    std::uint32_t last = arm.road_node;
    for (; next_here_[last] != kNone; last = next_here_[last]) {
      if (graph_.nodes[next_here_[last]].key == key) {
        return next_here_[last];
      }
    }
    const auto made = next_here_[last] = static_cast<std::uint32_t>(graph_.nodes.size());
    next_here_.push_back(kNone);
    graph_.nodes.push_back(graph_.nodes[arm.road_node]);
    graph_.nodes.back().key = key;
    graph_.sites.push_back(graph_.sites[arm.road_node]);
    graph_.sites.back().connectable = false;
    return made;
  }

  // The arms are all those at one road node.
  void link(std::span<const Arm> arms) {
    const bool is_junction = arms.size() > 2;
    for (const Arm& in : arms) {
      for (const Arm& out : arms) {
        // A vehicle turns round only at a junction or a dead end.
        if (&in != &out || arms.size() != 2) {
          link_turns(in, out, is_junction);
        }
      }
    }
    // A junction is not joined to the verge, because a vehicle could make any turn that way.
    if (!is_junction && graph_.sites[arms.front().road_node].connectable) {
      link_verge(arms);
    }
  }

  void link_turns(const Arm& in, const Arm& out, bool is_junction) {
    if (!(out.leaves_forward ? out.road->forward : out.road->backward)) {
      return;
    }
    for_each_lane(context_, *in.road, !in.leaves_forward, [&](const Lane& arrival) {
      Lane departure{out.road, out.leaves_forward};
      const std::uint32_t from = node(in, arrival);
      if (departure.segment() == arrival.segment() || node(out, departure) == from) {
        return;
      }
      const auto [ban, approach] = context_.permissions.turn_restrictions().turn(
          arrival.segment(), arrival.approach, departure.segment());
      if (ban != nullptr) {
        return;
      }
      departure.approach = approach;
      const double turning = is_junction || &in == &out
                                 ? junction_cost(context_, turn_between(-1.0 * in.outwards(), out.outwards()))
                                 : 0;
      const double cost = turning + access_cost(context_, *in.road->feature, *out.road->feature);
      graph_.links.push_back({from, node(out, departure), static_cast<float>(cost), kRefused});
    });
  }

  void link_verge(std::span<const Arm> arms) {
    const std::uint32_t verge = arms.front().road_node;
    const std::size_t first_link = graph_.links.size();
    const auto link_to = [&](std::uint32_t lane_node) -> RoadGraph::Link& {
      const auto made = std::span(graph_.links).subspan(first_link);
      const auto found = std::ranges::find(made, lane_node, &RoadGraph::Link::from);
      return found != made.end()
                 ? *found
                 : graph_.links.emplace_back(RoadGraph::Link{lane_node, verge, kRefused, kRefused});
    };
    for (const Arm& arm : arms) {
      const Feature& road = *arm.road->feature;
      for_each_lane(context_, *arm.road, !arm.leaves_forward, [&](const Lane& arrival) {
        link_to(node(arm, arrival)).cost_there = static_cast<float>(leaving_cost(context_, road));
      });
      if (arm.leaves_forward ? arm.road->forward : arm.road->backward) {
        link_to(node(arm, {arm.road, arm.leaves_forward})).cost_back =
            static_cast<float>(joining_cost(context_, road));
      }
    }
  }

  RoadGraph& graph_;
  QueryContext& context_;
  std::vector<std::uint32_t> next_here_;  // By node. It chains each road node to the lane nodes at its place.
};

}  // namespace

void split_into_lanes(RoadGraph& graph, QueryContext& context) { LaneSplitter(graph, context).split(); }

}  // namespace overland
