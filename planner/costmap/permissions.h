#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.h"
#include "planner/costmap/rules.h"
#include "planner/model/request.h"
#include "terrain/world.h"

namespace overland {

// The type of a road that an overlay adds: "road", or one of the world's classes of road.
Expected<TypeIndex> added_road_type(const World& world, const std::string& name);

// Where a mover may go: its profile's rules, its move type and its side's overlay.
class Permissions {
 public:
  // Both must outlive this. Throws Failure if the overlay names a feature or type that the world lacks.
  Permissions(const World& world, const Mover& mover);

  const Rules& rules() const { return rules_; }
  const Mobility& mobility() const { return mover_.mobility; }
  const Overlay& overlay() const;
  MoveType move_type() const { return mover_.move_type; }
  bool by_time() const { return mover_.by_time; }
  bool may_leave_roads() const { return mover_.move_type != MoveType::kRoadsOnly; }
  bool is_closed(FeatureIndex feature) const { return std::ranges::binary_search(closed_, feature); }

 private:
  const Mover& mover_;
  Rules rules_;
  std::vector<FeatureIndex> closed_;
};

}  // namespace overland
