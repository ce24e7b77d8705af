#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner/model/table.h"

namespace overland {

constexpr double kMpsPerKmh = 1 / 3.6;
constexpr double kSlowestKmh = 0.1;
constexpr double kFastestKmh = 1000;
constexpr double kMaxFactor = 1000;

// What the cells of a raster whose values lie from `min` to `max`, both included, do to travel off road.
struct RasterRange {
  std::optional<double> min;  // Unset: no end on this side.
  std::optional<double> max;
  std::optional<double> speed_kmh;    // A limit.
  std::optional<double> time_factor;  // 1 or more.
  std::optional<double> cost_factor;  // 1 or more. Changes the cost, never the time.
  bool closed = false;
  friend bool operator==(const RasterRange&, const RasterRange&) = default;
};

// What a raster's value means where no range holds it. Factors are clamped between 1 and kMaxFactor, and a
// speed under kSlowestKmh closes the cell.
enum class RasterValues : std::uint8_t { kIgnored, kSpeedKmh, kTimeFactor, kCostFactor };

// What an entity makes of one of the world's rasters. A cell with no value has no effect.
struct RasterRule {
  std::string raster;
  std::vector<RasterRange> ranges;  // The first that holds a value decides.
  RasterValues values_are = RasterValues::kIgnored;
  friend bool operator==(const RasterRule&, const RasterRule&) = default;
};

// What an entity can do: a profile, after a request's overrides. docs/profiles.md explains each field.
struct Mobility {
  double max_grade_up_percent = 1000;  // Slope limits hold off road. 1000 is no limit.
  double max_grade_down_percent = 1000;
  double max_side_slope_percent = 1000;
  double turning_radius_m = 0;       // 0 pivots.
  double clearance_m = 0;            // Kept from obstacles off road.
  double cross_country_penalty = 0;  // 0.1 adds 10% to the cost of travel off preferred types.
  double tight_turn_time_s = 0;      // What a turn on the spot takes, where no curve fits.
  double verge_penalty_s = 0;        // Added to the cost, not the time, of leaving a road to join one again.

  double width_m = 0;  // A narrower road is closed.
  double height_m = 0;
  double length_m = 0;
  double mass_t = 0.1;
  double axle_load_t = 0;  // The heaviest axle's. 0: half the mass.
  double load_class = 0;   // Its military load class. 0: it follows from the mass.
  double power_kw = 0;     // 0: on foot.
  double fording_depth_m = 0;
  bool swims = false;
  bool ignore_traffic_rules = false;  // Lifts legal rules only: not a bollard, a low bridge or a narrow road.
  bool pedestrian = false;            // Keeps the rules for people on foot, not those for vehicles.
  bool tracked = false;               // Which of a bridge's load classes applies.
  bool uses_farm_tracks = false;      // May drive through on roads for agricultural or forestry traffic.

  double top_speed_kmh = kFastestKmh;
  double max_reverse_speed_kmh = 0;  // 0: it never reverses.
  double max_acceleration_mps2 = 0;  // For these three, 0 is no limit.
  double max_braking_mps2 = 0;
  double max_lateral_acceleration_mps2 = 0;

  std::vector<std::string> preferred_types;   // Lines to travel along.
  std::vector<std::string> forbidden_types;   // Lines never to travel along. They may be crossed.
  std::vector<std::string> impassable_types;  // Never touched, except along a preferred line.
  std::vector<std::string> passable_types;    // Exceptions to those.
  // Set when a request gave `impassable_types`. Water that the list names then blocks even an entity that
  // could wade or swim it.
  bool impassable_is_absolute = false;

  Table speed_by_type_kmh;  // Limits. "ground" serves open ground and every type with no entry.
  Table speed_by_surface_kmh;
  Table time_factor_by_type;  // 1 or more. "ground" serves open ground and areas with no entry.
  std::vector<RasterRule> rasters;

  friend bool operator==(const Mobility&, const Mobility&) = default;
};

}  // namespace overland
