#include "planner/endpoints/resolver.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "planner/endpoints/snap.h"
#include "planner/search/access_edges.h"
#include "terrain/geo/positions.h"

namespace overland {
namespace {

// A search that expands this many nodes from a new endpoint has left the enclosure.
constexpr std::uint64_t kOutOfComponent = 4'000;
constexpr int kMostMoves = 8;
// An enclosed endpoint is tried in squares, of which there are this many to the snap radius.
constexpr double kSquaresToSnapAgain = 40;
constexpr double kSquaresToSnapAndLeadOut = 12;
// The lattices that lead an endpoint out of an enclosure. kFiner finds most gaps. A steep slope can be
// crossed on few headings, so kForSlopes have all the directions, and each has others. kFinest finds any gap
// between walls that is a ninth of a node spacing wider than the mover, and is tried only up to
// kMostFinestNodes.
using OtherLattice = EndpointResolver::OtherLattice;
constexpr OtherLattice kFiner{.finer_by = 4};
constexpr std::array<OtherLattice, 4> kForSlopes{
    {{4, 0, kMostDirections}, {2, 22.5, kMostDirections}, {2, 5, kMostDirections}, {2, 13, kMostDirections}}};
constexpr OtherLattice kFinest{.finer_by = 9};
constexpr double kMostFinestNodes = 1e6;

PricedRoute joined(PricedRoute first, const PricedRoute& second) {
  append(first.route, second.route);
  first.cost += second.cost;
  return first;
}

}  // namespace

LegResult budget_spent(const SearchOptions& options, PlanePoint where) {
  return {.outcome = Outcome::kBudgetExhausted,
          .detail = fmt::format("The search used its {} expansions; raise search.max_expansions or widen "
                                "search.node_spacing_m.",
                                options.max_expansions),
          .where = where};
}

std::string off_terrain(const World& world, const Place& place, const std::string& name) {
  const std::optional<std::string> hint = looks_swapped(place.geodetic(), world.report().extent);
  return fmt::format("There is no elevation data under {} ({:.6f}, {:.6f}){}.", name, place.latitude_deg,
                     place.longitude_deg, hint ? "; " + *hint : "");
}

// The place itself or, if it is blocked, the nearest open ground.
tl::expected<Endpoint, LegResult> EndpointResolver::snap(QueryContext& context, const Place& place,
                                                         std::optional<double> heading_deg) const {
  const PlanePoint at = context.frame.to_plane(to_surface(place.geodetic()));
  if (!context.elevation.covers(at)) {
    return tl::unexpected(LegResult{.outcome = Outcome::kOffTerrain,
                                    .detail = off_terrain(context.permissions.world(), place, name_),
                                    .where = at});
  }
  if (Endpoint here = endpoint_at(context, at, place.height_m, role_, heading_deg);
      !here.access_edges.empty()) {
    return here;
  }
  if (auto moved = nearest_endpoint(context, at, role_, options_.snap_radius_m, budget_.control(),
                                    [](const Endpoint&) { return true; })) {
    return std::move(*moved);
  }
  std::string detail = fmt::format("{} {}", name_, why_blocked(context, at));
  detail.front() = static_cast<char>(std::toupper(detail.front()));
  if (options_.snap_radius_m > 0 && context.permissions.may_leave_roads()) {
    detail += fmt::format(", with no open ground within {:g} m", options_.snap_radius_m);
  }
  return tl::unexpected(
      LegResult{.outcome = role_ == EndpointRole::kStart ? Outcome::kStartBlocked : Outcome::kGoalBlocked,
                .detail = detail + ".",
                .where = at});
}

std::optional<LegResult> EndpointResolver::resolve(const Place& place, double radius_m,
                                                   std::optional<double> heading_deg) {
  const PlanePoint asked = asked_ = context_.frame.to_plane(to_surface(place.geodetic()));
  has_radius_ = radius_m > 0;
  if (radius_m > 0) {
    endpoint_ = endpoint_at(context_, asked, place.height_m, role_);
    std::ranges::copy(edges_within(context_, asked, radius_m), std::back_inserter(endpoint_.access_edges));
    if (!endpoint_.access_edges.empty()) {
      return std::nullopt;
    }
  }
  auto escape = role_ == EndpointRole::kStart ? ZoneEscape::from(asked, context_, budget_) : nullptr;
  auto snapped = snap(escape ? escape->inside() : context_, place, heading_deg);
  if (!snapped) {
    return std::move(snapped.error());
  }
  const Waypoint point = snapped->point;
  if (!escape || !context_.costmap.is_closed({point.at, point.at})) {
    endpoint_ =
        escape ? endpoint_at(context_, point.at, point.height_m, role_, heading_deg) : std::move(*snapped);
    return std::nullopt;
  }
  escape_ = std::move(escape);
  escape_->start_at(point);
  endpoint_ = {.point = point, .access_edges = escape_->find_exits([](const AccessEdge&) { return true; })};
  if (!endpoint_.access_edges.empty()) {
    return std::nullopt;
  }
  return budget_.is_spent()
             ? budget_spent(options_, point.at)
             : LegResult{.outcome = Outcome::kStartBlocked,
                         .detail = "The start lies in a closed zone, with no passable way out.",
                         .where = point.at};
}

void EndpointResolver::face(std::optional<double> heading_deg, bool is_at_rest) {
  if (heading_deg) {
    overland::face(context_, endpoint_, *heading_deg, is_at_rest);
  }
  if (heading_deg && role_ == EndpointRole::kStart) {
    add_merging_edges(context_, endpoint_, *heading_deg);
  }
}

ReachabilitySearch& EndpointResolver::reachability() {
  if (!reachability_) {
    reachability_ = std::make_unique<ReachabilitySearch>(context_, role_, budget_);
    reachability_->add_seeds(endpoint_.access_edges);
  }
  return *reachability_;
}

bool EndpointResolver::reconnect(std::uint64_t largest_component, std::span<const AccessEdge> other_end) {
  const bool can_change =
      escape_ || (moves_ < kMostMoves && (endpoint_.point.at != asked_ || !options_.node_spacing_m));
  if (!can_change || !reachability().exhausts_within(largest_component) ||
      !(escape_ ? add_exits() : move_out_of_component(other_end))) {
    return false;
  }
  ++budget_.statistics().retries;
  return true;
}

// The exits so far lead nowhere, as into a hole in the zone.
bool EndpointResolver::add_exits() {
  const std::vector<AccessEdge> exits =
      escape_->find_exits([&](const AccessEdge& exit) { return !reachability_->has_reached({&exit, 1}); });
  std::ranges::copy(exits, std::back_inserter(endpoint_.access_edges));
  reachability_->add_seeds(exits);
  return !exits.empty();
}

bool EndpointResolver::move_out_of_component(std::span<const AccessEdge> other_end) {
  const auto leads_out = [&component = *reachability_, other_end](const Endpoint& next) {
    component.add_seeds(next.access_edges);
    return !component.exhausts_within(component.expanded() + kOutOfComponent) ||
           component.has_reached(other_end);
  };
  ++moves_;
  const bool was_snapped = way_out_.route.empty() && endpoint_.point.at != asked_;
  if (auto moved = was_snapped
                       ? nearest_endpoint(context_, asked_, role_, options_.snap_radius_m, budget_.control(),
                                          leads_out, options_.snap_radius_m / kSquaresToSnapAgain)
                       : std::nullopt) {
    endpoint_ = std::move(*moved);
    return true;
  }
  if (!options_.node_spacing_m && context_.permissions.may_leave_roads()) {
    const bool is_small =
        kFinest.finer_by * kFinest.finer_by * static_cast<double>(reachability_->expanded()) <
        kMostFinestNodes;
    const Enclosure enclosure = reachability_->enclosure();
    // A ledge with no way off is as blocked as the slope round it, where an endpoint would have been snapped.
    const bool may_snap = enclosure.meets_slope && !has_radius_;
    const auto serves = [&](const OtherLattice& lattice) { return lead_out(lattice, may_snap, leads_out); };
    if ((enclosure.meets_slope ? std::ranges::any_of(kForSlopes, serves) : serves(kFiner)) ||
        (is_small && enclosure.may_have_a_gap && serves(kFinest))) {
      return true;
    }
  }
  moves_ = kMostMoves;
  return false;
}

bool EndpointResolver::is_beside_component(PlanePoint point) {
  const GridIndex cell = context_.grid.cell(point);
  return std::ranges::any_of(std::array{0, 1, 2, 3}, [&](int corner) {
    return reachability_->has_reached({cell.x + corner % 2, cell.y + corner / 2});
  });
}

bool EndpointResolver::lead_out(const OtherLattice& lattice, bool may_snap,
                                const std::function<bool(const Endpoint&)>& leads_out) {
  QuerySettings settings = context_;
  settings.resolution.node_spacing_m /= lattice.finer_by;
  settings.resolution.directions = lattice.directions;
  if (lattice.turned_deg != 0) {
    settings.frame =
        Frame(to_geodetic(context_.frame.origin()), context_.frame.bearing_deg() + lattice.turned_deg);
    settings.area = {};
  }
  QueryContext other(std::move(settings));
  const auto in_own_plane = [&](PlanePoint point) {
    return context_.frame.to_plane(other.frame.to_surface(point));
  };
  const auto in_other_plane = [&](PlanePoint point) {
    return other.frame.to_plane(context_.frame.to_surface(point));
  };
  ReachabilitySearch search(other, role_, budget_);
  PricedRoute further;
  const auto leads_out_from = [&](const Endpoint& inside) {
    search.add_seeds(inside.access_edges);
    for (auto node = search.next_settled(); node && context_.area.contains(in_own_plane(node->road_node.at));
         node = search.next_settled()) {
      const PlanePoint at = in_own_plane(node->road_node.at);
      if (is_beside_component(at)) {
        continue;
      }
      if (Endpoint outside = endpoint_at(context_, at, std::nullopt, role_);
          outside.point.on_ground && leads_out(outside)) {
        further = {search.route_to(*node, inside), node->cost};
        endpoint_ = std::move(outside);
        return true;
      }
    }
    return false;
  };
  if (!leads_out_from(
          endpoint_at(other, in_other_plane(endpoint_.point.at), endpoint_.point.height_m, role_))) {
    if (!may_snap || !search.exhausts_within(0) ||
        !nearest_endpoint(other, in_other_plane(asked_), role_, options_.snap_radius_m, budget_.control(),
                          leads_out_from, options_.snap_radius_m / kSquaresToSnapAndLeadOut)) {
      return false;
    }
    way_out_ = {};
  }
  for (Waypoint& point : further.route) {
    point.at = in_own_plane(point.at);
  }
  way_out_ = role_ == EndpointRole::kStart ? joined(way_out_, further) : joined(further, way_out_);
  return true;
}

void EndpointResolver::extend(LegResult& result) {
  result.best = role_ == EndpointRole::kStart ? joined(way_out_, result.best) : joined(result.best, way_out_);
  if (escape_ && !result.best.route.empty()) {
    result.escape = escape_->lead_to(result.best.route);
  }
}

}  // namespace overland
