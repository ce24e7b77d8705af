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

Permissions::Shared::Shared(const World& on_world, Mover of_mover)
    : world(on_world),
      mover(std::move(of_mover)),
      rules(world, mover.mobility),
      turn_restrictions(world, rules),
      sight(world, mover) {
  if (!mover.overlay) {
    return;
  }
  const auto& ids = mover.overlay->closed_feature_ids;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const std::vector<FeatureIndex> parts = world.features().with_id(ids[i]);
    if (parts.empty()) {
      throw Failure(
          ErrorKind::kBadInput,
          fmt::format("overlay.closed_feature_ids[{}]: no feature has the id \"{:.80}\"; give an id from "
                      "this world",
                      i, ids[i]));
    }
    closed.insert(closed.end(), parts.begin(), parts.end());
  }
  std::ranges::sort(closed);
  for (const AddedRoad& road : mover.overlay->added_roads) {
    const Expected<TypeIndex> type = added_road_type(world, road.type);
    if (!type) {
      throw Failure(ErrorKind::kBadInput, fmt::format("overlay.added_roads[{}].type: {}", added_roads.size(),
                                                      type.error().message));
    }
    added_roads.push_back(
        {.type = *type, .kind = Kind::kRoad, .level = road.bridge ? Level::kBridge : Level::kGround});
  }
}

Permissions::Permissions(const World& world, const Mover& mover)
    : shared_(std::make_shared<Shared>(world, mover)),
      objective_(mover.by_time ? Objective::kTime : Objective::kMetricCost) {}

const Overlay& Permissions::overlay() const {
  static const Overlay none;
  return mover().overlay ? *mover().overlay : none;
}

}  // namespace overland
