#include "terrain/thinned_network.h"

#include <algorithm>

namespace overland {

ThinnedNetwork::ThinnedNetwork(const World& world, double longest_m)
    : world_(world), tolerance_m_(longest_m / 2) {
  const Network& full = world.network();
  const auto gap_m = [&](VertexIndex a, VertexIndex b) {
    return distance(full.vertices()[a].position, full.vertices()[b].position);
  };
  std::vector<Segment> segments;
  for (SegmentIndex index = 0; index < full.segments().size(); ++index) {
    const Segment& next = full.segments()[index];
    const double length_m = full.length_m(index);
    // A ring is never closed, so that every segment keeps a length.
    const bool continues = !segments.empty() && segments.back().feature == next.feature &&
                           segments.back().to == next.from && full.segments_at(next.from).size() == 2 &&
                           runs_.back().length_m + length_m <= longest_m &&
                           gap_m(segments.back().from, next.to) > length_m / 2;
    if (!continues) {
      segments.push_back(next);
      runs_.push_back({.first = index});
    }
    Run& run = runs_.back();
    segments.back().to = next.to;
    run.last = index;
    run.length_m += static_cast<float>(length_m);
    run.winding = std::max(1.0F, static_cast<float>(run.length_m / gap_m(segments.back().from, next.to)));
  }
  network_ =
      Network({full.vertices().begin(), full.vertices().end()}, std::move(segments), world.features().all());
}

SegmentHeights ThinnedNetwork::heights(SegmentIndex segment) const {
  const Run& run = runs_[segment];
  SegmentHeights heights = world_.heights(run.first);
  if (run.last != run.first) {
    heights.to_m = world_.heights(run.last).to_m;
    heights.grade = (heights.to_m - heights.from_m) / run.length_m;
  }
  return heights;
}

}  // namespace overland
