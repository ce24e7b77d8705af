#include "planner/trajectory/pose.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "base/vectorised.h"

namespace overland {
namespace {

constexpr double kPi = std::numbers::pi;

// A point takes eight arc tangents, which would be most of a trajectory's time if taken one by one.
enum Angle : std::uint8_t { kLatitude, kLongitude, kHeading, kPitch, kRoll, kPsi, kTheta, kPhi, kAngles };
constexpr std::size_t kBatch = 64;

struct Tangents {
  std::array<double, kBatch * kAngles> y;
  std::array<double, kBatch * kAngles> x;
};

// As std::atan2, to within a few units in the last place, with no branch.
double arc_tangent(double y, double x) {
  constexpr int kTerms = 20;
  const double small = std::min(std::abs(x), std::abs(y));
  const double large = std::max({std::abs(x), std::abs(y), 1e-300});
  const bool past_eighth = small > (std::numbers::sqrt2 - 1) * large;
  const double t = (past_eighth ? small - large : small) / (past_eighth ? small + large : large);
  double series = 0;
#pragma GCC unroll 20
  for (int term = kTerms - 1; term >= 0; --term) {
    series = 1.0 / (2 * term + 1) - t * t * series;
  }
  const double in_octant = t * series + (past_eighth ? kPi / 4 : 0);
  const double in_quadrant = std::abs(y) > std::abs(x) ? kPi / 2 - in_octant : in_octant;
  const double in_half = x < 0 ? kPi - in_quadrant : in_quadrant;
  return y < 0 ? -in_half : in_half;
}

Geocentric unit(Geocentric v) { return (1 / std::sqrt(dot(v, v))) * v; }

// Writes the sides of the pose's angles, and returns its position.
Geocentric lay_out(const GroundPose& pose, double* y, double* x) {
  const auto set = [&](Angle angle, double opposite, double adjacent) {
    y[angle] = opposite;
    x[angle] = adjacent;
  };
  const Geocentric up =
      unit({pose.surface.x, pose.surface.y, pose.surface.z * (1 / (kAxisRatio * kAxisRatio))});
  const Geocentric right = unit(cross(pose.forward, up));
  const Geocentric ahead = cross(up, right);
  set(kLatitude, up.z, std::sqrt(up.x * up.x + up.y * up.y));
  set(kLongitude, up.y, up.x);
  set(kHeading, -right.z, ahead.z);

  const double cos_pitch = 1 / std::sqrt(1 + pose.grade * pose.grade);
  set(kPitch, pose.grade, 1);
  set(kRoll, -pose.side_slope * cos_pitch, 1);

  const Geocentric nose = cos_pitch * (ahead + pose.grade * up);
  const Geocentric belly = pose.grade * ahead + pose.side_slope * right - up;
  const Geocentric wing = cross(belly, nose);  // As long as `belly`, which is all that the angles need.
  const double off_axis = std::sqrt(nose.x * nose.x + nose.y * nose.y);
  // Pointing along the Earth's axis, psi and phi turn about the same line, so psi takes the whole turn.
  const bool locked = off_axis < 1e-9;
  set(kPsi, locked ? -wing.x : nose.y, locked ? wing.y : nose.x);
  set(kTheta, -nose.z, off_axis);
  set(kPhi, locked ? 0 : wing.z, locked ? 1 : belly.z);
  return pose.surface + pose.height_m * up;
}

void read_angles(const double* angles, double height_m, PathPoint& point) {
  const auto degrees = [&](Angle angle) { return angles[angle] * (180 / kPi); };
  const double heading_deg = degrees(kHeading) < 0 ? degrees(kHeading) + 360 : degrees(kHeading);
  point.geodetic = {degrees(kLatitude), degrees(kLongitude), height_m};
  point.heading_deg = heading_deg < 360 ? heading_deg : 0;
  point.pitch_deg = degrees(kPitch);
  point.roll_deg = degrees(kRoll);
  point.orientation = {.psi_rad = angles[kPsi], .theta_rad = angles[kTheta], .phi_rad = angles[kPhi]};
}

}  // namespace

void set_poses(std::span<const GroundPose> poses, std::span<PathPoint> points) {
  Tangents tangents{};
  for (std::size_t first = 0; first < poses.size(); first += kBatch) {
    const std::size_t count = std::min(kBatch, poses.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      points[first + i].geocentric =
          lay_out(poses[first + i], &tangents.y[i * kAngles], &tangents.x[i * kAngles]);
    }
    vectorised([&tangents, count] {
      for (std::size_t i = 0; i < count * kAngles; ++i) {
        tangents.y[i] = arc_tangent(tangents.y[i], tangents.x[i]);
      }
    });
    for (std::size_t i = 0; i < count; ++i) {
      read_angles(&tangents.y[i * kAngles], poses[first + i].height_m, points[first + i]);
    }
  }
}

}  // namespace overland
