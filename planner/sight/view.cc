#include "planner/sight/view.h"

#include "base/error.h"
#include "planner/sight/screens.h"

namespace overland {
namespace {

constexpr double kRingSpacingM = 15;  // Unless that would make too few or too many.
constexpr int kFewestRings = 256;
constexpr int kMostRings = 1024;
constexpr int kRaysForARing = 4;

// A crest can lie between two samples, so there are several to a ring. Near the eye an error in height is
// magnified many times, so there they are closer still.
constexpr int kSamplesInARing = 3;
constexpr double kWidestSampleOfDistance = 1.0 / 24;

constexpr float kNoSkyline = -1e6F;

int rings_for(const Viewpoint& viewpoint) {
  return std::clamp(static_cast<int>(viewpoint.range_m / kRingSpacingM), kFewestRings, kMostRings);
}

// The reverse of View::quarter_turns_to(), for evenly spaced values and for a whole turn.
std::vector<PlanePoint> directions_of(int rays) {
  std::vector<PlanePoint> directions;
  for (int ray = 0; ray <= rays; ++ray) {
    const double quarters = 4.0 * ray / rays;
    const double east = quarters <= 2 ? 1 - quarters : quarters - 3;
    const PlanePoint way{east, (quarters <= 2 ? 1 : -1) * (1 - std::abs(east))};
    directions.push_back((1 / length(way)) * way);
  }
  return directions;
}

}  // namespace

View::View(const World& world, const Viewpoint& viewpoint, const Control& control)
    : viewpoint_(viewpoint),
      frame_(to_geodetic(viewpoint.surface), 0),
      rings_(rings_for(viewpoint)),
      rays_(kRaysForARing * rings_),
      rings_per_m_(rings_ / viewpoint.range_m) {
  ElevationSampler elevation(world, frame_);
  eye_m_ = elevation.height_m({}) + viewpoint.eye_height_m;
  if (std::isnan(eye_m_)) {
    throw Failure(
        Error::in_field("position", "is off the terrain or at a void; give a place that has a height"));
  }
  trace(world, elevation, control);
}

std::size_t View::memory_bytes(const Viewpoint& viewpoint) {
  const std::size_t rings = rings_for(viewpoint);
  return sizeof(View) + rings * (kRaysForARing * rings + 1) * sizeof(float);
}

void View::trace(const World& world, ElevationSampler& elevation, const Control& control) {
  // The screens take as much as the skylines.
  const auto room = make_room(control, 2 * memory_bytes(viewpoint_));
  Screens screens(world, frame_, elevation, viewpoint_.range_m, 0.5 / rings_per_m_, control);
  const std::vector<PlanePoint> directions = directions_of(rays_);
  std::vector<PlanePoint> points(directions.size());
  std::vector<float> heights_m(directions.size());
  std::vector<float> skyline(directions.size(), kNoSkyline);
  skylines_.reserve(index_of(rings_));
  skylines_.assign(skyline.begin(), skyline.end());
  for (int ring = 1; ring < rings_; ++ring) {
    throw_if_stopped(control);
    if (control.on_progress) {
      control.on_progress({});
    }
    const int samples = std::max(kSamplesInARing, static_cast<int>(1 / (kWidestSampleOfDistance * ring)));
    for (int sample = 1; sample <= samples; ++sample) {
      const double distance_m = (ring - 1 + static_cast<double>(sample) / samples) / rings_per_m_;
      std::ranges::transform(directions, points.begin(), [=](PlanePoint way) { return distance_m * way; });
      elevation.heights(points, heights_m);
      screens.raise(points, heights_m);
      const auto level_m = static_cast<float>(-above_eye_m(0, distance_m));
      const auto per_metre = static_cast<float>(1 / distance_m);
      for (std::size_t ray = 0; ray < skyline.size(); ++ray) {
        // A void's NaN is never the greater.
        skyline[ray] = std::max(skyline[ray], (heights_m[ray] - level_m) * per_metre);
      }
    }
    skylines_.insert(skylines_.end(), skyline.begin(), skyline.end());
  }
}

}  // namespace overland
