#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner/model/path.h"
#include "planner/model/request.h"
#include "terrain/geo/coordinates.h"

namespace overland {

enum class Outcome : std::uint8_t {
  kFound = 1,
  kPartial,
  kUnreachable,
  kNotInSearchArea,
  kStartBlocked,
  kGoalBlocked,
  kOffTerrain,
  kBudgetExhausted,
  kInterrupted,
  kCannotStop,
};

enum class PartialReason : std::uint8_t { kNone, kHorizon, kBudget, kNearestReachable };

struct Statistics {
  double search_cost = 0;  // On the graph, before smoothing, in the metric's unit.
  std::uint64_t nodes_expanded = 0;
  std::uint64_t nodes_created = 0;  // In the tiles that were built, and on their lines.
  std::uint64_t nodes_pruned = 0;   // Taken from the queue and dropped: a cheaper way there had been found.
  std::uint64_t max_concurrent_nodes = 0;  // The most that waited in the queue at once.
  std::uint64_t costs_calculated = 0;      // Steps that the metric priced.
  double node_spacing_m = 0;
  // Searches made again: after an enclosed endpoint was reconnected, a finished route was found to break a
  // limit, or costs outgrew the integers.
  std::uint32_t retries = 0;
};

// The corners of a rectangle on the ellipsoid, anticlockwise.
using Strip = std::array<Geodetic, 4>;
constexpr std::size_t kMaxExploredStrips = 10'000;

struct PlanResult {
  Outcome outcome = Outcome::kFound;
  std::string detail;          // Why, in a sentence, unless found.
  std::optional<Place> where;  // The place that `detail` speaks of.
  PartialReason partial_reason = PartialReason::kNone;
  Path path;  // Empty unless found or partial.
  std::vector<Path> alternatives;
  double start_offset_m = 0;
  double goal_offset_m = 0;
  std::vector<double> via_offsets_m;
  double late_s = 0;  // After Schedule::arrive_at_s.
  Statistics statistics;
  std::vector<Strip> explored;  // Empty unless SearchOptions::report_explored.
};

}  // namespace overland
