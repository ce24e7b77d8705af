#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/geo/box_index.h"
#include "terrain/geo/coordinates.h"

namespace overland {

using VertexIndex = std::uint32_t;
using SegmentIndex = std::uint32_t;

struct Vertex {
  Geocentric position;    // On the ellipsoid.
  bool on_ground = true;  // False inside a run of bridges and tunnels: it cannot be joined from the side.
};

// A straight part of a line feature, of non-zero length, in the feature's own direction.
struct Segment {
  VertexIndex from = 0;
  VertexIndex to = 0;
  FeatureIndex feature = 0;
};

// Every line feature as one graph. Lines of a kind share a vertex where they really meet.
// Immutable and thread-safe.
class Network {
 public:
  Network() = default;
  // Drops the vertices that no segment uses.
  Network(std::vector<Vertex> vertices, std::vector<Segment> segments, std::span<const Feature> features);

  std::span<const Vertex> vertices() const { return vertices_; }
  std::span<const Segment> segments() const { return segments_; }

  // The segments that start or end at a vertex, in rising order.
  std::span<const SegmentIndex> segments_at(VertexIndex vertex) const {
    return std::span(links_).subspan(first_link_[vertex], first_link_[vertex + 1] - first_link_[vertex]);
  }
  VertexIndex other_end(SegmentIndex segment, VertexIndex vertex) const {
    return segments_[segment].from == vertex ? segments_[segment].to : segments_[segment].from;
  }
  double length_m(SegmentIndex segment) const {
    return distance(vertices_[segments_[segment].from].position, vertices_[segments_[segment].to].position);
  }

  // Whether any segment belongs to a feature of this type.
  bool has_type(TypeIndex type) const { return type < has_type_.size() && has_type_[type]; }

  // Appends at least every segment that reaches into a box, in rising order.
  void segments_in(const Box& box, std::vector<SegmentIndex>& found) const;

 private:
  void drop_unused_vertices();
  void index_runs();

  std::vector<Vertex> vertices_;
  std::vector<Segment> segments_;
  std::vector<std::uint32_t> first_link_;
  std::vector<SegmentIndex> links_;
  std::vector<bool> has_type_;
  // The index holds short runs of segments, so that a query has fewer boxes to find and to sort.
  std::vector<SegmentIndex> run_starts_;  // With an end.
  BoxIndex index_;
};

Box box_of(const Segment& segment, std::span<const Vertex> vertices);

}  // namespace overland
