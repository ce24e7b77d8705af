#include "terrain/vector/noding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "terrain/vector/space.h"

namespace overland {
namespace {

constexpr double kSameVertexM = 0.002;
// A junction this near a vertex is put at the vertex, to spare the graph a sliver.
constexpr double kSnapM = 0.05;

// The fractions along each at which two segments cross or touch, seen from above.
std::optional<std::pair<double, double>> crossing_of(Geocentric a, Geocentric a_to, Geocentric b,
                                                     Geocentric b_to) {
  const auto turn = [&](Geocentric u, Geocentric v) { return dot(cross(u, v), a); };
  const double whole = turn(a_to - a, b_to - b);
  const double s = turn(b - a, b_to - b) / whole;
  const double t = turn(b - a, a_to - a) / whole;
  if (s >= 0 && s <= 1 && t >= 0 && t <= 1) return std::pair(s, t);
  return std::nullopt;
}

class Noder {
 public:
  Noder(const Draft& draft, RoadReport& report) : draft_(&draft), report_(&report) {
    std::map<std::string_view, int> numbers;
    for (const std::string_view type : draft.type_names) {
      const auto next = static_cast<int>(numbers.size());
      families_.push_back(numbers.try_emplace(type.substr(0, type.find('.')), next).first->second);
    }
    add_lines();
    find_ends();
    index_ = index_segments(vertices_, segments_);
  }

  void join_crossings() {
    std::vector<SegmentIndex> near;
    for (SegmentIndex a = 0; a < segments_.size(); ++a) {
      if (!is_on_ground(a)) continue;
      near.clear();
      index_.find(Box::around(std::array{from(a), to(a)}), near);
      for (const SegmentIndex b : near) {
        if (b > a && may_meet(a, b) && storeys_[a] == storeys_[b] && !share_vertex(a, b)) join_crossing(a, b);
      }
    }
  }

  void join_near_misses(double reach_m) {
    for (SegmentIndex own = 0; own < segments_.size() && reach_m > 0; ++own) {
      if (feature(own).kind == Kind::kGate || feature(own).kind == Kind::kBarrier) continue;
      for (const VertexIndex end : {segments_[own].from, segments_[own].to}) {
        if (uses_[end] == 1) join_dead_end(end, own, reach_m);
      }
    }
  }

  Network finish() {
    std::ranges::sort(cuts_);
    std::vector<Segment> parts;
    parts.reserve(segments_.size() + cuts_.size() + links_.size());
    const auto add = [&](VertexIndex first, VertexIndex second, FeatureIndex owner) {
      if (same_as(first) != same_as(second)) parts.push_back({same_as(first), same_as(second), owner});
    };
    auto cut = cuts_.begin();
    for (SegmentIndex index = 0; index < segments_.size(); ++index) {
      VertexIndex last = segments_[index].from;
      for (; cut != cuts_.end() && cut->segment == index; ++cut) {
        // Three lines through one point make three crossings.
        if (distance(position(last), position(cut->vertex)) < kSnapM) merge(last, cut->vertex);
        last = cut->vertex;
      }
    }
    cut = cuts_.begin();
    for (SegmentIndex index = 0; index < segments_.size(); ++index) {
      VertexIndex last = segments_[index].from;
      for (; cut != cuts_.end() && cut->segment == index; ++cut) {
        add(last, cut->vertex, segments_[index].feature);
        last = cut->vertex;
      }
      add(last, segments_[index].to, segments_[index].feature);
    }
    for (const Segment& link : links_) add(link.from, link.to, link.feature);
    index_ = {};
    return {std::move(vertices_), std::move(parts), draft_->features};
  }

 private:
  struct Cut {
    SegmentIndex segment = 0;
    double fraction = 0;
    VertexIndex vertex = 0;
    friend auto operator<=>(const Cut&, const Cut&) = default;
  };

  Geocentric position(VertexIndex vertex) const { return vertices_[vertex].position; }
  Geocentric from(SegmentIndex segment) const { return position(segments_[segment].from); }
  Geocentric to(SegmentIndex segment) const { return position(segments_[segment].to); }
  const Feature& feature(SegmentIndex segment) const { return draft_->features[segments_[segment].feature]; }
  bool is_on_ground(SegmentIndex segment) const { return feature(segment).level == Level::kGround; }
  bool is_kin(SegmentIndex a, SegmentIndex b) const {
    return families_[feature(a).type] == families_[feature(b).type];
  }
  bool may_meet(SegmentIndex a, SegmentIndex b) const { return is_kin(a, b) && is_on_ground(b); }
  bool share_vertex(SegmentIndex a, SegmentIndex b) const {
    const Segment& s = segments_[a];
    const Segment& t = segments_[b];
    return s.from == t.from || s.from == t.to || s.to == t.from || s.to == t.to;
  }

