#include "terrain/features/network.h"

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
  index_runs();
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

void Network::index_runs() {
  constexpr SegmentIndex kLongestRun = 16;
  constexpr double kWidestRunM = 160;
  std::vector<Box> boxes;
  for (SegmentIndex i = 0; i < segments_.size(); ++i) {
    const Box own = box_of(segments_[i], vertices_);
    const Box joined =
        i == 0 ? own : Box::around(std::array{boxes.back().min, boxes.back().max, own.min, own.max});
    if (i > 0 && i - run_starts_.back() < kLongestRun && 2 * joined.radius_m() < kWidestRunM) {
      boxes.back() = joined;
    } else {
      boxes.push_back(own);
      run_starts_.push_back(i);
    }
  }
  run_starts_.push_back(static_cast<SegmentIndex>(segments_.size()));
  index_ = BoxIndex(boxes);
}

void Network::segments_in(const Box& box, std::vector<SegmentIndex>& found) const {
  std::vector<std::uint32_t> runs;
  index_.find(box, runs);
  for (const std::uint32_t run : runs) {
    for (SegmentIndex i = run_starts_[run]; i < run_starts_[run + 1]; ++i) {
      found.push_back(i);
    }
  }
}

Box box_of(const Segment& segment, std::span<const Vertex> vertices) {
  return Box::around(std::array{vertices[segment.from].position, vertices[segment.to].position}).with_bulge();
}

}  // namespace overland
