#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "planner/search/crossing.h"
#include "planner/search/flood.h"

namespace overland {

// How often it is worth freeing the ends of one route.
constexpr int kMostFreeings = 4;

// An end of a search, with the means to get it out of a pocket that the lattice walls it into.
class Terminus {
 public:
  // The references must outlive this.
  Terminus(Ground& ground, Role role, const SearchOptions& options, Effort& effort)
      : ground_(ground), role_(role), options_(options), effort_(effort) {}

  // Sets `end` to a goal, or to all within a radius of it. Returns why, if that is blocked.
  std::optional<Answer> locate_goal(const Place& goal, double radius_m, const std::string& name);

  // From `end`, as it was when this was first called.
  Flood& flood();

  // If the end is enclosed with no more than `largest_pocket` nodes: one that was moved is moved again, or
  // else, if the options leave the node spacing open, it is led out across finer ground. The new end leads
  // far, or to one of `other_end`. Returns whether there is one.
  bool try_to_free(std::uint64_t largest_pocket, std::span<const Link> other_end);

  End end;
  std::optional<PlanePoint> asked;  // Set while the end may be moved again.
  PricedRoute way_out;              // Between `end` and the true end, across finer ground.

 private:
  bool lead_out(const std::function<bool(const End&)>& leads_out);

  Ground& ground_;
  Role role_;
  const SearchOptions& options_;
  Effort& effort_;
  std::unique_ptr<Flood> flood_;
};

PricedRoute joined(PricedRoute first, const PricedRoute& second);

// Cuts a route off where it first enters a circle, unless that is inside a bridge or tunnel.
void stop_within(Route& route, PlanePoint centre, double radius_m);

}  // namespace overland
