#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include "planner/check.h"
#include "planner/model/result.h"
#include "tests/support/landscape.h"

namespace overland {
void PrintTo(Outcome outcome, std::ostream* out);
}  // namespace overland

namespace overland::test {

// A plan's result, seen in its landscape's metres. A failed expectation prints it over the map.
struct Route : PlanResult {
  Route(const Landscape& land, PlanResult result);

  double gap_m(PlanePoint point) const;  // Infinite if there is no path.
  double length_m(Way way) const;
  int tight_turns() const;
  const PathPoint& point_nearest(PlanePoint point) const;

  const Landscape* landscape;
  Line line;  // A place for each of the path's points.
};

void PrintTo(const Route& route, std::ostream* out);

// What CheckPath says of a route that has a path.
PathCheck recheck(const Route& route, const Mover& mover, const MetricRegistry& metrics = {},
                  std::optional<PlanePoint> current = {});

// NOLINTBEGIN(readability-identifier-naming): matchers are named as GoogleMock's are.
::testing::Matcher<const Route&> HasOutcome(Outcome outcome);
::testing::Matcher<const Route&> IsFound();

// Each of these also expects the route to be found.
::testing::Matcher<const Route&> PassesThrough(PlanePoint point, double within_m = 6);
::testing::Matcher<const Route&> KeepsAwayFrom(PlanePoint point, double at_least_m);
::testing::Matcher<const Route&> HasLength(double length_m, double within_m);
// NOLINTEND(readability-identifier-naming)

}  // namespace overland::test
