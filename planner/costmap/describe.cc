#include "planner/costmap/describe.h"

#include <fmt/format.h>

namespace overland {
namespace {

// See CellLayer.
bool stands_for_a_raster(const Feature& feature) { return feature.type == 0 && feature.kind != Kind::kRoad; }

}  // namespace

std::string describe_type(const World& world, const Feature& feature) {
  if (feature.type == 0 && feature.kind == Kind::kRoad) {
    return "road";  // An overlay's, of a type that the world lacks.
  }
  return stands_for_a_raster(feature) ? fmt::format("ground closed by the raster \"{}\"", feature.name)
                                      : world.features().type_names()[feature.type];
}

std::string describe(const World& world, const Feature& feature) {
  std::string type = describe_type(world, feature);
  if (stands_for_a_raster(feature) || (feature.name.empty() && feature.id.empty())) {
    return type;
  }
  return feature.name.empty() ? fmt::format("{} (id {})", type, feature.id)
                              : fmt::format("{} \"{:.80}\"", type, feature.name);
}

std::string describe_obstacle(const World& world, Hazards hazards, const Feature* feature) {
  if (feature != nullptr) {
    return describe(world, *feature);
  }
  if ((hazards & kKeepOut) != 0) {
    return "ground that is too rough";
  }
  return (hazards & kClosed) != 0 ? "a closed zone" : "a void of the elevation data";
}

std::string describe_closed_road(const Permissions& permissions, const Feature& road, bool forward) {
  const World& world = permissions.world();
  const std::string rule = permissions.rules().why_closed(road, forward);
  const auto& section_ids = road.road().section_ids;
  const std::string& id = section_ids.empty() ? road.id : section_ids.front();
  return fmt::format("{}{} ({}{})", describe_type(world, road),
                     road.name.empty() ? "" : fmt::format(" \"{:.80}\"", road.name),
                     id.empty() ? "" : id + ": ", rule.empty() ? "closed by the overlay" : rule);
}

std::string describe_refusals(const Mobility& mobility, const SlopeLimits& limits) {
  if (!limits.any()) {
    return "ground that the metric refuses";
  }
  const double grade = std::min(mobility.max_grade_up_percent, mobility.max_grade_down_percent);
  if (mobility.max_side_slope_percent >= grade) {
    return fmt::format("slopes over {:g}%", grade);
  }
  const std::string sides = fmt::format("side slopes over {:g}%", mobility.max_side_slope_percent);
  return std::min(limits.up, limits.down) < kRefused ? fmt::format("slopes over {:g}% or {}", grade, sides)
                                                     : sides;
}

}  // namespace overland
