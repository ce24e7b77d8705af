#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "planner/model/mobility.h"
#include "planner/model/overlay.h"
#include "terrain/geo/coordinates.h"
#include "terrain/geo/frame.h"

namespace overland {

constexpr double kDefaultSnapRadiusM = 100;
constexpr std::uint64_t kDefaultMaxExpansions = 20'000'000;

// Those who make a request keep it within these.
constexpr double kMaxHeightM = 100'000;
constexpr std::size_t kMaxViaPoints = 1000;
constexpr double kMinNodeSpacingM = 0.25;
constexpr double kMaxNodeSpacingM = 1000;

// From one place of a plan to the next, or between a field's goals. The rest of the plane is for detours.
constexpr double kFarthestGoalM = 0.8 * kFrameReachM;

// Somewhere to start, pass or end.
struct Place {
  double latitude_deg = 0;
  double longitude_deg = 0;
  std::optional<double> height_m;  // Only chooses between stacked levels. Unset: the ground.

  static Place on_ground(Geocentric surface) {
    const Geodetic point = to_geodetic(surface);
    return {point.latitude_deg, point.longitude_deg};
  }

  Geodetic geodetic() const { return {latitude_deg, longitude_deg, height_m.value_or(0)}; }
  friend bool operator==(const Place&, const Place&) = default;
};

using MetricParameters = std::map<std::string, double>;

enum class MoveType : std::uint8_t { kRoadsAndCrossCountry, kRoadsOnly, kCrossCountry };

class View;

// An entity as the planner sees it: its mobility, metric, move type and overlay.
struct Mover {
  Mobility mobility;
  std::string metric = "distance";
  MetricParameters metric_parameters;
  MoveType move_type = MoveType::kRoadsAndCrossCountry;
  std::shared_ptr<const Overlay> overlay;  // May be null.
  bool by_time = false;  // Each step costs its time, whatever the metric would charge. For fields alone.
  // Views of the overlay's observers that are worked out already. They save time, and change no answer.
  std::vector<std::shared_ptr<const View>> views;

  friend bool operator==(const Mover&, const Mover&) = default;  // Overlays compare by address.
};

// Unset: chosen for the request.
struct SearchOptions {
  std::optional<double> node_spacing_m;          // 0.25 to 1000.
  std::optional<double> segment_node_spacing_m;  // 0.25 to 10,000.
  std::optional<double> area_width_m;            // Unset: as wide as the search needs.
  std::optional<double> area_extra_length_m;     // Unset: as long as the search needs.
  std::optional<double> grid_bearing_deg;
  double snap_radius_m = kDefaultSnapRadiusM;  // 0 to 10,000.
  std::uint64_t max_expansions = kDefaultMaxExpansions;
  bool fast = false;           // Search finely only near a coarse route. The result may cost a little more.
  bool road_heuristic = true;  // Off, the search is slower and its cost the same. For tests and benchmarks.
  bool partial_if_unreachable = false;  // Go to the reachable point nearest the goal.
  bool partial_if_exhausted = false;    // Go as near as `max_expansions` got.
  bool report_explored = false;
};

// Which points a path is delivered as.
struct PathOptions {
  std::optional<double> point_spacing_m;  // Unset: wherever the route bends or the ground does.
  bool control_points_only = false;
  double height_offset_m = 0;
  bool centre_line = false;  // Else a vehicle keeps to its own side of a two-way road.
};

// In seconds on the scenario's clock.
struct Schedule {
  double depart_at_s = 0;
  std::optional<double> arrive_at_s;  // Leaves later, so as to arrive then.
  std::vector<double> via_waits_s;    // Empty, or one for each via point.
};

struct PlanRequest {
  Place start;
  Place goal;
  std::vector<Place> via;
  std::optional<double> start_heading_deg;  // Clockwise from true north.
  std::optional<double> goal_heading_deg;
  // Unset: at rest, unless it has a heading; then as fast as the path allows. Above zero it needs a heading.
  std::optional<double> start_speed_mps;
  bool start_reversing = false;
  double goal_speed_mps = 0;  // The most that it may arrive with.
  double goal_radius_m = 0;   // 0 to 10,000.
  // The path stops, as a partial one, soon after this length. Not allowed with via points.
  std::optional<double> horizon_m;
  std::uint32_t max_alternatives = 0;  // 0 to 3. Not allowed with a horizon.
  Schedule schedule;
  Mover mover;
  SearchOptions search;
  PathOptions path;
};

}  // namespace overland
