#include "terrain/import/network/noding.h"

#include <algorithm>
#include <array>
#include <utility>

#include "terrain/import/network/chords.h"
#include "terrain/import/network/line_graph.h"

namespace overland {
namespace {

BoxIndex index_segments(const LineGraph& graph) {
  std::vector<Box> boxes;
  boxes.reserve(graph.segments().size());
  for (const Segment& segment : graph.segments()) {
    boxes.push_back(box_of(segment, graph.vertices()));
  }
  return BoxIndex(boxes);
}

// The fractions along each at which two segments cross or touch, seen from above.
std::optional<std::pair<double, double>> crossing_of(Geocentric a, Geocentric a_to, Geocentric b,
                                                     Geocentric b_to) {
  const auto turn = [&](Geocentric u, Geocentric v) { return dot(cross(u, v), a); };
  const double whole = turn(a_to - a, b_to - b);
  const double s = turn(b - a, b_to - b) / whole;
  const double t = turn(b - a, a_to - a) / whole;
  if (s >= 0 && s <= 1 && t >= 0 && t <= 1) {
    return std::pair(s, t);
  }
  return std::nullopt;
}

class Noder {
 public:
  Noder(LineGraph& graph, RoadReport& report)
      : graph_(&graph), report_(&report), index_(index_segments(graph)) {}

  void join_crossings() {
    std::vector<SegmentIndex> near;
    for (SegmentIndex a = 0; a < graph_->segments().size(); ++a) {
      if (!graph_->is_on_ground(a)) {
        continue;
      }
      near.clear();
      index_.find(Box::around(std::array{graph_->from(a), graph_->to(a)}), near);
      for (const SegmentIndex b : near) {
        if (b > a && may_cross(a, b) && !graph_->share_vertex(a, b)) {
          join_crossing(a, b);
        }
      }
    }
  }

  void join_near_misses(double reach_m) {
    for (SegmentIndex own = 0; own < graph_->segments().size() && reach_m > 0; ++own) {
      if (graph_->feature(own).kind == Kind::kGate || graph_->feature(own).kind == Kind::kBarrier) {
        continue;
      }
      for (const VertexIndex end : {graph_->segments()[own].from, graph_->segments()[own].to}) {
        if (graph_->is_dead_end(end) && !graph_->is_true_dead_end(end)) {
          join_dead_end(end, own, reach_m);
        }
      }
    }
  }

 private:
  bool may_cross(SegmentIndex a, SegmentIndex b) const {
    return graph_->are_of_a_kind(a, b) && graph_->is_on_ground(a) && graph_->is_on_ground(b) &&
           graph_->layer(a) == graph_->layer(b);
  }

  void join_crossing(SegmentIndex a, SegmentIndex b) {
    const auto crossing = crossing_of(graph_->from(a), graph_->to(a), graph_->from(b), graph_->to(b));
    if (!crossing) {
      return;
    }
    const VertexIndex on_a = graph_->vertex_on(a, crossing->first);
    graph_->merge(on_a, graph_->vertex_on(b, crossing->second));
    report_->crossings_joined += graph_->feature(a).kind == Kind::kRoad ? 1 : 0;
  }

  // Moves to the front of `near` the segments that can be reached from `own` without leaving them.
  std::size_t gather_connected(SegmentIndex own, Geocentric end, double radius_m,
                               std::vector<SegmentIndex>& near) const {
    const auto meets = [&](SegmentIndex a, SegmentIndex b) {
      if (graph_->share_vertex(a, b)) {
        return true;
      }
      if (!may_cross(a, b)) {
        return false;
      }
      const auto crossing = crossing_of(graph_->from(a), graph_->to(a), graph_->from(b), graph_->to(b));
      return crossing && distance(lerp(graph_->from(a), graph_->to(a), crossing->first), end) <= radius_m;
    };
    std::iter_swap(near.begin(), std::ranges::find(near, own));
    std::size_t count = 1;
    for (std::size_t done = 0; done < count; ++done) {
      for (std::size_t i = count; i < near.size(); ++i) {
        if (meets(near[done], near[i])) {
          std::swap(near[count++], near[i]);
        }
      }
    }
    return count;
  }

