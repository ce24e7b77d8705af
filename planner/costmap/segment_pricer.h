#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "planner/costmap/costmap.h"
#include "planner/costmap/step_pricer.h"

namespace overland {

// A shorter move costs nothing.
constexpr double kShortestSegmentM = 1e-3;

// A straight move of any length.
struct RouteSegment {
  PlanePoint from;
  PlanePoint to;
  const Feature* road = nullptr;  // What it runs along. Null off road.
  // The rise is spread evenly along the segment. Off road it may be NaN, which means to follow the ground.
  float rise_m = std::numeric_limits<float>::quiet_NaN();
  float grade = 0;                                                // Of the road, in the direction of travel.
  float winding = 1;                                              // See RoadSegment.
  float from_height_m = std::numeric_limits<float>::quiet_NaN();  // Of the road. NaN: on the ground.
};

struct SegmentPrice {
  double cost = 0;  // Infinite if a limit or the metric refuses the segment.
  double time_s = 0;
};

Way way_along(const Feature& road);

// Prices segments by cutting them into steps like the lattice's, many segments to a call of the metric.
// It adds the costmap's crossing penalties, but looks for no obstacle.
class SegmentPricer {
 public:
  // The references must outlive this.
  SegmentPricer(const Frame& frame, const Grid& grid, const Permissions& permissions, SlopeSampler& slopes,
                Costmap& costmap, StepPricer& steps);

  std::vector<SegmentPrice> price(std::span<const RouteSegment> segments, const SlopeLimits& limits);

  // What a node spacing of level, open ground costs: the yardstick for cost units and tolerances.
  const SegmentPrice& typical_step();

  // What a penalty that is given in seconds costs in the metric's unit.
  double cost_of_penalty(double seconds) {
    return seconds == 0 ? 0 : seconds * typical_step().cost / typical_step().time_s;
  }

  // What a real delay costs: nothing, unless the cost is time.
  double cost_of_delay(double seconds) { return std::abs(cost_of_penalty(1) - 1) < 1e-3 ? seconds : 0; }

  // Fills in where a step of the batch lies.
  void place_step(int index, PlanePoint from, PlanePoint to, float heading_deg);
  float heading_deg(PlanePoint move) const;

 private:
  // Some of a segment's steps, side by side in the batch.
  struct Run {
    const RouteSegment* segment;
    SegmentPrice* total;
    int first;  // In the batch.
    int count;
    int first_end;                // Where its first step's start is.
    const CostmapTile* map_tile;  // Off road, if it holds the whole segment.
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
  };

  void add(const RouteSegment& segment, SegmentPrice& total);

  void flush();
  void describe_surface(const Run& run);
  void weigh_road_in_view(const Run& run);
  void lay_out(const RouteSegment& segment, const Run& run, int done, int steps, const CellSize& cell);
  void measure(int count);
  void place(const Run& run);

  const Frame& frame_;
  const Grid& grid_;
  const Rules& rules_;
  SlopeSampler& slopes_;
  Costmap& costmap_;
  StepPricer& steps_;
  std::optional<SegmentPrice> typical_step_;
  const Feature* last_road_ = nullptr;
  Surface along_last_road_;

  SlopeLimits limits_;
  bool off_road_ = true;
  bool with_sides_ = false;
  bool follows_ground_ = false;  // Whether any segment in the batch does.
  int filled_ = 0;
  int run_count_ = 0;
  Pooled<Scratch> scratch_;
};

}  // namespace overland
