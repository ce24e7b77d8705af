#include "planner/endpoints/escape.h"

#include <algorithm>

#include "planner/smoothing/polyline.h"
#include "planner/smoothing/smooth.h"

namespace overland {
namespace {

// An exit is as good as the nearest if it is no more than this share, and a node spacing, further.
constexpr double kFurtherShare = 0.05;
constexpr std::size_t kMostExitsAtOnce = 32;

// The way out ends about this far outside, so that the route on from it does not graze the zone.
constexpr double kExitMarginM = 1;

Permissions by_length(Permissions permissions) {
  permissions.minimise(Objective::kLength);
  return permissions;
}

// Cuts a route where it leaves the closed zones for good, and returns the rest.
Route cut_at_last_exit(Route& route, Costmap& outside) {
  std::size_t last = route.size() - 1;
  while (last > 1 && route[last - 1].on_ground && !outside.is_closed({route[last - 1].at, route[last].at})) {
    --last;
  }
  const Waypoint from = route[last - 1];
  const Waypoint to = route[last];
  const double share = kExitMarginM / distance(from.at, to.at);
  double kept = 1;
  while (kept > 2 * share && !is_span(from.road) &&
         !outside.is_closed({lerp(from.at, to.at, kept - 2 * share), to.at})) {
    kept -= share;
  }
  Route rest(route.begin() + static_cast<std::ptrdiff_t>(last), route.end());
  if (kept < 1) {
    rest.insert(rest.begin(), {.at = lerp(from.at, to.at, kept),
                               .height_m = std::lerp(from.height_m, to.height_m, static_cast<float>(kept)),
                               .grade = from.grade,
                               .road = from.road});
  }
  route.resize(last);
  route.push_back(rest.front());
  return rest;
}

}  // namespace

std::unique_ptr<ZoneEscape> ZoneEscape::from(PlanePoint start, QueryContext& outside, SearchBudget& budget) {
  std::optional<Permissions> lifted =
      outside.costmap.is_closed({start, start}) ? with_zones_lifted(outside, start) : std::nullopt;
  return lifted ? std::make_unique<ZoneEscape>(outside, std::move(*lifted), budget) : nullptr;
}

ZoneEscape::ZoneEscape(QueryContext& outside, Permissions lifted, SearchBudget& budget)
    : outside_(outside),
      inside_(outside.with(lifted)),
      by_length_(outside.with(by_length(std::move(lifted)))),
      budget_(budget),
      search_(*by_length_, EndpointRole::kStart, budget) {}

void ZoneEscape::start_at(const Waypoint& start) {
  start_ = endpoint_at(*by_length_, start.at, start.height_m, EndpointRole::kStart);
  search_.add_seeds(start_.access_edges);
}

std::optional<AccessEdge> ZoneEscape::next_exit() {
  if (!passed_over_.empty()) {
    const AccessEdge exit = passed_over_.front();
    passed_over_.pop_front();
    return exit;
  }
  std::optional<AccessEdge> node = search_.next_settled();
  while (node && outside_.costmap.is_closed({node->road_node.at, node->road_node.at})) {
    node = search_.next_settled();
  }
  return node;
}

std::vector<AccessEdge> ZoneEscape::find_exits(const std::function<bool(const AccessEdge&)>& is_wanted) {
  std::vector<AccessEdge> near;
  while (const std::optional<AccessEdge> exit = next_exit()) {
    if (!near.empty() && exit->cost > (1 + kFurtherShare) * near.front().cost + outside_.grid.spacing_m()) {
      passed_over_.push_front(*exit);
      break;
    }
    if (is_wanted(*exit)) {
      near.push_back(*exit);
    }
  }
  std::vector<AccessEdge> chosen;
  const std::size_t every = 1 + near.size() / kMostExitsAtOnce;
  for (std::size_t i = near.size(); i-- > 0;) {
    if (i % every != 0) {
      passed_over_.push_front(near[i]);
      continue;
    }
    exits_.push_back(near[i]);
    chosen.push_back(near[i]);
    chosen.back().cost = total_cost(price_route(search_.route_to(near[i], start_), *inside_), *inside_);
  }
  return chosen;
}

RouteSection ZoneEscape::lead_to(Route& onward) {
  const AccessEdge& exit = *std::ranges::min_element(exits_, {}, [&](const AccessEdge& each) {
    return std::pair(distance(each.road_node.at, onward.front().at), each.cost);
  });
  Route way_out = take_shortcuts(search_.route_to(exit, start_), *by_length_, budget_.control());
  if (way_out.size() > 1) {
    Route rest = cut_at_last_exit(way_out, outside_.costmap);
    append(rest, onward);
    onward = std::move(rest);
  }
  return {.settings = *inside_, .context = inside_, .route = std::move(way_out), .escaping = true};
}

}  // namespace overland
