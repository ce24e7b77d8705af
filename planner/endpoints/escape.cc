#include "planner/endpoints/escape.h"

#include "planner/search/reachability.h"
#include "planner/smoothing/polyline.h"
#include "planner/smoothing/smooth.h"

namespace overland {
namespace {

// An exit lies about this far outside, so that the route on from it does not graze the zone.
constexpr double kExitMarginM = 1;

// The same entity measuring only length, and the ground as it sees it.
struct Scout {
  explicit Scout(Mover like) : mover(std::move(like)) {}

  Mover mover;
  std::optional<QueryContext> context;
};

// The search stops at the first node outside. This draws the end back along the last leg towards the zone.
void shorten(Route& route, Endpoint& exit, QueryContext& outside,
             const std::function<bool(const Endpoint&)>& accept) {
  const Waypoint& from = route[route.size() - 2];
  const double segment_m = distance(from.at, route.back().at);
  double kept_m = segment_m;
  while (kept_m > 2 * kExitMarginM &&
         !outside.is_closed(
             {lerp(from.at, route.back().at, (kept_m - 2 * kExitMarginM) / segment_m), route.back().at})) {
    kept_m -= kExitMarginM;
  }
  if (kept_m < segment_m && !is_span(from.road)) {
    Endpoint nearer = endpoint_at(outside, lerp(from.at, route.back().at, kept_m / segment_m), std::nullopt,
                                  EndpointRole::kStart);
    if (nearer.point.on_ground && !nearer.access_edges.empty() && accept(nearer)) {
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

std::optional<Escape> Escape::from(PlanePoint start, QueryContext& context, const MetricRegistry& metrics,
                                   const Mover& mover) {
  if (!context.is_closed({start, start})) {
    return std::nullopt;
  }
  std::optional<Mover> lifted = with_zones_lifted(mover, context.frame, start);
  return lifted ? std::optional(Escape(context, metrics, std::move(*lifted))) : std::nullopt;
}

Escape::Escape(QueryContext& outside, const MetricRegistry& metrics, Mover lifted)
    : outside_(&outside),
      metrics_(&metrics),
      section_{.mover = std::make_shared<Mover>(std::move(lifted)), .escaping = true} {
  section_.context = std::make_shared<QueryContext>(outside.world, metrics, *section_.mover, outside.frame,
                                                    outside.resolution);
}

std::optional<Escape::WayOut> Escape::find(const Endpoint& start,
                                           const std::function<bool(const Endpoint&)>& accept,
                                           SearchBudget& budget) const {
  const auto scout = std::make_shared<Scout>(*section_.mover);
  Mover& by_length = scout->mover;
  by_length.metric = "distance";
  by_length.metric_parameters.clear();
  by_length.mobility.cross_country_penalty = 0;
  QueryContext& measured =
      scout->context.emplace(outside_->world, *metrics_, by_length, outside_->frame, outside_->resolution);

  WayOut way_out{.section = section_};
  way_out.section.found_on = {scout, &measured};
  const auto is_exit = [&](const RoadNode& road_node) {
    if (outside_->is_closed({road_node.at, road_node.at})) {
      return false;
    }
    way_out.exit = endpoint_at(*outside_, road_node.at, std::nullopt, EndpointRole::kStart);
    return way_out.exit.point.on_ground && !way_out.exit.access_edges.empty() && accept(way_out.exit);
  };
  const Endpoint from = endpoint_at(measured, start.point.at, start.point.height_m, EndpointRole::kStart);
  const auto shortest =
      ReachabilitySearch(measured, EndpointRole::kStart, budget).route_to_first(from, is_exit);
  if (!shortest) {
    return std::nullopt;
  }
  Route& route = way_out.section.route = take_shortcuts(shortest->route, measured, budget.control());
  if (route.size() > 1) {
    shorten(route, way_out.exit, *outside_, accept);
  }
  way_out.cost = total_cost(price_route(route, inside()), inside());
  return way_out;
}

}  // namespace overland
