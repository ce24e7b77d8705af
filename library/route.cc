#include "library/parts.h"

namespace overland::api {
namespace {

// Outcomes are converted by number. This breaks the build if the planner's are ever reordered.
constexpr bool same(Outcome ours, overland::Outcome theirs) {
  return static_cast<int>(ours) == static_cast<int>(theirs);
}
static_assert(same(Outcome::kFound, overland::Outcome::kFound) &&
              same(Outcome::kPartial, overland::Outcome::kPartial) &&
              same(Outcome::kUnreachable, overland::Outcome::kUnreachable) &&
              same(Outcome::kNotInSearchArea, overland::Outcome::kNotInSearchArea) &&
              same(Outcome::kStartBlocked, overland::Outcome::kStartBlocked) &&
              same(Outcome::kGoalBlocked, overland::Outcome::kGoalBlocked) &&
              same(Outcome::kOffTerrain, overland::Outcome::kOffTerrain) &&
              same(Outcome::kBudgetExhausted, overland::Outcome::kBudgetExhausted) &&
              same(Outcome::kInterrupted, overland::Outcome::kInterrupted));

Point to_point(const PathPoint& point) {
  return {.latitude_deg = point.geodetic.latitude_deg,
          .longitude_deg = point.geodetic.longitude_deg,
          .height_m = point.geodetic.height_m,
          .x_m = point.geocentric.x,
          .y_m = point.geocentric.y,
          .z_m = point.geocentric.z,
          .distance_m = point.distance_m,
          .time_s = point.time_s,
          .speed_mps = point.speed_mps,
          .heading_deg = point.heading_deg,
          .pitch_deg = point.pitch_deg,
          .roll_deg = point.roll_deg,
          .way = point.way,
          .tight_turn = point.tight_turn,
          .reversing = point.reversing};
}

}  // namespace

Route::Parts::Parts(PlanResult planned) : result(std::move(planned)) {
  const std::vector<PathPoint> path = std::exchange(result.path.points, {});
  points.reserve(path.size());
  for (const PathPoint& point : path) {
    points.push_back(to_point(point));
  }
}

Route::Route(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

Outcome Route::outcome() const { return static_cast<Outcome>(parts_->result.outcome); }
const std::string& Route::detail() const { return parts_->result.detail; }
std::size_t Route::point_count() const { return parts_->points.size(); }
const Point& Route::point(std::size_t index) const { return parts_->points.at(index); }
double Route::length_m() const { return parts_->result.path.length_m; }
double Route::duration_s() const { return parts_->result.path.duration_s; }
double Route::cost() const { return parts_->result.path.cost; }
double Route::start_offset_m() const { return parts_->result.start_offset_m; }
double Route::goal_offset_m() const { return parts_->result.goal_offset_m; }

}  // namespace overland::api
