#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "planner/endpoints/escape.h"
#include "planner/endpoints/leg_result.h"
#include "planner/model/request.h"
#include "planner/search/reachability.h"

namespace overland {

// An endpoint that is enclosed with up to this many nodes may only seem so, for want of a node in some gap.
constexpr std::uint64_t kLargestSmallComponent = 40'000;

// Joins a place to the lattice, for every kind of search: it snaps a place that is blocked, leads a start out
// of closed zones, and reconnects an endpoint that proves to be enclosed.
class EndpointResolver {
 public:
  struct OtherLattice {
    double finer_by = 1;
    double turned_deg = 0;
    int directions = kFan;
  };

  // The references must outlive this. `name` is for messages: "the start", "via point 2".
  EndpointResolver(QueryContext& context, EndpointRole role, const SearchOptions& options, std::string name,
                   SearchBudget& budget)
      : context_(context), role_(role), options_(options), name_(std::move(name)), budget_(budget) {}

  // Finds the place's endpoint, or returns why it has none. A goal with a radius ends anywhere within it.
  // A heading chooses between roads that cross there.
  std::optional<LegResult> resolve(const Place& place, double radius_m = 0,
                                   std::optional<double> heading_deg = {});

  // Once resolved: heeds the heading that a vehicle on a road has there, or is to have.
  void face(std::optional<double> heading_deg, bool is_at_rest = false);

  const Endpoint& endpoint() const { return endpoint_; }
  const std::string& name() const { return name_; }
  bool is_escaping() const { return escape_ != nullptr; }
  bool has_tried_other_lattices() const { return moves_ > 0 && !options_.node_spacing_m; }

  // A search outwards from every endpoint that the place has had so far.
  ReachabilitySearch& reachability();

  // Looks for another endpoint, if this one is enclosed with no more than `largest_component` nodes. A start
  // in a closed zone gains further exits. A snapped endpoint is snapped elsewhere. Failing that, and unless
  // the options fix the node spacing, it is led out across another lattice. The new endpoint leads far, or to
  // one of `other_end`.
  bool reconnect(std::uint64_t largest_component, std::span<const AccessEdge> other_end);

  // The way between the endpoint and the place, in the direction of travel. Empty unless it was led out.
  const PricedRoute& way_out() const { return way_out_; }

  // Extends a route that begins or ends at the endpoint as far as the place.
  void extend(LegResult& result);

 private:
  tl::expected<Endpoint, LegResult> snap(QueryContext& context, const Place& place,
                                         std::optional<double> heading_deg) const;
  bool add_exits();
  bool move_out_of_component(std::span<const AccessEdge> other_end);
  bool is_beside_component(PlanePoint point);
  bool lead_out(const OtherLattice& lattice, bool may_snap,
                const std::function<bool(const Endpoint&)>& leads_out);

  QueryContext& context_;
  EndpointRole role_;
  SearchOptions options_;
  std::string name_;
  SearchBudget& budget_;
  Endpoint endpoint_;
  PlanePoint asked_;
  bool has_radius_ = false;
  PricedRoute way_out_;
  int moves_ = 0;
  std::unique_ptr<ZoneEscape> escape_;
  std::unique_ptr<ReachabilitySearch> reachability_;
};

LegResult budget_spent(const SearchOptions& options, PlanePoint where);
std::string off_terrain(const World& world, const Place& place, const std::string& name);

}  // namespace overland
