#include "terrain/network.h"

#include <array>
#include <numeric>

namespace overland {

Network::Network(std::vector<Vertex> vertices, std::vector<Segment> segments,
                 std::span<const Feature> features)
    : vertices_(std::move(vertices)), segments_(std::move(segments)), links_(2 * segments_.size()) {
  drop_unused_vertices();
  first_link_.assign(vertices_.size() + 1, 0);
  for (const Segment& segment : segments_) {
    ++first_link_[segment.from];
    ++first_link_[segment.to];
    const TypeIndex type = features[segment.feature].type;
    if (type >= has_type_.size()) {
      has_type_.resize(type + 1);
    }
    has_type_[type] = true;
  }
  // Each list is filled from its end, which leaves its entry at its start.
  std::partial_sum(first_link_.begin(), first_link_.end(), first_link_.begin());
  for (auto i = static_cast<SegmentIndex>(segments_.size()); i-- > 0;) {
    links_[--first_link_[segments_[i].from]] = i;
    links_[--first_link_[segments_[i].to]] = i;
  }
  index_ = index_segments(vertices_, segments_);
}

void Network::drop_unused_vertices() {
  std::vector<VertexIndex> renamed(vertices_.size(), 0);
  for (const Segment& segment : segments_) {
    renamed[segment.from] = renamed[segment.to] = 1;
  }
  VertexIndex kept = 0;
  for (std::size_t i = 0; i < vertices_.size(); ++i) {
    if (renamed[i] == 0) {
      continue;
    }
    vertices_[kept] = vertices_[i];
    renamed[i] = kept++;
  }
  vertices_.resize(kept);
  vertices_.shrink_to_fit();
  for (Segment& segment : segments_) {
    segment = {renamed[segment.from], renamed[segment.to], segment.feature};
  }
}

void Network::segments_near(Geocentric centre, double radius_m, std::vector<SegmentIndex>& found) const {
  index_.find(Box::around(centre, radius_m), found);
}

BoxIndex index_segments(std::span<const Vertex> vertices, std::span<const Segment> segments) {
  std::vector<Box> boxes;
  boxes.reserve(segments.size());
  for (const Segment& segment : segments) {
    boxes.push_back(
        Box::around(std::array{vertices[segment.from].position, vertices[segment.to].position}).with_bulge());
  }
  return BoxIndex(boxes);
}

}  // namespace overland
