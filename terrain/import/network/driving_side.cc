#include "terrain/import/network/driving_side.h"

#include <fmt/format.h>

#include <cmath>

namespace overland {
namespace {

// A roundabout is often split into short ways, and one that is nearly straight says nothing.
constexpr double kLeastTurnDeg = 20;

double turn_to_the_left_deg(const SurfaceLine& points) {
  double radians = 0;
  for (std::size_t i = 2; i < points.size(); ++i) {
    const Geocentric in = points[i - 1] - points[i - 2];
    const Geocentric out = points[i] - points[i - 1];
    radians +=
        std::atan2(dot(cross(in, out), points[i]) / std::sqrt(dot(points[i], points[i])), dot(in, out));
  }
  return radians / kRadiansPerDegree;
}

}  // namespace

void choose_driving_side(std::optional<DrivingSide> given, const Draft& draft, RoadReport& report) {
  if (given) {
    report.driving_side = *given;
    report.driving_side_reason = "the world file says so";
    return;
  }
  int clockwise = 0;
  int anticlockwise = 0;
  for (const DraftLine& line : draft.lines) {
    const Feature& feature = draft.features[line.feature];
    if (feature.road().roundabout && feature.oneway != Oneway::kNo) {
      const double left_deg =
          turn_to_the_left_deg(line.points) * (feature.oneway == Oneway::kBackward ? -1 : 1);
      anticlockwise += left_deg > kLeastTurnDeg ? 1 : 0;
      clockwise += left_deg < -kLeastTurnDeg ? 1 : 0;
    }
  }
  const bool left = clockwise > anticlockwise;
  report.driving_side = left ? DrivingSide::kLeft : DrivingSide::kRight;
  report.driving_side_reason =
      clockwise == anticlockwise
          ? "assumed, since no roundabouts tell; set driving_side in a world file if it is not so"
          : fmt::format("{} of {} roundabout ways turn {}", std::max(clockwise, anticlockwise),
                        clockwise + anticlockwise, left ? "clockwise" : "anticlockwise");
}

}  // namespace overland
