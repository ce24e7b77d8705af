#pragma once

#include <optional>
#include <vector>

#include "planner/smoothing/reference_line.h"

namespace overland {

// No curve starts nearer than this to a corner, so that no segment is too short to have a heading.
constexpr double kCornerMarginM = 0.1;

// Part of a route that is to be replaced.
struct Gap {
  Waypoint from;                          // With the segment that reaches it.
  std::vector<PlanePoint> from_headings;  // One, unless any will do: at the start, or at a tight turn.
  Waypoint to;
  std::vector<PlanePoint> to_headings;
};

// Starts a gap some way before a corner, on the curve fitted so far, and returns how many of that curve's
// points lie before it. `heading` is the one asked for at the route's start. A gap reaches back no
// further than a tight turn, which can be left on any heading: so one manoeuvre serves a whole hairpin.
std::size_t open_behind(Gap& gap, const ReferenceLine& reference, std::size_t corner, double back_m,
                        const Route& curve, const std::optional<PlanePoint>& heading);

// Ends a gap some way past a corner. `heading` is the one asked for at the route's end.
void open_ahead(Gap& gap, const ReferenceLine& reference, std::size_t corner, double ahead_m,
                const std::optional<PlanePoint>& heading);

// How much the route itself turns across a gap, the headings asked for included.
double turning_across(const Gap& gap, const ReferenceLine& reference);

}  // namespace overland
