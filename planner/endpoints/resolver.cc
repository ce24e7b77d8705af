#include "planner/endpoints/resolver.h"

#include <algorithm>
#include <cmath>

#include "planner/endpoints/snap.h"

namespace overland {
namespace {

// A flood that gets this far from a new end has left the pocket.
constexpr std::uint64_t kOutOfComponent = 4'000;

}  // namespace

std::optional<LegResult> EndpointResolver::locate_goal(const Place& goal, double radius_m,
                                                       const std::string& name) {
  const PlanePoint at = context_.frame.to_plane(to_surface(goal.geodetic()));
  if (radius_m > 0) {
    end = endpoint_at(context_, at, goal.height_m, EndpointRole::kGoal);
    std::ranges::copy(edges_within(context_, at, radius_m), std::back_inserter(end.access_edges));
    if (!end.access_edges.empty()) {
      return std::nullopt;
    }
  }
  auto located = locate(context_, goal, EndpointRole::kGoal, name, options_.snap_radius_m, budget_.control());
  if (!located) {
    return located.error();
  }
  end = std::move(*located);
  asked = end.point.at == at ? std::nullopt : std::optional(at);
  return std::nullopt;
}

ReachabilitySearch& EndpointResolver::reachability() {
  if (!reachability_) {
    reachability_ = std::make_unique<ReachabilitySearch>(context_, role_, budget_);
    reachability_->add_seeds(end.access_edges);
  }
  return *reachability_;
}

bool EndpointResolver::try_to_reconnect(std::uint64_t largest_component,
                                        std::span<const AccessEdge> other_end) {
  if ((!asked && options_.node_spacing_m) || !reachability().exhausts_within(largest_component)) {
    return false;
  }
  ReachabilitySearch& component = reachability();
  const auto leads_out = [&](const Endpoint& next) {
    component.add_seeds(next.access_edges);
    return !component.exhausts_within(component.expanded() + kOutOfComponent) ||
           component.has_reached(other_end);
  };
  if (asked) {
    if (auto moved =
            nearest_endpoint(context_, *asked, role_, options_.snap_radius_m, budget_.control(), leads_out)) {
      end = std::move(*moved);
      return true;
    }
  }
  asked.reset();
  return !options_.node_spacing_m && context_.permissions.may_leave_roads() && lead_out(leads_out);
}

bool EndpointResolver::lead_out(const std::function<bool(const Endpoint&)>& leads_out) {
  Endpoint outside;
  const auto is_outside = [&](const RoadNode& road_node) {
    const GridIndex cell = context_.grid.cell(road_node.at);
    for (int corner = 0; corner < 4; ++corner) {
      if (reachability_->has_reached({cell.x + corner % 2, cell.y + corner / 2})) {
        return false;
      }
    }
    outside = endpoint_at(context_, road_node.at, std::nullopt, role_);
    return outside.point.on_ground && leads_out(outside);
  };
  const Endpoint inside = endpoint_at(context_.finer(), end.point.at, end.point.height_m, role_);
  auto further = ReachabilitySearch(context_.finer(), role_, budget_).route_to_first(inside, is_outside);
  if (!further) {
    return false;
  }
  way_out = role_ == EndpointRole::kStart ? joined(way_out, *further) : joined(*further, way_out);
  end = std::move(outside);
  return true;
}

PricedRoute joined(PricedRoute first, const PricedRoute& second) {
  append(first.route, second.route);
  first.cost += second.cost;
  return first;
}

void stop_within(Route& route, PlanePoint centre, double radius_m) {
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    const PlaneSegment segment{route[i].at, route[i + 1].at};
    const PlanePoint nearest = lerp(segment.from, segment.to, nearest_fraction(segment, centre));
    if (distance(nearest, centre) > radius_m || is_span(route[i].road) || segment.from == segment.to) {
      continue;
    }
    const PlanePoint heading = unit(segment.to - segment.from);
    const double off_line_m = cross(heading, centre - segment.from);
    const double half_chord_m = std::sqrt(std::max(0.0, radius_m * radius_m - off_line_m * off_line_m));
    const double segment_m = distance(segment.from, segment.to);
    const double fraction =
        std::clamp((dot(heading, centre - segment.from) - half_chord_m + kTouchM) / segment_m, 0.0, 1.0);
    route[i + 1] = {
        .at = lerp(segment.from, segment.to, fraction),
        .height_m = std::lerp(route[i].height_m, route[i + 1].height_m, static_cast<float>(fraction))};
    route.resize(i + 2);
    return;
  }
}

}  // namespace overland