  // A link would be a right of way through whatever it crossed.
  bool is_walled_off(Geocentric end, Geocentric target, std::span<const SegmentIndex> near) const {
    return std::ranges::any_of(near, [&](SegmentIndex other) {
      const Kind kind = graph_->feature(other).kind;
      const bool blocks = kind == Kind::kBarrier || (kind == Kind::kRiver && graph_->is_on_ground(other));
      return blocks && crossing_of(end, target, graph_->from(other), graph_->to(other));
    });
  }

  // Where on a segment a dead end could join it: anywhere on the ground, but a span only at its ends.
  std::optional<double> landing_on(SegmentIndex other, SegmentIndex own, Geocentric end) const {
    const auto is_motorway = [&](SegmentIndex segment) {
      return graph_->type(segment).starts_with("road.motorway");
    };
    if (!graph_->are_of_a_kind(own, other) || is_motorway(other) != is_motorway(own)) {
      return std::nullopt;
    }
    if (graph_->is_on_ground(other)) {
      if (graph_->is_on_ground(own) && graph_->layer(own) != graph_->layer(other)) {
        return std::nullopt;
      }
      return nearest_fraction(graph_->from(other), graph_->to(other), end);
    }
    const bool at_start = distance(graph_->from(other), end) < distance(graph_->to(other), end);
    if (!graph_->vertices()[at_start ? graph_->segments()[other].from : graph_->segments()[other].to]
             .on_ground) {
      return std::nullopt;
    }
    return at_start ? 0 : 1;
  }

  void join_dead_end(VertexIndex vertex, SegmentIndex own, double reach_m) {
    const Geocentric end = graph_->position(vertex);
    std::vector<SegmentIndex> near;
    index_.find(Box::around(end, 2 * reach_m), near);
    std::erase_if(near, [&](SegmentIndex s) {
      return distance_to_segment(graph_->from(s), graph_->to(s), end) > 2 * reach_m;
    });
    const auto others = std::span(near).subspan(gather_connected(own, end, 2 * reach_m, near));
    std::optional<std::pair<SegmentIndex, double>> best;
    for (const SegmentIndex other : others) {
      const auto fraction = landing_on(other, own, end);
      if (!fraction) {
        continue;
      }
      const Geocentric target = lerp(graph_->from(other), graph_->to(other), *fraction);
      if (distance(end, target) > reach_m) {
        continue;
      }
      if (graph_->feature(own).kind == Kind::kRoad && is_walled_off(end, target, near)) {
        continue;
      }
      reach_m = distance(end, target);
      best = {other, *fraction};
    }
    if (best) {
      link(vertex, own, graph_->vertex_on(best->first, best->second), best->first);
    }
  }

  void link(VertexIndex end, SegmentIndex own, VertexIndex target, SegmentIndex other) {
    report_->near_misses_joined += graph_->feature(own).kind == Kind::kRoad ? 1 : 0;
    const FeatureIndex owner =
        graph_->segments()[graph_->is_on_ground(own) || !graph_->is_on_ground(other) ? own : other].feature;
    // It carries on in the direction of the dead end's line, which may be one-way.
    graph_->link(graph_->segments()[own].to == end ? Segment{end, target, owner}
                                                   : Segment{target, end, owner});
  }

  LineGraph* graph_;
  RoadReport* report_;
  BoxIndex index_;
};

}  // namespace

Network make_network(const Draft& draft, double join_distance_m, RoadReport& report) {
  LineGraph graph(draft);
  {  // Its index is gone before the network makes its own.
    Noder noder(graph, report);
    noder.join_crossings();
    noder.join_near_misses(join_distance_m);
  }
  return std::move(graph).finish();
}

}  // namespace overland