  // Sorting finds the points that are one vertex, in less time and memory than hashing does.
  std::vector<std::uint32_t> first_copies() const {
    using Key = std::tuple<std::int64_t, std::int64_t, std::int64_t, int, std::uint32_t>;
    std::vector<Key> keys;
    for (const DraftLine& line : draft_->lines) {
      for (const Geocentric& p : line.points) {
        keys.emplace_back(std::llround(p.x / kSameVertexM), std::llround(p.y / kSameVertexM),
                          std::llround(p.z / kSameVertexM), families_[draft_->features[line.feature].type],
                          keys.size());
      }
    }
    std::ranges::sort(keys);
    std::vector<std::uint32_t> first(keys.size());
    Key run{0, 0, 0, -1, 0};
    for (Key key : keys) {
      const std::uint32_t point = std::exchange(std::get<4>(key), std::get<4>(run));
      if (key != run) {
        run = key;
        std::get<4>(run) = point;
      }
      first[point] = std::get<4>(run);
    }
    return first;
  }

  void add_lines() {
    std::vector<std::uint32_t> vertex_of = first_copies();
    std::size_t point = 0;
    for (const DraftLine& line : draft_->lines) {
      for (std::size_t i = 0; i < line.points.size(); ++i, ++point) {
        vertex_of[point] =
            vertex_of[point] == point ? add_vertex(line.points[i]) : vertex_of[vertex_of[point]];
        if (i == 0 || vertex_of[point] == vertex_of[point - 1]) continue;
        segments_.push_back({vertex_of[point - 1], vertex_of[point], line.feature});
        storeys_.push_back(static_cast<std::int8_t>(line.storey));
      }
    }
  }

  VertexIndex add_vertex(Geocentric place) {
    vertices_.push_back({.position = place});
    uses_.push_back(0);
    same_as_.push_back(static_cast<VertexIndex>(same_as_.size()));
    return same_as_.back();
  }

  // A run of bridges and tunnels ends where it stops, and where it meets a line on the ground.
  void find_ends() {
    std::vector<bool> grounded(vertices_.size(), false);
    for (SegmentIndex index = 0; index < segments_.size(); ++index) {
      for (const VertexIndex end : {segments_[index].from, segments_[index].to}) {
        ++uses_[end];
        if (is_on_ground(index)) grounded[end] = true;
      }
    }
    for (std::size_t i = 0; i < vertices_.size(); ++i) vertices_[i].on_ground = grounded[i] || uses_[i] < 2;
  }

  VertexIndex same_as(VertexIndex vertex) {
    while (same_as_[vertex] != vertex) vertex = same_as_[vertex] = same_as_[same_as_[vertex]];
    return vertex;
  }
  void merge(VertexIndex a, VertexIndex b) {
    const VertexIndex first = same_as(a);
    const VertexIndex second = same_as(b);
    same_as_[std::max(first, second)] = std::min(first, second);
  }

  VertexIndex vertex_on(SegmentIndex segment, double fraction) {
    const Geocentric place = lerp(from(segment), to(segment), fraction);
    if (distance(place, from(segment)) < kSnapM) return segments_[segment].from;
    if (distance(place, to(segment)) < kSnapM) return segments_[segment].to;
    cuts_.push_back({segment, fraction, add_vertex(on_surface(place))});
    return cuts_.back().vertex;
  }

  void join_crossing(SegmentIndex a, SegmentIndex b) {
    const auto crossing = crossing_of(from(a), to(a), from(b), to(b));
    if (!crossing) return;
    const VertexIndex on_a = vertex_on(a, crossing->first);
    merge(on_a, vertex_on(b, crossing->second));
    report_->crossings_joined += feature(a).kind == Kind::kRoad ? 1 : 0;
  }

