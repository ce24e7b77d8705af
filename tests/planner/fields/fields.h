#pragma once

#include <gmock/gmock.h>

#include <memory>

#include "planner/fields/field.h"
#include "planner/fields/follow.h"
#include "planner/fields/raster.h"
#include "tests/support/path_checker.h"
#include "tests/support/route.h"

namespace overland::test {

constexpr std::size_t kRoomyBytes = std::size_t{1} << 30;

// The landscape must outlive what is made of this.
inline FieldWorld field_world(const Landscape& land) {
  static const auto registry = std::make_shared<MetricRegistry>();
  return {{registry, &land.world()}, registry};
}

inline FieldDefinition field_for(const PlanRequest& request) {
  return {.goals = {{.place = request.goal, .radius_m = request.goal_radius_m}},
          .mover = request.mover,
          .node_spacing_m = request.search.node_spacing_m,
          .snap_radius_m = request.search.snap_radius_m};
}

// From the request's start, held to all that the request would be promised.
inline Route follow(const Landscape& land, CostField& field, const PlanRequest& request) {
  const FieldRequest entity{request.start, request.start_heading_deg, request.goal_heading_deg};
  Route route(land, value_of(follow_field(field, entity)).plan);
  EXPECT_THAT(check_path(land, request, route), ::testing::IsEmpty()) << ::testing::PrintToString(route);
  if (route.path.length_m > 1) {
    EXPECT_EQ(recheck(route, request.mover).detail, "") << ::testing::PrintToString(route);
  }
  return route;
}

inline bool same_path(const PlanResult& a, const PlanResult& b) {
  return a.outcome == b.outcome && a.statistics.search_cost == b.statistics.search_cost &&
         std::ranges::equal(a.path.points, b.path.points, {}, &PathPoint::geocentric, &PathPoint::geocentric);
}

}  // namespace overland::test
