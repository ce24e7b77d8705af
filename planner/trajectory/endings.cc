#include "planner/trajectory/endings.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "planner/smoothing/curves.h"

namespace overland {
namespace {

constexpr double kInsideM = 0.1;

// How far a straight line goes before it enters the circle. Empty if it never does.
std::optional<double> distance_into(const GoalCircle& circle, const Pose& pose) {
  const double radius_m = circle.radius_m - std::min(kInsideM, circle.radius_m / 2);
  const PlanePoint offset = circle.centre - pose.at;
  const double squared_half_chord =
      radius_m * radius_m - cross(pose.heading, offset) * cross(pose.heading, offset);
  if (squared_half_chord < 0 || dot(pose.heading, offset) + std::sqrt(squared_half_chord) < 0) {
    return std::nullopt;
  }
  return std::max(0.0, dot(pose.heading, offset) - std::sqrt(squared_half_chord));
}

}  // namespace

void aim_at(const GoalCircle& circle, Route& route, Headings& headings, double turning_radius_m) {
  constexpr double kNearInRadii = 12;
  constexpr int kHeadings = 360;
  if (route.size() != 2 || route.front().road != nullptr || !headings.start || headings.goal ||
      distance(route[0].at, route[1].at) > kNearInRadii * turning_radius_m) {
    return;
  }
  const Pose start{route.front().at, *headings.start};
  double least_m = HUGE_VAL;
  for (int step = 0; step < 2 * kHeadings; ++step) {
    const Bend turn{(step % 2 == 0 ? 1 : -1) / turning_radius_m,
                    turning_radius_m * std::numbers::pi * (step - step % 2) / kHeadings};
    const Pose turned = after(start, turn);
    if (const std::optional<double> straight_m = distance_into(circle, turned);
        straight_m && turn.length_m + *straight_m < least_m) {
      least_m = turn.length_m + *straight_m;
      // A curve that ends on its arc would be on the very edge of having no Dubins curve like it.
      route.back().at = turned.at + std::max(*straight_m, kInsideM) * turned.heading;
      headings.goal = turned.heading;
    }
  }
}

void mark_horizon(Route& curve, double length_m) {
  constexpr double kFromCornerM = 0.3;
  constexpr double kFromJunctionM = 6;
  constexpr double kFromManoeuvreM = 30;
  std::vector<double> along_m{0};
  std::vector<std::pair<double, double>> barred;  // Stretches, by their two distances.
  for (std::size_t i = 1; i < curve.size(); ++i) {
    along_m.push_back(along_m.back() + distance(curve[i - 1].at, curve[i].at));
    const bool changes_road = i + 1 < curve.size() && curve[i].road != curve[i - 1].road;
    const double margin_m =
        curve[i].tight_turn ? kFromManoeuvreM : (changes_road ? kFromJunctionM : kFromCornerM);
    const bool is_barred = is_span(curve[i - 1].road) || curve[i - 1].reversing;
    barred.emplace_back(std::min(along_m[i] - margin_m, is_barred ? along_m[i - 1] : HUGE_VAL),
                        along_m[i] + margin_m);
  }
  std::ranges::sort(barred);
  for (const auto& [from_m, to_m] : barred) {
    length_m = from_m < length_m ? std::max(length_m, to_m) : length_m;
  }
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(along_m, length_m) - along_m.begin());
  if (next < curve.size()) {
    const Waypoint& from = curve[next - 1];
    const double share = (length_m - along_m[next - 1]) / (along_m[next] - along_m[next - 1]);
    curve.insert(curve.begin() + static_cast<std::ptrdiff_t>(next),
                 {.at = lerp(from.at, curve[next].at, share),
                  .height_m = std::lerp(from.height_m, curve[next].height_m, static_cast<float>(share)),
                  .is_horizon = true,
                  .curvature = curvature_between(from, curve[next]),
                  .grade = from.grade,
                  .road = from.road});
  }
}

}  // namespace overland
