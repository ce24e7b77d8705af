#include "planner/costmap/permissions.h"

#include <fmt/format.h>

namespace overland {

Expected<TypeIndex> added_road_type(const World& world, const std::string& name) {
  const auto types = world.features().type_names();
  const auto is_class_of_road = [](const std::string& type) { return type.starts_with("road."); };
  const auto found = std::ranges::find(types, name);
  if (name == "road" || (found != types.end() && is_class_of_road(name))) {
    return static_cast<TypeIndex>(found == types.end() ? 0 : found - types.begin());
  }
  std::vector<std::string_view> roads = {"road"};
  std::ranges::copy_if(types, std::back_inserter(roads), is_class_of_road);
  return bad_input(
      fmt::format("the world has no road of type \"{:.80}\"; give one of {}", name, fmt::join(roads, ", ")));
}

Permissions::Permissions(const World& world, const Mover& mover)
    : mover_(mover), rules_(world, mover.mobility) {
  const auto& ids = overlay().closed_feature_ids;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::vector<FeatureIndex> parts = world.features().with_id(ids[i]);
    if (parts.empty()) {
      throw Failure(
          ErrorKind::kBadInput,
          fmt::format("overlay.closed_feature_ids[{}]: no feature has the id \"{:.80}\"; give an id from "
                      "this world",
                      i, ids[i]));
    }
    closed_.insert(closed_.end(), parts.begin(), parts.end());
  }
  std::ranges::sort(closed_);
  for (std::size_t i = 0; i < overlay().added_roads.size(); ++i) {
    if (const auto type = added_road_type(world, overlay().added_roads[i].type); !type) {
      throw Failure(ErrorKind::kBadInput,
                    fmt::format("overlay.added_roads[{}].type: {}", i, type.error().message));
    }
  }
}

const Overlay& Permissions::overlay() const {
  static const Overlay none;
  return mover_.overlay ? *mover_.overlay : none;
}

}  // namespace overland
