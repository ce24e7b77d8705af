#pragma once

#include <limits>
#include <span>
#include <vector>

#include "planner/ground/scenery.h"
#include "planner/ground/steps.h"

namespace overland {

// A straight move of any length.
struct Leg {
  PlanePoint from;
  PlanePoint to;
  const Feature* line = nullptr;  // What it runs along. Null off road.
  // Spread evenly along the leg. Off road it may be NaN, and the leg then follows the ground.
  float rise_m = std::numeric_limits<float>::quiet_NaN();
  float grade = 0;  // Of the line, in the direction of travel.
};

struct LegPrice {
  double cost = 0;  // Infinite if a limit or the metric refuses the leg.
  double time_s = 0;
};

Way way_along(const Feature& line);

// Prices legs by cutting them into steps like the lattice's, many legs to a call of the metric.
// Obstacles are Scenery's business.
class LegPricer {
 public:
  // The references must outlive this. See Resolution for `oversampling`.
  LegPricer(const Frame& frame, const Grid& grid, const Rules& rules, Relief& relief, Scenery& scenery,
            StepPricer& steps, double oversampling);

  std::vector<LegPrice> price(std::span<const Leg> legs, const SlopeLimits& limits);

  // How many steps a move needs so that none spans more than a node spacing or an elevation cell.
  int step_count(PlanePoint move, const CellSize& cell) const;

  // Fills in where a step of the batch lies.
  void place_step(int index, PlanePoint from, PlanePoint to, float heading_deg);
  float heading_deg(PlanePoint move) const;

 private:
  // Some of a leg's steps, side by side in the batch.
  struct Run {
    const Leg* leg;
    LegPrice* total;
    int first;  // In the batch.
    int count;
    float length_m;  // Of each step.
    float share;     // Of the leg, in each step.
    // Where its first step's start and sides are. A leg that is the one before in reverse reads the same
    // samples backwards, with a stride of -1.
    int first_end;
    int first_side;
    int stride;
  };

  double sample_m(const CellSize& cell) const;
  void add(const Leg& leg, LegPrice& total);
  bool add_reverse(const Leg& leg, LegPrice& total);
  void flush();
  void describe_surface(const Run& run);
  void measure(const Run& run);

  const Frame& frame_;
  const Grid& grid_;
  const Rules& rules_;
  Relief& relief_;
  Scenery& scenery_;
  StepPricer& steps_;
  double oversampling_;

  SlopeLimits limits_;
  bool off_road_ = true;
  int filled_ = 0;
  std::vector<Run> runs_;
  std::vector<PlanePoint> ends_;   // Of the steps in the batch.
  std::vector<PlanePoint> sides_;  // Left and right of the middle of each, if side slopes are needed.
  std::vector<float> end_heights_m_;
  std::vector<float> side_heights_m_;
};

}  // namespace overland
