#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "planner/costmap/resolution.h"
#include "planner/costmap/step_batch.h"
#include "terrain/elevation_sampler.h"

namespace overland {

// Past this, cells are too small beside the node spacing to read every one.
constexpr int kMostStepsToAnEdge = 256;

// A side slope is measured across this width at the least: about that between a vehicle's wheels.
constexpr double kTrackWidthM = 2;

// As rise over run. Infinite where there is no limit.
struct SlopeLimits {
  float up = kRefused;
  float down = kRefused;
  float side = kRefused;

  bool any() const { return up < kRefused || down < kRefused || side < kRefused; }

  // The limits at a single point of a finished route, which may briefly pass these: a switchback turns
  // through the fall line, and a cell may be steeper at one corner than across its middle.
  SlopeLimits at_a_point() const;
};

// The one definition of how the ground's slope is read: how a move is cut into steps, and what a step's
// grade and side slope are. The graph's edges, smoothing, the path validator and the roll of a delivered
// path all use this class.
class SlopeSampler {
 public:
  // The elevation must outlive this.
  SlopeSampler(ElevationSampler& elevation, const Mobility& mobility, const Resolution& resolution);

  const SlopeLimits& limits() const { return limits_; }
  ElevationSampler& elevation() const { return elevation_; }

  // How far apart the ground is read: no further than nodes or elevation cells are.
  double sample_m(const CellSize& cell) const {
    return std::min(spacing_m_, std::min(spacing_m_, cell.short_m) * coarser_by_);
  }

  // How many steps a move needs so that none is longer than that.
  int step_count(PlanePoint move, const CellSize& cell) {
    // Moves come in thousands over the same cells, and two divisions would be a third of each one's time.
    if (cell.short_m != last_cell_m_) {
      last_cell_m_ = cell.short_m;
      steps_per_m_ = 1 / (kStepSlack * sample_m(cell));
    }
    return 1 + static_cast<int>(std::max(std::abs(move.x), std::abs(move.y)) * steps_per_m_);
  }

  // The width across which a step's side slope is measured.
  double width_m(const CellSize& cell) const { return std::max(kTrackWidthM, sample_m(cell)); }

  // Gives a step of a batch, whose length and cost factor are set, its rise and grade. A step with an end in
  // a void is blocked. It has no branch, so loops over it vectorise.
  static void set_rise(StepBatch& batch, int step, float rise_m, float per_metre_of_length) {
    batch.cost_factor[step] += refused_if(static_cast<int>(std::isnan(rise_m)));
    batch.rise_m[step] = std::isnan(rise_m) ? 0 : rise_m;
    batch.grade[step] = batch.rise_m[step] * per_metre_of_length;
  }

  // Rise over run towards the right. Beside a void it is zero.
  static float side_slope(float left_m, float right_m, float per_metre_of_width) {
    const float slope = (right_m - left_m) * per_metre_of_width;
    return std::isnan(slope) ? 0 : slope;
  }

  // The side slope between each pair of points: one to the left of a step's middle, then one to its right.
  void side_slopes(std::span<const PlanePoint> pairs, std::span<float> slopes);

 private:
  // A step may overrun by this much, so that a grid spaced like its DEM takes one step to an edge.
  static constexpr double kStepSlack = 1.05;

  ElevationSampler& elevation_;
  SlopeLimits limits_;
  double spacing_m_;
  double coarser_by_;
  double last_cell_m_ = -1;
  double steps_per_m_ = 0;  // Over cells of that size.
  std::vector<float> heights_m_;
};

}  // namespace overland
