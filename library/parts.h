// What the installed header hides.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.h"
#include "overland/planner.h"
#include "planner/model/request.h"
#include "planner/model/result.h"
#include "planner/profiles/profiles.h"

namespace overland::api {

struct Request::Parts {
  // Checks every value. Throws Error.
  PlanRequest resolve(const World& world, const ProfileSet& profiles) const;

  Position start;
  Position goal;
  std::vector<Position> via;
  MoverChoice mover;  // Its mobility is not used.
  std::map<std::string, double> mobility;
  std::optional<double> node_spacing_m;
};

struct Route::Parts {
  explicit Parts(PlanResult planned);

  PlanResult result;  // Without its points.
  std::vector<Point> points;
};

// The value, or else throws its error as an Error.
template <class T>
T value_or_throw(Expected<T> result) {
  if (!result) {
    throw Error(result.error().message);
  }
  return *std::move(result);
}

}  // namespace overland::api
