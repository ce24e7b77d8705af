#include "tests/support/route.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "planner/plan.h"
#include "tests/support/path_checker.h"

namespace overland {

void PrintTo(Outcome outcome, std::ostream* out) {
  constexpr std::array kNames{"found",         "partial",      "unreachable", "not in search area",
                              "start blocked", "goal blocked", "off terrain", "budget exhausted",
                              "interrupted",   "cannot stop"};
  *out << kNames.at(static_cast<std::size_t>(outcome) - 1);
}

}  // namespace overland

namespace overland::test {
namespace {

constexpr int kPictureColumns = 72;
constexpr int kMostPictureRows = 36;

char symbol_at(const Route& route, PlanePoint point, double reach_m) {
  if (route.gap_m(point) <= reach_m) {
    return '*';
  }
  const std::map<std::string, char> symbols{{"road", '+'},     {"river", '~'},   {"water", '@'},
                                            {"building", '#'}, {"barrier", '|'}, {"landcover", '%'}};
  char symbol = std::isnan(route.landscape->height_m(point)) ? '?' : '.';
  for (const Shape& shape : route.landscape->shapes()) {
    if (shape.gap_m({point, point}) <= reach_m) {
      symbol = shape.has("bridge") ? '=' : symbols.contains(shape.kind()) ? symbols.at(shape.kind()) : 'x';
    }
  }
  return symbol;
}

class RouteMatcher : public ::testing::MatcherInterface<const Route&> {
 public:
  RouteMatcher(std::string description, std::function<bool(const Route&)> test)
      : description_(std::move(description)), test_(std::move(test)) {}
  bool MatchAndExplain(const Route& route, ::testing::MatchResultListener* /*listener*/) const override {
    return test_(route);
  }
  void DescribeTo(std::ostream* out) const override { *out << description_; }

 private:
  std::string description_;
  std::function<bool(const Route&)> test_;
};

::testing::Matcher<const Route&> found_and(const std::string& description,
                                           const std::function<bool(const Route&)>& test) {
  return ::testing::MakeMatcher(new RouteMatcher("is found and " + description, [test](const Route& route) {
    return route.outcome == Outcome::kFound && test(route);
  }));
}

}  // namespace

PathCheck recheck(const Route& route, const Mover& mover, const MetricRegistry& metrics,
                  std::optional<PlanePoint> current) {
  std::vector<FollowedPoint> points;
  for (const PathPoint& point : route.path.points) {
    points.push_back({point.geodetic, point.way, point.escaping, point.reversing});
  }
  const Landscape& land = *route.landscape;
  return value_of(overland::check_path(
      land.world(), metrics, {mover, points, current ? std::optional(land.place(*current)) : std::nullopt}));
}

Route Landscape::plan(const PlanRequest& request, const MetricRegistry& metrics) const {
  Route route(*this, value_of(plan_route(world(), metrics, request)));
  for (const std::string& fault : check_path(*this, request, route)) {
    ADD_FAILURE() << "The path " << fault << "\n" << ::testing::PrintToString(route);
  }
  if (route.path.length_m > 1 && !request.path.point_spacing_m && !request.path.control_points_only) {
    EXPECT_EQ(recheck(route, request.mover, metrics).detail, "") << ::testing::PrintToString(route);
  }
  return route;
}

Route Landscape::plan(PlanePoint from, PlanePoint to, const std::string& profile,
                      const MobilityOverrides& overrides) const {
  return plan(request(from, to, profile, overrides));
}

Route::Route(const Landscape& land, PlanResult result) : PlanResult(std::move(result)), landscape(&land) {
  for (const PathPoint& point : path.points) {
    line.push_back(land.local(point.geocentric));
  }
}

double Route::gap_m(PlanePoint point) const { return Shape{.runs = {line}}.gap_m({point, point}); }

double Route::length_m(Way way) const {
  return path.length_by_way_m.contains(way) ? path.length_by_way_m.at(way) : 0;
}

int Route::tight_turns() const {
  return static_cast<int>(std::ranges::count(path.points, true, &PathPoint::tight_turn));
}

const PathPoint& Route::point_nearest(PlanePoint point) const {
  const auto nearest =
      std::ranges::min_element(line, {}, [point](PlanePoint p) { return distance(p, point); });
  return path.points.at(static_cast<std::size_t>(nearest - line.begin()));
}

void PrintTo(const Route& route, std::ostream* out) {
  PrintTo(route.outcome, out);
  *out << fmt::format(": {}{:.1f} m, {:.1f} s, {} points, {} tight turns, nodes {} m apart\n",
                      route.detail.empty() ? "" : route.detail + " ", route.path.length_m,
                      route.path.duration_s, route.line.size(), route.tight_turns(),
                      route.statistics.node_spacing_m);
  const Ground& ground = route.landscape->ground();
  // A character is about twice as tall as it is wide.
  const double row_m = std::max(2 * ground.width_m / kPictureColumns, ground.length_m / kMostPictureRows);
  for (int row = 0; row * row_m < ground.length_m; ++row) {
    for (int column = 0; column * row_m / 2 < ground.width_m; ++column) {
      *out << symbol_at(
          route, {(column + 0.5) * row_m / 2 - ground.width_m / 2, ground.length_m / 2 - (row + 0.5) * row_m},
          row_m / 2);
    }
    *out << '\n';
  }
}

::testing::Matcher<const Route&> HasOutcome(Outcome outcome) {
  return ::testing::MakeMatcher(
      new RouteMatcher("is " + ::testing::PrintToString(outcome),
                       [outcome](const Route& route) { return route.outcome == outcome; }));
}

::testing::Matcher<const Route&> IsFound() { return HasOutcome(Outcome::kFound); }

::testing::Matcher<const Route&> PassesThrough(PlanePoint point, double within_m) {
  return found_and(fmt::format("passes within {} m of ({}, {})", within_m, point.x, point.y),
                   [=](const Route& route) { return route.gap_m(point) <= within_m; });
}

::testing::Matcher<const Route&> KeepsAwayFrom(PlanePoint point, double at_least_m) {
  return found_and(fmt::format("keeps {} m from ({}, {})", at_least_m, point.x, point.y),
                   [=](const Route& route) { return route.gap_m(point) >= at_least_m; });
}

::testing::Matcher<const Route&> HasLength(double length_m, double within_m) {
  return found_and(fmt::format("is within {} m of {} m long", within_m, length_m),
                   [=](const Route& route) { return std::abs(route.path.length_m - length_m) <= within_m; });
}

}  // namespace overland::test
