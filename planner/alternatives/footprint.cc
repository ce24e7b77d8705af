#include "planner/alternatives/footprint.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

// Takes in both carriageways of a road.
constexpr double kRoadReachM = 30;
// Off road the reach is this share of a route's length, or that of a road if it is more.
constexpr double kOffRoadReach = 0.025;

// Stretches are about this long, unless that would make too many.
constexpr double kStretchM = 40;
constexpr double kMostStretches = 2000;
constexpr std::size_t kStretchesInABall = 12;

// A road that climbs in hairpins passes itself too, but higher up.
constexpr double kFurtherAlongM = 400;
constexpr double kSameLevelM = 5;

double squared_distance(Geocentric from, Geocentric to, Geocentric place) {
  const Geocentric along = to - from;
  const double squared_m = dot(along, along);
  const double share = squared_m > 0 ? std::clamp(dot(place - from, along) / squared_m, 0.0, 1.0) : 0;
  const Geocentric gap = place - from - share * along;
  return dot(gap, gap);
}

}  // namespace

Footprint::Footprint(const Route& route, const Frame& frame) {
  const Waypoint* last = nullptr;
  for (const Waypoint& point : route) {
    if (last == nullptr || &point == &route.back() || distance(last->at, point.at) >= kStretchM) {
      add({.surface = frame.to_surface(point.at),
           .height_m = point.height_m,
           .on_road = point.road != nullptr});
      last = &point;
    }
  }
  index();
}

Footprint::Footprint(std::span<const PathPoint> points) {
  const double stretch_m =
      std::max(kStretchM, (points.back().distance_m - points.front().distance_m) / kMostStretches);
  const PathPoint* last = nullptr;
  for (const PathPoint& point : points) {
    if (last == nullptr || &point == &points.back() || point.distance_m - last->distance_m >= stretch_m) {
      add({.surface = to_surface(point.geodetic),
           .height_m = point.geodetic.height_m,
           .on_road = !is_off_road(point.way)});
      last = &point;
    }
  }
  index();
}

// A stretch is judged by its middle, so a long one is cut up.
void Footprint::add(Mark mark) {
  if (!marks_.empty()) {
    const Mark from = marks_.back();
    const double length_m = distance(from.surface, mark.surface);
    const int parts = std::max(1, static_cast<int>(length_m / kStretchM));
    for (int part = 1; part < parts; ++part) {
      const double share = static_cast<double>(part) / parts;
      marks_.push_back({from.surface + share * (mark.surface - from.surface),
                        std::lerp(from.height_m, mark.height_m, share), from.along_m + share * length_m,
                        from.on_road});
    }
    mark.along_m = from.along_m + length_m;
  }
  marks_.push_back(mark);
}

void Footprint::index() {
  for (std::size_t first = 0; first + 1 < marks_.size(); first += kStretchesInABall) {
    const std::size_t last = std::min(first + kStretchesInABall, marks_.size() - 1);
    const Mark& middle = marks_[(first + last) / 2];
    balls_.push_back({middle.surface, std::max(middle.along_m - marks_[first].along_m,
                                               marks_[last].along_m - middle.along_m)});
  }
}

double Footprint::off_road_reach_m() const { return std::max(kOffRoadReach * length_m(), kRoadReachM); }

// Whether `test(mark)` holds for a stretch within reach. Places are asked about in order, so the search
// begins at the ball `hint`, which it leaves where it found one.
template <class Test>
bool Footprint::any_stretch_near(Geocentric place, double reach_m, std::size_t& hint,
                                 const Test& test) const {
  for (std::size_t tried = 0, ball = hint; tried < balls_.size();
       ++tried, ball = ball + 1 == balls_.size() ? 0 : ball + 1) {
    const Geocentric gap = place - balls_[ball].centre;
    if (const double within_m = balls_[ball].radius_m + reach_m; dot(gap, gap) > within_m * within_m) {
      continue;
    }
    const std::size_t first = ball * kStretchesInABall;
    for (std::size_t i = first; i < std::min(first + kStretchesInABall, marks_.size() - 1); ++i) {
      if (test(marks_[i]) &&
          squared_distance(marks_[i].surface, marks_[i + 1].surface, place) <= reach_m * reach_m) {
        hint = ball;
        return true;
      }
    }
  }
  return false;
}

bool Footprint::covers(Geocentric place) const {
  std::size_t hint = 0;
  return any_stretch_near(place, off_road_reach_m(), hint, [](const Mark&) { return true; });
}

double Footprint::share_on(const Footprint& other) const {
  double shared_m = 0;
  std::size_t hint = 0;
  for (std::size_t i = 0; i + 1 < marks_.size(); ++i) {
    if (other.any_stretch_near(0.5 * (marks_[i].surface + marks_[i + 1].surface),
                               marks_[i].on_road ? kRoadReachM : off_road_reach_m(), hint,
                               [](const Mark&) { return true; })) {
      shared_m += marks_[i + 1].along_m - marks_[i].along_m;
    }
  }
  return length_m() > 0 ? shared_m / length_m() : 1;
}

double Footprint::doubled_m() const {
  double doubled_m = 0;
  std::size_t hint = 0;
  for (std::size_t i = 0; i + 1 < marks_.size(); ++i) {
    const Mark& here = marks_[i];
    const auto passes_again = [&](const Mark& there) {
      return there.along_m > here.along_m + kFurtherAlongM && there.on_road &&
             std::abs(there.height_m - here.height_m) < kSameLevelM;
    };
    if (here.on_road && any_stretch_near(here.surface, kRoadReachM, hint, passes_again)) {
      doubled_m += marks_[i + 1].along_m - here.along_m;
    }
  }
  return doubled_m;
}

}  // namespace overland
