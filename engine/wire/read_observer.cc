#include "engine/wire/read_observer.h"

#include "engine/wire/read_position.h"

namespace overland {

Observer read_observer(const v1::Observer& message, const ServedWorld& world, const RequestPath& at) {
  constexpr double kHighestEyeM = 10'000;
  constexpr double kLongestRangeM = 30'000;
  const Geodetic place = read_position(message.position(), world, at / "position").geodetic();
  if (!world.world->height_m(place)) {
    (at / "position").fail("is off the terrain or at a void; give a place that has a height");
  }
  Observer observer{.viewpoint = {.surface = to_surface(place)}};
  if (message.has_eye_height_m()) {
    observer.viewpoint.eye_height_m = (at / "eye_height_m").within(message.eye_height_m(), 0, kHighestEyeM);
  }
  observer.viewpoint.range_m = (at / "range_m").within(message.range_m(), 1, kLongestRangeM);
  observer.cost_factor = (at / "cost_factor").within(message.cost_factor(), 1, kMaxFactor);
  return observer;
}

}  // namespace overland
