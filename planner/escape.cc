#include "planner/escape.h"

#include "planner/finish/polyline.h"
#include "planner/finish/smooth.h"
#include "planner/search/flood.h"

namespace overland {
namespace {

// An exit lies about this far outside, so that the route on from it does not graze the zone.
constexpr double kExitMarginM = 1;

// The same entity measuring only length, and the ground as it sees it.
struct Scout {
  explicit Scout(Mover like) : mover(std::move(like)) {}

  Mover mover;
  std::optional<Ground> ground;
};

// The search stops at the first node outside. This draws the end back along the last leg towards the zone.
void shorten(Route& route, End& exit, Ground& outside, const std::function<bool(const End&)>& accept) {
  const Waypoint& from = route[route.size() - 2];
  const double leg_m = distance(from.at, route.back().at);
  double kept_m = leg_m;
  while (kept_m > 2 * kExitMarginM &&
         !outside.is_shut(
             {lerp(from.at, route.back().at, (kept_m - 2 * kExitMarginM) / leg_m), route.back().at})) {
    kept_m -= kExitMarginM;
  }
  if (kept_m < leg_m && !is_span(from.line)) {
    End nearer = end_at(outside, lerp(from.at, route.back().at, kept_m / leg_m), std::nullopt, Role::kStart);
    if (nearer.point.on_ground && !nearer.links.empty() && accept(nearer)) {
      exit = std::move(nearer);
      route.back() = exit.point;
    }
  }
}

}  // namespace

std::optional<Mover> with_zones_lifted(const Mover& mover, const Frame& frame, PlanePoint point) {
  Overlay overlay = mover.overlay ? *mover.overlay : Overlay();
  const auto shuts_in = [&](const Zone& zone) {
    return !zone.cost_factor && Shape(zone, frame).contains(point);
  };
  if (std::erase_if(overlay.zones, shuts_in) == 0) {
    return std::nullopt;
  }
  Mover lifted = mover;
  lifted.overlay = std::make_shared<Overlay>(std::move(overlay));
  return lifted;
}

std::optional<Escape> Escape::from(PlanePoint start, Ground& ground, const MetricRegistry& metrics,
                                   const Mover& mover) {
  if (!ground.is_shut({start, start})) {
    return std::nullopt;
  }
  std::optional<Mover> lifted = with_zones_lifted(mover, ground.frame, start);
  return lifted ? std::optional(Escape(ground, metrics, std::move(*lifted))) : std::nullopt;
}

Escape::Escape(Ground& outside, const MetricRegistry& metrics, Mover lifted)
    : outside_(&outside),
      metrics_(&metrics),
      stretch_{.mover = std::make_shared<Mover>(std::move(lifted)), .escaping = true} {
  stretch_.ground =
      std::make_shared<Ground>(outside.world, metrics, *stretch_.mover, outside.frame, outside.resolution);
}

std::optional<Escape::WayOut> Escape::find(const End& start, const std::function<bool(const End&)>& accept,
                                           Effort& effort) const {
  const auto scout = std::make_shared<Scout>(*stretch_.mover);
  Mover& by_length = scout->mover;
  by_length.metric = "distance";
  by_length.metric_parameters.clear();
  by_length.mobility.cross_country_penalty = 0;
  Ground& measured =
      scout->ground.emplace(outside_->world, *metrics_, by_length, outside_->frame, outside_->resolution);

  WayOut way_out{.stretch = stretch_};
  way_out.stretch.found_on = {scout, &measured};
  const auto is_exit = [&](const Post& post) {
    if (outside_->is_shut({post.at, post.at})) {
      return false;
    }
    way_out.exit = end_at(*outside_, post.at, std::nullopt, Role::kStart);
    return way_out.exit.point.on_ground && !way_out.exit.links.empty() && accept(way_out.exit);
  };
  const End from = end_at(measured, start.point.at, start.point.height_m, Role::kStart);
  const auto shortest = Flood(measured, Role::kStart, effort).route_to_first(from, is_exit);
  if (!shortest) {
    return std::nullopt;
  }
  Route& route = way_out.stretch.route = take_shortcuts(shortest->route, measured, effort.control());
  if (route.size() > 1) {
    shorten(route, way_out.exit, *outside_, accept);
  }
  way_out.cost = total_cost(price_route(route, inside()), inside());
  return way_out;
}

}  // namespace overland
