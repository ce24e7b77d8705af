#include <fmt/format.h>

#include <algorithm>

#include "tests/support/walk.h"

namespace overland::test {
namespace {

constexpr double kZoneToleranceM = 0.02;

Way way_of(const Shape& road) {
  return road.has("bridge") ? Way::kBridge : road.has("tunnel") ? Way::kTunnel : Way::kRoad;
}

Fault check_road_leg(const Walk& walk, std::size_t i) {
  const PlaneSegment leg = walk.leg(i);
  for (const PlanePoint probe : points_along(leg, walk.off_centre_m())) {
    bool near = false;
    bool allowed = false;
    bool rightly_named = false;
    for (const Shape& road : walk.shapes) {
      for (const PlaneSegment& edge : road.kind() == "road" ? road.edges() : std::vector<PlaneSegment>()) {
        const double gap = gap_m(probe, edge);
        near = near || gap <= walk.off_centre_m();
        allowed = allowed || (gap <= walk.off_centre_m() &&
                              (walk.may_follow(road, edge, leg.to - leg.from) ||
                               (walk.points[i].reversing && walk.may_follow(road, edge, leg.from - leg.to))));
        // A turn onto a bridge or tunnel blurs where it begins.
        rightly_named =
            rightly_named || (gap <= 4 * walk.off_centre_m() && way_of(road) == walk.points[i].way);
      }
    }
    if (!allowed || !rightly_named) {
      return (!near      ? "is not on a road after "
              : !allowed ? "takes a road that is closed to it after "
                         : "has the wrong way for its road after ") +
             walk.at(i);
    }
  }
  return {};
}

// A closed zone as a shape, and how far beyond that shape it reaches.
struct ClosedZone {
  Shape shape;
  double radius_m = 0;

  bool holds(PlaneSegment leg) const {
    if (!shape.is_area) {
      return shape.gap_m(leg) < radius_m - kZoneToleranceM;
    }
    return shape.gap_m(leg) == 0 && std::ranges::any_of(points_along(leg, 0.25), [&](PlanePoint p) {
             return shape.contains(p) && shape.gap_to_outline_m({p, p}) > kZoneToleranceM;
           });
  }
};

ClosedZone laid_out(const Zone& zone, const Landscape& land) {
  const auto* buffer = std::get_if<ZoneBuffer>(&zone.shape);
  ClosedZone closed{.shape = {.is_area = buffer == nullptr},
                    .radius_m = buffer != nullptr ? buffer->radius_m : 0};
  for (const auto& run : buffer != nullptr ? std::vector<std::vector<Geocentric>>{buffer->points}
                                           : std::get<ZonePolygon>(zone.shape).rings) {
    closed.shape.runs.emplace_back();
    for (const Geocentric point : run) {
      closed.shape.runs.back().push_back(land.local(point));
    }
  }
  return closed;
}

}  // namespace

Fault check_obstacles(const Walk& walk) {
  for (const Shape& shape : walk.shapes) {
    const double half_width_m = shape.is_area ? 0 : shape.number("width").value_or(0) / 2;
    const bool blocks = walk.blocks(shape);
    for (std::size_t i = 0; blocks && i < walk.legs(); ++i) {
      const double gap = shape.gap_m(walk.leg(i)) - half_width_m;
      const bool follows_a_line =
          walk.on_road(i) || (walk.points[i].way == Way::kOtherPreferred && !shape.is_area &&
                              walk.may_follow(shape, walk.leg(i), {}));
      if (!follows_a_line && (gap <= 0 || gap < walk.limits.clearance_m - 0.05)) {
        return fmt::format("passes {:.2f} m from a {} after {}", gap, shape.type, walk.at(i));
      }
      if (walk.points[i].way == Way::kRoad && shape.kind() == "building" && gap <= 0) {
        return "cuts through a building after " + walk.at(i);
      }
    }
  }
  return {};
}

Fault check_roads(const Walk& walk) {
  for (std::size_t i = 0; i < walk.legs(); ++i) {
    if (Fault fault = walk.on_road(i) ? check_road_leg(walk, i) : Fault()) {
      return fault;
    }
    if (walk.request.mover.move_type == MoveType::kRoadsOnly && !walk.on_road(i) &&
        walk.points[i].way != Way::kOtherPreferred) {
      return "leaves the roads after " + walk.at(i);
    }
  }
  return {};
}

Fault check_zones(const Walk& walk) {
  for (const Zone& zone :
       walk.request.mover.overlay ? walk.request.mover.overlay->zones : std::vector<Zone>()) {
    const ClosedZone closed = laid_out(zone, walk.land);
    bool escaping = closed.holds({walk.xy[0], walk.xy[0]});
    for (std::size_t i = 0; !zone.cost_factor && i < walk.legs(); ++i) {
      escaping = escaping && walk.points[i].escaping;
      if (!escaping && closed.holds(walk.leg(i))) {
        return "enters a closed zone after " + walk.at(i);
      }
    }
  }
  return {};
}

}  // namespace overland::test
