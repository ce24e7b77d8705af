#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "planner/model/mobility.h"

namespace overland {

// Changes to a Mobility, from a request or a profile file. Both spell each field as it is spelt here.
struct MobilityOverrides {
  std::optional<double> max_grade_percent;  // Both up and down, unless those are given too.
  std::optional<double> max_grade_up_percent;
  std::optional<double> max_grade_down_percent;
  std::optional<double> max_side_slope_percent;
  std::optional<double> turning_radius_m;
  std::optional<double> clearance_m;
  std::optional<double> cross_country_penalty;
  std::optional<double> tight_turn_time_s;
  std::optional<double> verge_penalty_s;
  std::optional<double> width_m;  // Also sets the clearance to half of it, unless that is given too.
  std::optional<double> height_m;
  std::optional<double> length_m;
  std::optional<double> mass_t;  // The next two then follow from it, unless they are given too.
  std::optional<double> axle_load_t;
  std::optional<double> load_class;
  std::optional<double> power_kw;
  std::optional<double> fording_depth_m;
  std::optional<double> top_speed_kmh;
  std::optional<double> max_reverse_speed_kmh;
  std::optional<double> max_acceleration_mps2;
  std::optional<double> max_braking_mps2;
  std::optional<double> max_lateral_acceleration_mps2;
  std::optional<bool> swims;
  std::optional<bool> ignore_traffic_rules;
  std::optional<bool> pedestrian;
  std::optional<bool> tracked;
  std::optional<bool> uses_farm_tracks;

  // A list replaces the one before. Giving `impassable_types` also drops the exceptions to the old list.
  std::optional<std::vector<std::string>> preferred_types;
  std::optional<std::vector<std::string>> forbidden_types;
  std::optional<std::vector<std::string>> impassable_types;
  std::optional<std::vector<std::string>> passable_types;

  // These change only the entries that they name.
  std::map<std::string, double> speed_by_type_kmh;
  std::map<std::string, double> speed_by_surface_kmh;
  std::map<std::string, double> time_factor_by_type;
  std::vector<RasterRule> rasters;  // Each replaces the rule for its raster.
};

// A number of MobilityOverrides, with its range.
struct NumberField {
  std::string_view name;
  std::optional<double> MobilityOverrides::* given;
  double Mobility::* value;
  double min;
  double max;
  std::string_view zero_means;  // Empty if it needs no saying.
};
std::span<const NumberField> number_fields();

struct FlagField {
  std::string_view name;
  std::optional<bool> MobilityOverrides::* given;
  bool Mobility::* value;
};
constexpr auto kFlagFields = std::to_array<FlagField>({
    {"swims", &MobilityOverrides::swims, &Mobility::swims},
    {"ignore_traffic_rules", &MobilityOverrides::ignore_traffic_rules, &Mobility::ignore_traffic_rules},
    {"pedestrian", &MobilityOverrides::pedestrian, &Mobility::pedestrian},
    {"tracked", &MobilityOverrides::tracked, &Mobility::tracked},
    {"uses_farm_tracks", &MobilityOverrides::uses_farm_tracks, &Mobility::uses_farm_tracks},
});

struct ListField {
  std::string_view name;
  std::optional<std::vector<std::string>> MobilityOverrides::* given;
  std::vector<std::string> Mobility::* value;
};
constexpr auto kListFields = std::to_array<ListField>({
    {"preferred_types", &MobilityOverrides::preferred_types, &Mobility::preferred_types},
    {"forbidden_types", &MobilityOverrides::forbidden_types, &Mobility::forbidden_types},
    {"impassable_types", &MobilityOverrides::impassable_types, &Mobility::impassable_types},
    {"passable_types", &MobilityOverrides::passable_types, &Mobility::passable_types},
});

struct TableField {
  std::string_view name;
  std::map<std::string, double> MobilityOverrides::* given;
  Table Mobility::* value;
  double min;
  double max;
  bool by_type;
};
constexpr auto kTableFields = std::to_array<TableField>({
    {"speed_by_type_kmh", &MobilityOverrides::speed_by_type_kmh, &Mobility::speed_by_type_kmh, kSlowestKmh,
     kFastestKmh, true},
    {"speed_by_surface_kmh", &MobilityOverrides::speed_by_surface_kmh, &Mobility::speed_by_surface_kmh,
     kSlowestKmh, kFastestKmh, false},
    {"time_factor_by_type", &MobilityOverrides::time_factor_by_type, &Mobility::time_factor_by_type, 1,
     kMaxFactor, true},
});

// The names that a world adds to the standard ones.
struct WorldNames {
  std::span<const std::string> types;
  std::span<const std::string> rasters;
};

// An error begins with the field's name: "turning_radius_m: got -3; give 0 to 1000 (0 pivots)".
// A type must be one of the world's or a standard one, and a raster one of the world's.
Expected<Mobility> with_overrides(Mobility mobility, const MobilityOverrides& overrides,
                                  const WorldNames& names);

}  // namespace overland
