#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/model/path.h"
#include "terrain/features/feature.h"
#include "terrain/geo/box_index.h"

namespace overland {

// Marks what belongs to a lone entity, or to the route that a unit's members share.
constexpr int kNoMember = -1;

// A straight part of the way that something moves along, or with no length a place where it stands.
struct CourseSegment {
  Geocentric from;  // On the ellipsoid.
  Geocentric to;
  double from_m = 0;  // Along the route.
  double to_m = 0;
  double height_m = 0;            // Of its middle.
  const Feature* road = nullptr;  // Null off road, and where it is not known.
  Way way = Way::kOffRoad;
  bool reversing = false;
  int member = kNoMember;

  PlaneSegment in(const Frame& frame) const { return {frame.to_plane(from), frame.to_plane(to)}; }
};

// Segments that follow one another are looked at in runs of this many, each in a plane of its own.
constexpr std::size_t kSegmentsInRun = 16;

template <class T>
std::span<const T> run_at(std::span<const T> all, std::size_t first) {
  return all.subspan(first, std::min(kSegmentsInRun, all.size() - first));
}

Box box_of(std::span<const CourseSegment> run);

// A part of a segment, as fractions of its length.
struct Part {
  double from = 0;
  double to = 1;
};

// The part of a segment that is within reach of another, if any.
std::optional<Part> part_within(const PlaneSegment& segment, const PlaneSegment& other, double reach_m);

}  // namespace overland
