#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace overland {

// The classes of traffic that access tags and turn restrictions tell apart. An HGV is over 3.5 t.
enum class AccessMode : std::uint8_t { kFoot, kMotorcar, kHgv };
constexpr std::array kAccessModes{AccessMode::kFoot, AccessMode::kMotorcar, AccessMode::kHgv};

// What the law allows, from the most to the least permissive.
enum class Access : std::uint8_t {
  kYes,
  kFarmTraffic,  // Agricultural and forestry traffic.
  kDestination,  // Only to reach a place on the road: destination, delivery or customers.
  kPrivate,
  kNo,
};

// OpenStreetMap's `smoothness`. kGood also stands for excellent and for unknown.
enum class Smoothness : std::uint8_t {
  kGood,
  kIntermediate,
  kBad,
  kVeryBad,
  kHorrible,
  kVeryHorrible,
  kImpassable,
};

// What the map says of a road, beyond what every feature has. The defaults are a plain two-lane road.
struct RoadAttributes {
  // The width of the surface: the tagged width, else from the lanes, else the usual one for its class. It is
  // an estimate, so unlike Feature::width_m it closes the road to nobody.
  float carriageway_m = 6;
  std::uint8_t lanes = 0;        // In both directions together. Zero if unknown.
  std::uint8_t track_grade = 0;  // From 1, solid, to 5, soft. Zero if unknown.
  std::uint8_t sac_scale = 0;    // From 1, a hiking path, to 6, a climb. Zero if unknown.
  Smoothness smoothness = Smoothness::kGood;
  bool roundabout = false;
  bool ice_road = false;
  // Set on a ferry, and on nothing else. A ferry's level is kBridge, since it is boarded only at its ends.
  std::optional<float> ferry_speed_mps;

  std::array<Access, kAccessModes.size()> access{};
  std::optional<float> max_height_m;
  std::optional<float> max_width_m;
  std::optional<float> max_length_m;
  std::optional<float> max_axle_load_t;
  std::optional<float> max_hgv_weight_t;
  std::optional<float> wheeled_load_class;  // Military load classes, for one vehicle at a time.
  std::optional<float> tracked_load_class;

  std::array<bool, kAccessModes.size()> obstructed{};  // Physically, whatever the law says.
  std::string obstruction;  // What is in the way, for messages: "bollard", "locked gate".

  // On a short section of a road, the ids of the gates, barriers, fords or bridges that made it.
  std::vector<std::string> section_ids;

  Access access_for(AccessMode mode) const { return access[static_cast<std::size_t>(mode)]; }
  bool obstructs(AccessMode mode) const { return obstructed[static_cast<std::size_t>(mode)]; }

  friend auto operator<=>(const RoadAttributes&, const RoadAttributes&) = default;
};

inline const RoadAttributes kPlainRoad;

}  // namespace overland
