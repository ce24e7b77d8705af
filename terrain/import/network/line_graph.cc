#include "terrain/import/network/line_graph.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "terrain/import/network/chords.h"

namespace overland {
namespace {

constexpr double kSameVertexM = 0.002;
// A junction this near a vertex is put at the vertex, to spare the graph a sliver.
constexpr double kJunctionSnapM = 0.05;

}  // namespace

LineGraph::LineGraph(const Draft& draft) : draft_(&draft) {
  std::map<std::string_view, int> numbers;
  for (const std::string_view type : draft.type_names) {
    const auto next = static_cast<int>(numbers.size());
    families_.push_back(numbers.try_emplace(std::string(kind_name_of(type)), next).first->second);
  }
  for (const auto& [x, y, z] : draft.true_dead_ends) {
    true_dead_ends_.push_back({x, y, z});
  }
  std::ranges::sort(true_dead_ends_);
  add_lines();
  find_ends();
}

bool LineGraph::is_true_dead_end(VertexIndex vertex) const {
  const auto [x, y, z] = position(vertex);
  return std::ranges::binary_search(true_dead_ends_, std::array{x, y, z});
}

bool LineGraph::share_vertex(SegmentIndex a, SegmentIndex b) const {
  const Segment& s = segments_[a];
  const Segment& t = segments_[b];
  return s.from == t.from || s.from == t.to || s.to == t.from || s.to == t.to;
}

// Sorting finds the points that are one vertex, in less time and memory than hashing does.
std::vector<std::uint32_t> LineGraph::first_copies() const {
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

void LineGraph::add_lines() {
  std::vector<std::uint32_t> vertex_of = first_copies();
  std::size_t point = 0;
  for (const DraftLine& line : draft_->lines) {
    for (std::size_t i = 0; i < line.points.size(); ++i, ++point) {
      vertex_of[point] = vertex_of[point] == point ? add_vertex(line.points[i]) : vertex_of[vertex_of[point]];
      if (i == 0 || vertex_of[point] == vertex_of[point - 1]) {
        continue;
      }
      segments_.push_back({vertex_of[point - 1], vertex_of[point], line.feature});
      layers_.push_back(static_cast<std::int8_t>(line.layer));
    }
  }
}

VertexIndex LineGraph::add_vertex(Geocentric place) {
  vertices_.push_back({.position = place});
  uses_.push_back(0);
  same_as_.push_back(static_cast<VertexIndex>(same_as_.size()));
  return same_as_.back();
}

// A run of bridges and tunnels ends where it stops, and where it meets a line on the ground.
void LineGraph::find_ends() {
  std::vector<bool> grounded(vertices_.size(), false);
  for (SegmentIndex index = 0; index < segments_.size(); ++index) {
    for (const VertexIndex end : {segments_[index].from, segments_[index].to}) {
      ++uses_[end];
      if (is_on_ground(index)) {
        grounded[end] = true;
      }
    }
  }
  for (std::size_t i = 0; i < vertices_.size(); ++i) {
    vertices_[i].on_ground = grounded[i] || uses_[i] < 2;
  }
}

VertexIndex LineGraph::same_as(VertexIndex vertex) {
  while (same_as_[vertex] != vertex) {
    vertex = same_as_[vertex] = same_as_[same_as_[vertex]];
  }
  return vertex;
}

void LineGraph::merge(VertexIndex a, VertexIndex b) {
  const VertexIndex first = same_as(a);
  const VertexIndex second = same_as(b);
  same_as_[std::max(first, second)] = std::min(first, second);
}

VertexIndex LineGraph::vertex_on(SegmentIndex segment, double fraction) {
  const Geocentric place = lerp(from(segment), to(segment), fraction);
  if (distance(place, from(segment)) < kJunctionSnapM) {
    return segments_[segment].from;
  }
  if (distance(place, to(segment)) < kJunctionSnapM) {
    return segments_[segment].to;
  }
  cuts_.push_back({segment, fraction, add_vertex(on_surface(place))});
  return cuts_.back().vertex;
}

void LineGraph::link(const Segment& segment) {
  ++uses_[segment.from];
  ++uses_[segment.to];
  if (distance(position(segment.from), position(segment.to)) < kJunctionSnapM) {
    merge(segment.from, segment.to);
  } else {
    links_.push_back(segment);
  }
}

Network LineGraph::finish() && {
  std::ranges::sort(cuts_);
  // Three lines through one point make three crossings.
  for (std::size_t i = 1; i < cuts_.size(); ++i) {
    if (cuts_[i - 1].segment == cuts_[i].segment &&
        distance(position(cuts_[i - 1].vertex), position(cuts_[i].vertex)) < kJunctionSnapM) {
      merge(cuts_[i - 1].vertex, cuts_[i].vertex);
    }
  }
  std::vector<Segment> parts;
  parts.reserve(segments_.size() + cuts_.size() + links_.size());
  const auto add = [&](VertexIndex first, VertexIndex second, FeatureIndex owner) {
    if (same_as(first) != same_as(second)) {
      parts.push_back({same_as(first), same_as(second), owner});
    }
  };
  auto cut = cuts_.begin();
  for (SegmentIndex index = 0; index < segments_.size(); ++index) {
    VertexIndex last = segments_[index].from;
    for (; cut != cuts_.end() && cut->segment == index; ++cut) {
      add(last, cut->vertex, segments_[index].feature);
      last = cut->vertex;
    }
    add(last, segments_[index].to, segments_[index].feature);
  }
  for (const Segment& link : links_) {
    add(link.from, link.to, link.feature);
  }
  return {std::move(vertices_), std::move(parts), draft_->features};
}

}  // namespace overland
