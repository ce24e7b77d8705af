#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/coordinates.h"
#include "terrain/feature.h"

namespace overland {

// A part of a feature's shape with a few dozen vertices at most, so that work near a place never
// depends on how large the whole feature is. Vertices lie on the ellipsoid.
// A line that has a width, other than a road, has area pieces that cover that width.
struct Piece {
  FeatureIndex feature = 0;
  bool is_area = false;
  std::span<const Geocentric> vertices;
  // One past the last vertex of each run. A line has one run. An area's runs are rings, filled even-odd,
  // and each repeats its first vertex at its end.
  std::span<const std::uint32_t> run_ends;
};

// A world's vector data. Immutable and thread-safe.
class Features {
 public:
  std::span<const Feature> all() const;
  std::span<const std::string> type_names() const;
  std::vector<FeatureIndex> with_id(std::string_view id) const;

  // Appends at least every piece within `radius_m` of a point of the ellipsoid, in an order that
  // depends only on the pieces. Roads have pieces only when `with_roads` is set.
  void pieces_near(Geocentric centre, double radius_m, bool with_roads, std::vector<Piece>& found) const;
};

}  // namespace overland
