#include "planner/ground/permissions.h"

#include <fmt/core.h>

#include "terrain/error.h"

namespace overland {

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
}

const Overlay& Permissions::overlay() const {
  static const Overlay none;
  return mover_.overlay ? *mover_.overlay : none;
}

}  // namespace overland
