// What the installed header hides.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/worlds/worlds.h"
#include "overland/planner.h"
#include "planner/model/request.h"
#include "planner/model/result.h"
#include "planner/profiles/profiles.h"

namespace overland::api {

struct Request::Parts {
  // The request in the planner's types. Throws Failure.
  PlanRequest resolve(const ServedWorld& served) const;

  Position start;
  Position goal;
  std::vector<Position> via;
  MoverChoice mover;  // Its mobility is not used.
  std::map<std::string, double> mobility;
  std::optional<double> node_spacing_m;
  bool centre_line = false;
};

struct Route::Parts {
  explicit Parts(PlanResult planned);

  PlanResult result;  // Without its points.
  std::vector<Point> points;
};

}  // namespace overland::api
