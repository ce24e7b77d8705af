#include "planner/schedule/waiting_places.h"

#include <algorithm>

#include "planner/schedule/course_cutter.h"

namespace overland {
namespace {

constexpr double kStepM = 2;
constexpr double kHalfRoadM = 4;

bool may_stand_on(const Station& station) {
  const bool is_afloat_or_wet = station.way == Way::kWater ||
                                (station.road != nullptr && (station.road->ford || station.road->is_ferry()));
  const bool is_circling = station.road != nullptr && station.road->road().roundabout;
  return !is_span(station.way) && !is_afloat_or_wet && !is_circling && !station.reversing &&
         !station.escaping;
}

double distance_to_line_m(Geocentric from, Geocentric to, Geocentric place) {
  const Geocentric along = to - from;
  return distance(place, from + std::clamp(dot(place - from, along) / dot(along, along), 0.0, 1.0) * along);
}

}  // namespace

bool WaitingPlaces::is_at_a_crossing(Geocentric place, const Station& station) const {
  const Network& network = world_.network();
  const double reach_m = reach_m_ + kHalfRoadM;
  const auto is_junction = [&](VertexIndex vertex) {
    return network.segments_at(vertex).size() > 2 &&
           distance(network.vertices()[vertex].position, place) < reach_m;
  };
  std::vector<SegmentIndex> near;
  network.segments_in(Box::around(place, reach_m), near);
  return std::ranges::any_of(near, [&](SegmentIndex index) {
    const Segment& segment = network.segments()[index];
    const Feature& line = world_.features().all()[segment.feature];
    if (line.kind == Kind::kRailway) {
      return line.level == Level::kGround &&
             distance_to_line_m(network.vertices()[segment.from].position,
                                network.vertices()[segment.to].position, place) < reach_m;
    }
    return line.kind == Kind::kRoad && station.road != nullptr &&
           (is_junction(segment.from) || is_junction(segment.to));
  });
}

bool WaitingPlaces::allows(double at_m) const {
  const std::size_t first = course_.segment_at(at_m - reach_m_);
  const auto under =
      std::span(course_.stations).subspan(first, course_.segment_at(at_m + reach_m_) - first + 1);
  return std::ranges::all_of(under, may_stand_on) &&
         !is_at_a_crossing(course_.surface_at(at_m), course_.stations[course_.segment_at(at_m)]);
}

double WaitingPlaces::before(double at_m, double within_m) const {
  for (int step = 0; step * kStepM <= within_m; ++step) {
    const double place_m = at_m - step * kStepM;
    if (place_m <= 0 || allows(place_m)) {
      return cuttable_m(course_, std::max(place_m, 0.0));
    }
  }
  return cuttable_m(course_, at_m);
}

double WaitingPlaces::after(double at_m) const {
  for (int step = 0; at_m + step * kStepM < course_.distance_m.back(); ++step) {
    if (allows(at_m + step * kStepM)) {
      return cuttable_m(course_, at_m + step * kStepM);
    }
  }
  return course_.distance_m.back();
}

}  // namespace overland
