#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "planner/costmap/costmap.h"
#include "planner/costmap/step_pricer.h"

namespace overland {

// A shorter move costs nothing.
constexpr double kShortestSegmentM = 1e-3;

// Past this, cells are too small beside the node spacing to read every one.
constexpr int kMostStepsToAnEdge = 256;

// A straight move of any length.
struct RouteSegment {
  PlanePoint from;
  PlanePoint to;
  const Feature* road = nullptr;  // What it runs along. Null off road.
  // Spread evenly along the leg. Off road it may be NaN, and the leg then follows the ground.
  float rise_m = std::numeric_limits<float>::quiet_NaN();
  float grade = 0;    // Of the line, in the direction of travel.
  float winding = 1;  // See RoadSegment.
};

struct SegmentPrice {
  double cost = 0;  // Infinite if a limit or the metric refuses the leg.
  double time_s = 0;
};

Way way_along(const Feature& road);

// Prices legs by cutting them into steps like the lattice's, many legs to a call of the metric.
// Obstacles are Costmap's business.
class SegmentPricer {
 public:
  // The references must outlive this. See Resolution for `oversampling`.
  SegmentPricer(const Frame& frame, const Grid& grid, const Rules& rules, ElevationSampler& elevation,
                Costmap& costmap, StepPricer& steps, double oversampling);

  std::vector<SegmentPrice> price(std::span<const RouteSegment> segments, const SlopeLimits& limits);

  // How far apart the ground is read: no further than nodes or elevation cells are.
  double sample_m(const CellSize& cell) const;

  // How many steps a move needs so that none is longer than that.
  int step_count(PlanePoint move, const CellSize& cell) {
    // Moves come in thousands over the same cells, and two divisions would be a third of each one's time.
    if (cell.short_m != last_cell_m_) {
      last_cell_m_ = cell.short_m;
      steps_per_m_ = 1 / (kStepSlack * sample_m(cell));
    }
    return 1 + static_cast<int>(std::max(std::abs(move.x), std::abs(move.y)) * steps_per_m_);
  }

  // Fills in where a step of the batch lies.
  void place_step(int index, PlanePoint from, PlanePoint to, float heading_deg);
  float heading_deg(PlanePoint move) const;

 private:
  // A step may overrun by this much, so that a grid spaced like its DEM takes one step to an edge.
  static constexpr double kStepSlack = 1.05;

  // Some of a leg's steps, side by side in the batch.
  struct Run {
    const RouteSegment* segment;
    SegmentPrice* total;
    int first;  // In the batch.
    int count;
    int first_end;                // Where its first step's start is.
    const CostmapTile* map_tile;  // Off road, if it holds the whole leg.
  };

  // What a full batch needs at most. A run has one end more than it has steps.
  struct Scratch {
    template <class T>
    using Doubled = std::array<T, std::size_t{2} * StepBatch::kCapacity + 16>;

    std::array<Run, StepBatch::kCapacity> runs;
    StepBatch::Array<int> start_of_step;  // In `ends`.
    Doubled<PlanePoint> ends;
    Doubled<PlanePoint> sides;  // Left and right of the middle of each step, if side slopes are needed.
    Doubled<float> end_heights_m;
    Doubled<float> side_heights_m;
  };

  void add(const RouteSegment& segment, SegmentPrice& total);

  void flush();
  void describe_surface(const Run& run);
  void lay_out(const RouteSegment& segment, const Run& run, int done, int steps, const CellSize& cell);
  void measure(int count);
  void place(const Run& run);

  const Frame& frame_;
  const Grid& grid_;
  const Rules& rules_;
  ElevationSampler& elevation_;
  Costmap& costmap_;
  StepPricer& steps_;
  double oversampling_;
  double last_cell_m_ = -1;
  double steps_per_m_ = 0;  // Over such cells.
  const Feature* last_road_ = nullptr;
  Surface along_last_road_;

  SlopeLimits limits_;
  bool off_road_ = true;
  bool with_sides_ = false;
  bool follows_ground_ = false;  // Whether any leg in the batch does.
  int filled_ = 0;
  int run_count_ = 0;
  Pooled<Scratch> scratch_;
};

}  // namespace overland
