#include "engine/wire/read_overlay.h"

#include <fmt/format.h>

#include "engine/validation/checks.h"
#include "engine/validation/limits.h"
#include "engine/validation/status.h"
#include "engine/wire/read_observer.h"
#include "engine/wire/read_position.h"
#include "planner/costmap/permissions.h"
#include "terrain/geo/frame.h"

namespace overland {
namespace {

using Positions = google::protobuf::RepeatedPtrField<v1::Position>;

constexpr double kMaxCostFactor = 1'000'000;

std::size_t count_vertices(const v1::Overlay& overlay) {
  std::size_t count = 0;
  for (const v1::Zone& zone : overlay.zones()) {
    count += zone.polygon().outer().points_size() + zone.line().points_size();
    for (const v1::Ring& hole : zone.polygon().holes()) {
      count += hole.points_size();
    }
  }
  for (const v1::AddedRoad& road : overlay.added_roads()) {
    count += road.points_size();
  }
  return count;
}

Geocentric read_vertex(const v1::Position& position, const ServedWorld& world, const RequestPath& at) {
  return to_surface(read_position(position, world, at).geodetic());
}

// Repeated points are dropped, a ring's closing one too.
std::vector<Geocentric> read_points(const Positions& positions, bool is_ring, const ServedWorld& world,
                                    const RequestPath& at) {
  std::vector<Geocentric> points;
  points.reserve(positions.size());
  for (int i = 0; i < positions.size(); ++i) {
    const Geocentric point = read_vertex(positions[i], world, at[i]);
    if (!points.empty() && distance(point, points.front()) > 2 * kFrameReachM) {
      at[i].fail("this is over 1000 km from the first point; are its coordinates right?");
    }
    if (points.empty() || point != points.back()) {
      points.push_back(point);
    }
  }
  if (is_ring && points.size() > 1 && points.back() == points.front()) {
    points.pop_back();
  }
  if (const std::size_t least = is_ring ? 3 : 2; points.size() < least) {
    at.fail(fmt::format("got {} distinct points; give {} or more", points.size(), least));
  }
  return points;
}

ZonePolygon read_polygon(const v1::Polygon& polygon, const ServedWorld& world, const RequestPath& at) {
  ZonePolygon shape;
  shape.rings.push_back(read_points(polygon.outer().points(), true, world, at / "outer" / "points"));
  for (int i = 0; i < polygon.holes_size(); ++i) {
    shape.rings.push_back(read_points(polygon.holes(i).points(), true, world, (at / "holes")[i] / "points"));
  }
  return shape;
}

Zone read_zone(const v1::Zone& message, const ServedWorld& world, const RequestPath& at) {
  Zone zone;
  if (message.has_polygon()) {
    zone.shape = read_polygon(message.polygon(), world, at / "polygon");
  } else if (message.has_circle()) {
    zone.shape = ZoneBuffer{{read_vertex(message.circle().center(), world, at / "circle" / "center")},
                            (at / "circle" / "radius_m").positive(message.circle().radius_m(), kFrameReachM)};
  } else if (message.has_line()) {
    zone.shape = ZoneBuffer{read_points(message.line().points(), false, world, at / "line" / "points"),
                            (at / "line" / "radius_m").positive(message.line().radius_m(), kFrameReachM)};
  } else {
    at.fail("no shape; give a polygon, a circle or a line");
  }
  if (message.has_cost_factor()) {
    zone.cost_factor = (at / "cost_factor").within(message.cost_factor(), 1, kMaxCostFactor);
  } else if (!message.closed()) {
    at.fail("no effect; set closed to true, or give a cost_factor");
  }
  return zone;
}

TimeWindow read_window(const v1::TimeWindow& message, const RequestPath& at) {
  TimeWindow window;
  if (message.has_from_s()) {
    window.from_s = checked_time(message.from_s(), at / "from_s");
  }
  if (message.has_until_s()) {
    window.until_s = checked_time(message.until_s(), at / "until_s");
  }
  if (window.until_s <= window.from_s) {
    (at / "until_s")
        .fail(fmt::format("got {}; give a time after from_s, which is {}", window.until_s, window.from_s));
  }
  return window;
}

std::string checked_feature_id(const std::string& id, const ServedWorld& world, const RequestPath& at) {
  if (world.world->features().with_id(id).empty()) {
    at.fail(fmt::format("the world has no feature \"{}\"", id));
  }
  return id;
}

// What holds at all times goes in a list that the search sees.
template <class What>
void add_during(TimeWindow window, What what, std::vector<What>& always, Overlay& overlay) {
  if (window == TimeWindow()) {
    always.push_back(std::move(what));
  } else {
    overlay.closures.push_back({std::move(what), window});
  }
}

AddedRoad read_road(const v1::AddedRoad& message, const ServedWorld& world, const RequestPath& at) {
  AddedRoad road{.points = read_points(message.points(), false, world, at / "points"),
                 .bridge = message.bridge()};
  if (!message.type().empty()) {
    road.type = message.type();
  }
  if (const auto type = added_road_type(*world.world, road.type); !type) {
    (at / "type").fail(type.error().message);
  }
  return road;
}

}  // namespace

std::shared_ptr<const Overlay> read_overlay(const v1::Overlay& overlay, const ServedWorld& world,
                                            const RequestPath& at) {
  if (overlay.zones().empty() && overlay.closures().empty() && overlay.closed_feature_ids().empty() &&
      overlay.added_roads().empty() && overlay.observers().empty()) {
    return nullptr;
  }
  (at / "zones").count_at_most(overlay.zones_size(), kMaxZones);
  (at / "closed_feature_ids").count_at_most(overlay.closed_feature_ids_size(), kMaxClosedFeatures);
  (at / "closures").count_at_most(overlay.closures_size(), kMaxClosedFeatures);
  (at / "added_roads").count_at_most(overlay.added_roads_size(), kMaxAddedRoads);
  if (const std::size_t vertices = count_vertices(overlay); vertices > kMaxOverlayVertices) {
    at.fail(fmt::format("got {} vertices, over the limit of {}", vertices, kMaxOverlayVertices));
  }

  auto result = std::make_shared<Overlay>();
  for (int i = 0; i < overlay.zones_size(); ++i) {
    const TimeWindow window = read_window(overlay.zones(i).during(), (at / "zones")[i] / "during");
    add_during(window, read_zone(overlay.zones(i), world, (at / "zones")[i]), result->zones, *result);
  }
  for (int i = 0; i < overlay.closed_feature_ids_size(); ++i) {
    result->closed_feature_ids.push_back(
        checked_feature_id(overlay.closed_feature_ids(i), world, (at / "closed_feature_ids")[i]));
  }
  for (int i = 0; i < overlay.closures_size(); ++i) {
    const v1::Closure& closure = overlay.closures(i);
    const TimeWindow window = read_window(closure.during(), (at / "closures")[i] / "during");
    add_during(window, checked_feature_id(closure.feature_id(), world, (at / "closures")[i] / "feature_id"),
               result->closed_feature_ids, *result);
  }
  for (int i = 0; i < overlay.added_roads_size(); ++i) {
    result->added_roads.push_back(read_road(overlay.added_roads(i), world, (at / "added_roads")[i]));
  }
  (at / "observers").count_at_most(overlay.observers_size(), kMaxObservers);
  for (int i = 0; i < overlay.observers_size(); ++i) {
    result->observers.push_back(read_observer(overlay.observers(i), world, (at / "observers")[i]));
  }
  return result;
}

void use_kept_overlay(const std::string& hash, OverlayStore& overlays, const RequestPath& at, Mover& mover) {
  constexpr std::size_t kHashLetters = 64;
  if (hash.empty()) {
    return;
  }
  const RequestPath field = at / "overlay_hash";
  if (mover.overlay) {
    field.fail("cannot be given with an overlay; give one");
  }
  if (hash.size() != kHashLetters || hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    field.fail("is not a hash; give what PutOverlay returned");
  }
  mover.overlay = overlays.find(hash);
  if (!mover.overlay) {
    throw Refused(
        Code::kFailedPrecondition,
        fmt::format(
            "{}: this server does not have that overlay; send it with PutOverlay, then repeat the request",
            field.path()));
  }
}

}  // namespace overland
