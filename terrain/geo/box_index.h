#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "terrain/geo/coordinates.h"
#include "terrain/geo/frame.h"

namespace overland {

// A box along the geocentric axes. It starts empty.
struct Box {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Geocentric min{kFar, kFar, kFar};
  Geocentric max{-kFar, -kFar, -kFar};

  static Box around(std::span<const Geocentric> points);
  static Box around(Geocentric centre, double radius_m) { return Box{centre, centre}.grown(radius_m); }
  Box grown(double margin_m) const {
    const Geocentric margin{margin_m, margin_m, margin_m};
    return {min - margin, max + margin};
  }
  Geocentric centre() const { return 0.5 * (min + max); }
  double radius_m() const { return distance(min, max) / 2; }
  // Grown to hold the ground between points of the ellipsoid, which bulges above their chords.
  Box with_bulge() const { return grown(radius_m() * radius_m() / 1e7); }
};

// Holds the part of the ellipsoid under a box of a plane, or under any four-cornered figure.
Box box_under(const Frame& frame, const PlaneBox& box);
Box box_under(const Frame& frame, const std::array<PlanePoint, 4>& corners);

// Finds boxes by place. Immutable and thread-safe.
class BoxIndex {
 public:
  BoxIndex() = default;
  explicit BoxIndex(std::span<const Box> boxes);

  // Appends, rising, the positions of the boxes that overlap this one or come within a metre or so of it.
  void find(const Box& box, std::vector<std::uint32_t>& found) const;
  bool overlaps(const Box& box) const;

 private:
  struct Tree;
  std::shared_ptr<const Tree> tree_;
};

}  // namespace overland
