#pragma once

#include <vector>

#include "terrain/gis/vector_file.h"

namespace overland {

// A part of a line, in metres from its start.
struct LineRange {
  double from_m = 0;
  double to_m = 0;
};

// A line with the distance to each of its vertices.
class MeasuredLine {
 public:
  // The points must outlive it.
  explicit MeasuredLine(const SurfaceLine& points);

  double length_m() const { return along_m_.back(); }
  // The line's own vertices are kept exactly, since they are its junctions.
  SurfaceLine part(LineRange range) const;
  // Of the segment that holds this distance.
  Geocentric direction_at(double metres) const;

  // The distances at which it comes within reach of a point. A closed line may pass a point twice.
  std::vector<double> passes(Geocentric point, double reach_m) const;
  // The ranges over which it runs along another line, within reach. Merely crossing does not count.
  std::vector<LineRange> runs_along(const SurfaceLine& other, double reach_m) const;

 private:
  Geocentric at(double metres) const;

  const SurfaceLine* points_;
  std::vector<double> along_m_;
};

}  // namespace overland
