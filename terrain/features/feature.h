#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "terrain/features/road_attributes.h"

namespace overland {

enum class Kind : std::uint8_t {
  kRoad,
  kRiver,
  kWater,
  kBuilding,
  kBarrier,
  kLandcover,
  kGate,      // A short line through a gap in a barrier. It gives the gap nodes, and no right of way.
  kRailway,   // A line, which blocks nothing unless a profile makes it impassable.
  kUnmapped,  // An area of the elevation that lies outside the map data's declared bounds.
  kOther,     // A kind that a world file defines.
};

enum class Level : std::uint8_t { kGround, kBridge, kTunnel };

// Relative to the order of a line's vertices. A reversible road cannot be relied on in either direction.
enum class Oneway : std::uint8_t { kNo, kForward, kBackward, kReversible };

// Into Features::type_names(). Zero is open ground, named "ground", which no feature has.
using TypeIndex = std::uint16_t;
using FeatureIndex = std::uint32_t;

struct Feature {
  TypeIndex type = 0;
  Kind kind = Kind::kOther;
  Level level = Level::kGround;  // A river in a culvert or an aqueduct is off the ground, and has no pieces.
  Oneway oneway = Oneway::kNo;
  bool ford = false;  // A road that runs through water, `depth_m` deep.
  std::optional<float> width_m;
  std::optional<float> depth_m;
  std::optional<float> max_speed_mps;
  std::optional<float> max_weight_t;
  std::string surface;  // Lower case, such as "gravel". Empty if unknown.
  std::string id;       // What an overlay closes it by. The parts of one source feature share it.
  std::string name;
  std::shared_ptr<const RoadAttributes> road_attributes;  // Null where it is no road. Like roads share one.

  const RoadAttributes& road() const { return road_attributes ? *road_attributes : kPlainRoad; }
  bool is_ferry() const { return road().ferry_speed_mps.has_value(); }
};

// "road", of "road.primary" or of "road".
inline std::string_view kind_name_of(std::string_view type) { return type.substr(0, type.find('.')); }

// Whether `pattern` is the type itself, or its kind: "road" matches "road.primary".
inline bool type_matches(std::string_view pattern, std::string_view type) {
  return type.starts_with(pattern) && (type.size() == pattern.size() || type[pattern.size()] == '.');
}

}  // namespace overland
