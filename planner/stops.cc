#include "planner/stops.h"

#include <fmt/format.h>

#include "planner/endpoints/resolver.h"

namespace overland {
namespace {

std::optional<Error> check_reach(const PlanRequest& request) {
  for (std::size_t stop = 0; stop <= request.via.size(); ++stop) {
    const bool is_last = stop == request.via.size();
    const Place& from = stop == 0 ? request.start : request.via[stop - 1];
    const double leg_m = distance(to_surface(from.geodetic()),
                                  to_surface((is_last ? request.goal : request.via[stop]).geodetic()));
    if (leg_m > kFarthestGoalM) {
      return Error{ErrorKind::kOverLimit, fmt::format("{}: is {:.0f} km from the place before it, and the "
                                                      "limit is {:.0f} km; add via points between them",
                                                      is_last ? "goal" : fmt::format("via[{}]", stop),
                                                      leg_m / 1000, kFarthestGoalM / 1000)};
    }
  }
  return std::nullopt;
}

std::optional<PlanResult> find_place_off_terrain(const World& world, const PlanRequest& request) {
  std::vector<std::pair<Place, std::string>> places{{request.start, "the start"}, {request.goal, "the goal"}};
  for (std::size_t i = 0; i < request.via.size(); ++i) {
    places.emplace_back(request.via[i], fmt::format("via point {}", i + 1));
  }
  for (const auto& [place, name] : places) {
    if (!ElevationSampler(world, Frame(place.geodetic(), 0)).covers({})) {
      return PlanResult{
          .outcome = Outcome::kOffTerrain, .detail = off_terrain(world, place, name), .where = place};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Expected<PlanResult>> refuse_distant_stops(const World& world, const PlanRequest& request) {
  const std::optional<Error> too_far = check_reach(request);
  if (!too_far) {
    return std::nullopt;
  }
  const std::optional<PlanResult> off = find_place_off_terrain(world, request);
  return off ? Expected<PlanResult>(*off) : tl::unexpected(*too_far);
}

}  // namespace overland
