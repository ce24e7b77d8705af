#include "planner/graph/lanes.h"

namespace overland {

bool has_lanes(const QueryContext& context, const RoadSegment& road) {
  const Mobility& mobility = context.permissions.mobility();
  return road.feature->kind == Kind::kRoad && (!mobility.pedestrian || mobility.verge_penalty_s > 0) &&
         context.permissions.move_type() != MoveType::kCrossCountry && !context.resolution.thins_roads;
}

std::uint64_t Lane::key(const QueryContext& context, int interval) const {
  const TurnRestrictions& restrictions = context.permissions.turn_restrictions();
  const bool is_next_segments = interval == road->intervals && road->runs_on &&
                                restrictions.approaches(segment()) == 1 &&
                                restrictions.approaches({road->index + 1, forward}) == 1;
  const std::uint64_t index = is_next_segments ? road->index + 1 : road->index;
  const auto place = static_cast<std::uint64_t>(is_next_segments ? 0 : interval);
  return kLaneKeyBit | index << 32 | static_cast<std::uint64_t>(approach) << 23 | place << 1 |
         static_cast<std::uint64_t>(forward);
}

}  // namespace overland
