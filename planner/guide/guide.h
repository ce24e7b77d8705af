#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "planner/endpoints/leg_search.h"
#include "planner/guide/prepared.h"

namespace overland {

// Gives the plan's mover's prepared guide, or null if none is ready. The result outlives the plan. It is
// called only by a plan that could use one, and may be empty.
using PreparedSource = std::function<const PreparedGuide*()>;

enum class GuideUse : std::uint8_t {
  kShowsTheWay,     // The corridor round it is to be searched.
  kIsToBeSmoothed,  // It is good enough for a fast plan.
  kIsTheRoute,  // It keeps to roads, for a mover that pays to leave them, so no finer grid would change it.
};

// A leg's cheapest route on the guide graph.
struct WorldGuide {
  std::shared_ptr<QueryContext> context;  // The route lies in its plane.
  PricedRoute best;
  GuideUse use = GuideUse::kShowsTheWay;
};

GuideUse use_of(const Route& route, const LegQuery& query, const QueryContext& context);

// The prepared guide, if one is ready and serves the query. The context, which has guide_settings(), then
// shares its costmap.
const PreparedGuide* use_prepared(QueryContext& context, const LegQuery& query,
                                  const PreparedSource& prepared);

// The settings are guide_settings(). A guide graph misses narrow places, so an empty result proves nothing.
std::optional<WorldGuide> find_guide(QuerySettings settings, const LegQuery& query,
                                     const PreparedSource& prepared, SearchBudget& budget);

}  // namespace overland
