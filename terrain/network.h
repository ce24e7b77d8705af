#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "terrain/coordinates.h"
#include "terrain/feature.h"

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
  std::span<const Vertex> vertices() const;
  std::span<const Segment> segments() const;

  // Whether any segment belongs to a feature of this type.
  bool has_type(TypeIndex type) const;

  // Appends at least every segment within `radius_m` of a point of the ellipsoid, in rising order.
  void segments_near(Geocentric centre, double radius_m, std::vector<SegmentIndex>& found) const;
};

}  // namespace overland