  // Moves to the front of `near` the segments that can be reached from `own` without leaving them.
  std::size_t gather_connected(SegmentIndex own, Geocentric end, double radius_m,
                               std::vector<SegmentIndex>& near) const {
    const auto meets = [&](SegmentIndex a, SegmentIndex b) {
      if (share_vertex(a, b)) return true;
      if (!may_meet(a, b) || !is_on_ground(a) || storeys_[a] != storeys_[b]) return false;
      const auto crossing = crossing_of(from(a), to(a), from(b), to(b));
      return crossing && distance(lerp(from(a), to(a), crossing->first), end) <= radius_m;
    };
    std::iter_swap(near.begin(), std::ranges::find(near, own));
    std::size_t count = 1;
    for (std::size_t done = 0; done < count; ++done) {
      for (std::size_t i = count; i < near.size(); ++i) {
        if (meets(near[done], near[i])) std::swap(near[count++], near[i]);
      }
    }
    return count;
  }

  // A link would be a right of way through whatever it crossed.
  bool is_walled_off(Geocentric end, Geocentric target, std::span<const SegmentIndex> near) const {
    return std::ranges::any_of(near, [&](SegmentIndex other) {
      const Kind kind = feature(other).kind;
      const bool blocks = kind == Kind::kBarrier || (kind == Kind::kRiver && is_on_ground(other));
      return blocks && crossing_of(end, target, from(other), to(other));
    });
  }

  // Where on a segment a dead end could join it: anywhere on the ground, but a span only at its ends.
  std::optional<double> landing_on(SegmentIndex other, SegmentIndex own, Geocentric end) const {
    const auto is_motorway = [&](SegmentIndex segment) {
      return draft_->type_names[feature(segment).type].starts_with("road.motorway");
    };
    if (!is_kin(own, other) || is_motorway(other) != is_motorway(own)) return std::nullopt;
    if (is_on_ground(other)) {
      if (is_on_ground(own) && storeys_[own] != storeys_[other]) return std::nullopt;
      return nearest_fraction(from(other), to(other), end);
    }
    const bool at_start = distance(from(other), end) < distance(to(other), end);
    if (!vertices_[at_start ? segments_[other].from : segments_[other].to].on_ground) return std::nullopt;
    return at_start ? 0 : 1;
  }

  void join_dead_end(VertexIndex vertex, SegmentIndex own, double reach_m) {
    const Geocentric end = position(vertex);
    std::vector<SegmentIndex> near;
    index_.find(Box::around(end, 2 * reach_m), near);
    std::erase_if(near,
                  [&](SegmentIndex s) { return distance_to_segment(from(s), to(s), end) > 2 * reach_m; });
    const auto others = std::span(near).subspan(gather_connected(own, end, 2 * reach_m, near));
    std::optional<Cut> best;
    for (const SegmentIndex other : others) {
      const auto fraction = landing_on(other, own, end);
      if (!fraction) continue;
      const Geocentric target = lerp(from(other), to(other), *fraction);
      if (distance(end, target) > reach_m) continue;
      if (feature(own).kind == Kind::kRoad && is_walled_off(end, target, near)) continue;
      reach_m = distance(end, target);
      best = {.segment = other, .fraction = *fraction};
    }
    if (best) link(vertex, own, vertex_on(best->segment, best->fraction), best->segment);
  }

  void link(VertexIndex end, SegmentIndex own, VertexIndex target, SegmentIndex other) {
    // Neither is a dead end now, so the two are not linked a second time.
    ++uses_[end];
    ++uses_[target];
    report_->near_misses_joined += feature(own).kind == Kind::kRoad ? 1 : 0;
    if (distance(position(end), position(target)) < kSnapM) return merge(end, target);
    const FeatureIndex owner = segments_[is_on_ground(own) || !is_on_ground(other) ? own : other].feature;
    // It carries on in the direction of the dead end's line, which may be one-way.
    links_.push_back(segments_[own].to == end ? Segment{end, target, owner} : Segment{target, end, owner});
  }

  const Draft* draft_;
  RoadReport* report_;
  std::vector<int> families_;  // For each type, a number for its kind.
  std::vector<Vertex> vertices_;
  std::vector<std::uint32_t> uses_;
  std::vector<VertexIndex> same_as_;
  std::vector<Segment> segments_;
  std::vector<std::int8_t> storeys_;
  BoxIndex index_;
  std::vector<Cut> cuts_;
  std::vector<Segment> links_;
};

}  // namespace

Network make_network(const Draft& draft, double join_distance_m, RoadReport& report) {
  Noder noder(draft, report);
  noder.join_crossings();
  noder.join_near_misses(join_distance_m);
  return noder.finish();
}

}  // namespace overland
