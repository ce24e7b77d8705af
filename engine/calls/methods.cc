#include "engine/calls/methods.h"

#include <algorithm>
#include <vector>

#include "engine/calls/check_path.h"
#include "engine/calls/fields.h"
#include "engine/calls/get_world.h"
#include "engine/calls/going_grid.h"
#include "engine/calls/make_path.h"
#include "engine/calls/make_paths.h"
#include "engine/calls/move_units.h"
#include "engine/calls/put_overlay.h"
#include "engine/calls/sample_terrain.h"

namespace overland {

std::span<const Method> methods() {
  static const std::vector<Method> all = {
      unary("MakePath", make_path, name_plan),
      without_worker(unary("Interrupt", interrupt)),
      streaming("WatchPath", watch_path, name_watched_plan),
      streaming("MakePaths", make_paths, name_batch),
      streaming("FollowField", follow_field_call),
      streaming("MoveUnits", move_units, name_units),
      unary("CheckPath", check_path_call),
      unary("PutOverlay", put_overlay),
      unary("FindReach", find_reach_call),
      unary("MakeCostMatrix", make_cost_matrix),
      streaming("GetFieldGrid", get_field_grid),
      streaming("GetGoingGrid", get_going_grid),
      unary("GetWorld", get_world),
      unary("SampleTerrain", sample_terrain),
  };
  return all;
}

const Method* find_method(std::string_view name) {
  const auto found = std::ranges::find(methods(), name, &Method::name);
  return found == methods().end() ? nullptr : &*found;
}

}  // namespace overland
