#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "terrain/features/network.h"
#include "terrain/import/draft/draft.h"

namespace overland {

// A draft's lines as a graph that junctions can be added to. At first, lines of a kind meet only where they
// share a vertex. Segments keep their numbers and ends until finish().
class LineGraph {
 public:
  explicit LineGraph(const Draft& draft);

  std::span<const Vertex> vertices() const { return vertices_; }
  std::span<const Segment> segments() const { return segments_; }
  Geocentric position(VertexIndex vertex) const { return vertices_[vertex].position; }
  Geocentric from(SegmentIndex segment) const { return position(segments_[segment].from); }
  Geocentric to(SegmentIndex segment) const { return position(segments_[segment].to); }
  const Feature& feature(SegmentIndex segment) const { return draft_->features[segments_[segment].feature]; }
  const std::string& type(SegmentIndex segment) const { return draft_->type_names[feature(segment).type]; }
  int layer(SegmentIndex segment) const { return layers_[segment]; }
  bool is_on_ground(SegmentIndex segment) const { return feature(segment).level == Level::kGround; }
  bool is_dead_end(VertexIndex vertex) const { return uses_[vertex] == 1; }
  // Whether the source says that a line really ends here, or is cut here.
  bool is_true_dead_end(VertexIndex vertex) const;
  bool are_of_a_kind(SegmentIndex a, SegmentIndex b) const {
    return families_[feature(a).type] == families_[feature(b).type];
  }
  bool share_vertex(SegmentIndex a, SegmentIndex b) const;

  // A vertex at a fraction of the way along a segment: a new one, or an end that is all but there.
  VertexIndex vertex_on(SegmentIndex segment, double fraction);
  // Adds a segment; or makes its ends one vertex, if they all but coincide.
  void link(const Segment& segment);
  void merge(VertexIndex a, VertexIndex b);

  Network finish() &&;

 private:
  struct Cut {
    SegmentIndex segment = 0;
    double fraction = 0;
    VertexIndex vertex = 0;
    friend auto operator<=>(const Cut&, const Cut&) = default;
  };

  std::vector<std::uint32_t> first_copies() const;
  void add_lines();
  VertexIndex add_vertex(Geocentric place);
  void find_ends();
  VertexIndex same_as(VertexIndex vertex);

  const Draft* draft_;
  std::vector<int> families_;                          // For each type, a number for its kind.
  std::vector<std::array<double, 3>> true_dead_ends_;  // Sorted.
  std::vector<Vertex> vertices_;
  std::vector<std::uint32_t> uses_;
  std::vector<VertexIndex> same_as_;
  std::vector<Segment> segments_;
  std::vector<std::int8_t> layers_;
  std::vector<Cut> cuts_;
  std::vector<Segment> links_;
};

}  // namespace overland
