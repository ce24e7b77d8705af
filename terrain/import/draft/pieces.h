#pragma once

#include <span>
#include <vector>

#include "terrain/features/features.h"
#include "terrain/geo/box_index.h"
#include "terrain/geo/frame.h"
#include "terrain/gis/areas.h"
#include "terrain/gis/vector_file.h"

namespace overland {

// A feature is repaired and cut in one plane, which cannot hold much more.
constexpr double kMaxFeatureRadiusM = 2e6;

// With vertices added so that no segment is long enough to be straight in one plane and bent in another.
SurfaceLine densified(const SurfaceLine& line);

Frame frame_among(std::span<const Geocentric> points);
Ring in_plane(const SurfaceLine& line, const Frame& frame);
SurfaceLine on_surface(const Ring& line, const Frame& frame);
std::vector<std::vector<SurfaceLine>> on_surface(const Polygons& polygons, const Frame& frame);

// Cuts shapes into pieces, and drops those that are far from the terrain.
class PieceCutter {
 public:
  // No piece of an area is longer than `longest_m`.
  explicit PieceCutter(const BoxIndex& terrain, double longest_m = 1000)
      : terrain_(&terrain), longest_m_(longest_m) {}

  // Repairs it first. False if it has no area.
  bool add_area(FeatureIndex feature, std::span<const std::vector<SurfaceLine>> polygons,
                PieceStore& store) const;
  // `line` is densified.
  void add_line(FeatureIndex index, const Feature& feature, std::string_view type, const SurfaceLine& line,
                PieceStore& store) const;

 private:
  void cut(FeatureIndex feature, Rings rings, const Frame& frame, PieceStore& store) const;

  const BoxIndex* terrain_;
  double longest_m_;
  AreaMaker areas_;
};

}  // namespace overland
