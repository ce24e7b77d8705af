#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "planner/endpoints/leg_search.h"
#include "planner/search/reachability.h"

namespace overland {

// How often it is worth freeing the ends of one route.
constexpr int kMostReconnections = 4;

// An end of a search, with the means to get it out of a pocket that the lattice walls it into.
class EndpointResolver {
 public:
  // The references must outlive this.
  EndpointResolver(QueryContext& context, EndpointRole role, const SearchOptions& options,
                   SearchBudget& budget)
      : context_(context), role_(role), options_(options), budget_(budget) {}

  // Sets `end` to a goal, or to all within a radius of it. Returns why, if that is blocked.
  std::optional<LegResult> locate_goal(const Place& goal, double radius_m, const std::string& name);

  // From `end`, as it was when this was first called.
  ReachabilitySearch& reachability();

  // If the end is enclosed with no more than `largest_component` nodes: one that was moved is moved again, or
  // else, if the options leave the node spacing open, it is led out across finer ground. The new end leads
  // far, or to one of `other_end`. Returns whether there is one.
  bool try_to_reconnect(std::uint64_t largest_component, std::span<const AccessEdge> other_end);

  Endpoint end;
  std::optional<PlanePoint> asked;  // Set while the end may be moved again.
  PricedRoute way_out;              // Between `end` and the true end, across finer ground.

 private:
  bool lead_out(const std::function<bool(const Endpoint&)>& leads_out);

  QueryContext& context_;
  EndpointRole role_;
  const SearchOptions& options_;
  SearchBudget& budget_;
  std::unique_ptr<ReachabilitySearch> reachability_;
};

PricedRoute joined(PricedRoute first, const PricedRoute& second);

// Cuts a route off where it first enters a circle, unless that is inside a bridge or tunnel.
void stop_within(Route& route, PlanePoint centre, double radius_m);

}  // namespace overland
