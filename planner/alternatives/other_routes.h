#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "planner/alternatives/footprint.h"
#include "planner/alternatives/plateaus.h"
#include "planner/guide/guide.h"

namespace overland {

// An alternative costs no more than this many times the best route, and overlaps no other by more than this.
// The overlap is under the three quarters that are promised, because a footprint is not exact.
constexpr double kMostCostOfAlternative = 1.4;
constexpr double kMostOverlap = 0.72;

// Offers guides for one leg, one after another, that differ from its best route and from each other. The most
// worth having comes first. Any call may throw Interrupted or Failure.
class OtherRoutes {
 public:
  // `best` and `best_cost` are those of the leg as it was delivered. The registry, the budget's control and
  // what `prepared` gives must outlive this.
  OtherRoutes(const MetricRegistry& metrics, const LegQuery& query, const Permissions& permissions,
              const PreparedSource& prepared, Footprint best, double best_cost, SearchBudget& budget);

  // Empty when there are no more.
  std::optional<WorldGuide> next(SearchBudget& budget);
  // The last that was offered proved to be of no use, so later ones need not differ from it.
  void withdraw_last() { offered_.pop_back(); }

 private:
  bool search(std::shared_ptr<QueryContext> context, const PreparedGuide* prepared, double best_cost,
              SearchBudget& budget);
  bool widen(SearchBudget& budget);
  std::optional<WorldGuide> examine(const Plateau& plateau, const Control& control);
  bool is_worth_offering(const Footprint& footprint, const Plateau& plateau) const;

  LegQuery query_;
  std::shared_ptr<QueryContext> context_;
  bool is_exact_on_roads_ = true;
  Endpoint start_;
  Endpoint goal_;
  std::unique_ptr<SearchTree> tree_;  // Null if no route was found.
  Cost best_ = 0;

  std::size_t widenings_ = 0;
  Cost most_extra_ = 0;
  std::optional<Plateaus> plateaus_;
  std::deque<Plateau> waiting_;
  std::vector<Footprint> examined_;
  std::vector<Footprint> offered_;  // The best route's is first.
};

}  // namespace overland
