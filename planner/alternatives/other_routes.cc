#include "planner/alternatives/other_routes.h"

#include <algorithm>
#include <array>

#include "planner/endpoints/resolver.h"
#include "planner/guide/settings.h"
#include "planner/router.h"
#include "planner/smoothing/manoeuvres.h"
#include "planner/smoothing/smooth.h"

namespace overland {
namespace {

// Routes are looked for up to each of these shares over the best cost in turn. The work grows with the share.
constexpr std::array kExtraShares{0.15, kMostCostOfAlternative - 1};
// A plateau must be this share of the best route's length.
constexpr double kLeastPlateau = 0.1;
// A plateau as long as the whole route makes up for this share of extra cost.
constexpr double kWorthOfPlateau = 0.3;
constexpr std::size_t kMostExamined = 40;
// A route may run this much further beside itself than the best route does.
constexpr double kMostDoubledM = 200;

// Where there is no guide graph, a long leg's grid is made coarser until it has no more nodes end to end.
constexpr double kMostNodesAlong = 250;

std::shared_ptr<QueryContext> coarse_enough(std::shared_ptr<QueryContext> context, double distance_m) {
  const double coarser_by = std::ceil(distance_m / context->grid.spacing_m() / kMostNodesAlong);
  if (coarser_by <= 1) {
    return context;
  }
  Resolution resolution = coarser_resolution(*context, coarser_by);
  resolution.directions = 2 * kFan;
  return context->at(resolution);
}

// Whether a route comes back to a place on the roads, as one does that turns round somewhere.
bool revisits(const Route& route) {
  std::vector<std::pair<double, double>> places;
  for (const Waypoint& point : route) {
    if (point.road != nullptr) {
      places.emplace_back(point.at.x, point.at.y);
    }
  }
  std::ranges::sort(places);
  return std::ranges::adjacent_find(places) != places.end();
}

// The part of a route that is off the best one.
Route part_off(const Footprint& best, Route route, const Frame& frame) {
  const auto is_off = [&](const Waypoint& point) { return !best.covers(frame.to_surface(point.at)); };
  route.erase(std::find_if(route.rbegin(), route.rend(), is_off).base(), route.end());
  route.erase(route.begin(), std::ranges::find_if(route, is_off));
  return route;
}

}  // namespace

OtherRoutes::OtherRoutes(const MetricRegistry& metrics, const LegQuery& query, const Permissions& permissions,
                         const PreparedSource& prepared, Footprint best, double best_cost,
                         SearchBudget& budget)
    : query_(query), offered_{std::move(best)} {
  const bool has_area = query.options.area_width_m || query.options.area_extra_length_m;
  if (auto settings = has_area ? std::nullopt : guide_settings(metrics, permissions);
      settings && is_long_enough_for_guide(query, *settings)) {
    const auto context = std::make_shared<QueryContext>(std::move(*settings));
    if (search(context, use_prepared(*context, query, prepared), best_cost, budget)) {
      return;
    }
  }
  const std::shared_ptr<QueryContext> oriented = oriented_context(metrics, query, permissions);
  const std::shared_ptr<QueryContext> context = coarse_enough(
      oriented, distance(to_surface(query.start.geodetic()), to_surface(query.goal.geodetic())));
  is_exact_on_roads_ = context == oriented;
  search(context, nullptr, best_cost, budget);
}

bool OtherRoutes::search(std::shared_ptr<QueryContext> context, const PreparedGuide* prepared,
                         double best_cost, SearchBudget& budget) {
  context_ = std::move(context);
  EndpointResolver start(*context_, EndpointRole::kStart, options_for_start(query_), query_.start_name,
                         budget);
  EndpointResolver goal(*context_, EndpointRole::kGoal, query_.options, query_.goal_name, budget);
  if (start.resolve(query_.start, 0, query_.start_heading_deg) ||
      goal.resolve(query_.goal, query_.goal_radius_m, query_.goal_heading_deg)) {
    return false;
  }
  start.face(query_.start_heading_deg, query_.starts_at_rest);
  goal.face(query_.goal_heading_deg, makes_three_point_turns(context_->permissions.mobility()));
  start_ = start.endpoint();
  goal_ = goal.endpoint();

  const double limit = kMostCostOfAlternative * best_cost;
  const auto scale = [&](int halvings) {
    return CostScale(context_->segments.typical_step().cost, halvings);
  };
  int halvings = 0;
  while (scale(halvings).to_metric(kCostLimit / 2) < limit && halvings < kMostCostHalvings) {
    ++halvings;
  }
  tree_ = prepared != nullptr && halvings == 0
              ? SearchTree::on_guide(*prepared, start_, goal_)
              : SearchTree::on_lattice(*context_, start_, goal_, scale(halvings), budget.control());
  const std::optional<Cost> best = tree_->find_best(scale(halvings).rounded_down(limit), budget);
  best_ = best.value_or(0);
  if (!best) {
    tree_.reset();
  }
  return best.has_value();
}

std::optional<WorldGuide> OtherRoutes::next(SearchBudget& budget) {
  while (examined_.size() < kMostExamined && (!waiting_.empty() || widen(budget))) {
    for (; !waiting_.empty() && examined_.size() < kMostExamined; waiting_.pop_front()) {
      throw_if_stopped(budget.control());
      if (std::optional<WorldGuide> guide = examine(waiting_.front(), budget.control())) {
        waiting_.pop_front();
        return guide;
      }
    }
  }
  return std::nullopt;
}

bool OtherRoutes::widen(SearchBudget& budget) {
  if (!tree_ || widenings_ == kExtraShares.size()) {
    return false;
  }
  const bool is_first = widenings_ == 0;
  const Cost done = std::exchange(most_extra_, static_cast<Cost>(kExtraShares[widenings_++] * best_));
  if (!tree_->grow_to(best_ + most_extra_, budget)) {
    return false;
  }
  const double best_m = offered_.front().length_m();
  plateaus_.emplace(*tree_, best_, most_extra_, budget);
  std::ranges::copy_if(plateaus_->longer_than(kLeastPlateau * best_m), std::back_inserter(waiting_),
                       [&](const Plateau& plateau) { return is_first || plateau.extra > done; });
  std::ranges::stable_sort(waiting_, {}, [&](const Plateau& plateau) {
    return plateau.extra * best_m - kWorthOfPlateau * plateau.length_m * best_;
  });
  return true;
}

std::optional<WorldGuide> OtherRoutes::examine(const Plateau& plateau, const Control& control) {
  const Frame& frame = context_->frame;
  // Open ground has many plateaus side by side, and one stands for them all.
  if (const std::optional<PlanePoint> middle = plateaus_->middle_off_road(plateau)) {
    const auto covers = [at = frame.to_surface(*middle)](const Footprint& other) { return other.covers(at); };
    if (covers(offered_.front()) || std::ranges::any_of(examined_, covers)) {
      return std::nullopt;
    }
  }
  WorldGuide guide{context_,
                   {plateaus_->route_along(plateau, start_, goal_),
                    tree_->options().scale.to_metric(best_ + plateau.extra)}};
  Route& route = guide.best.route;
  Footprint footprint = examined_.emplace_back(route, frame);
  if (!is_worth_offering(footprint, plateau) ||
      (revisits(route) && revisits(part_off(offered_.front(), route, frame)))) {
    return std::nullopt;
  }
  if (is_exact_on_roads_ && !fixes_grid(query_.options) &&
      use_of(route, query_, *context_) == GuideUse::kIsTheRoute) {
    guide.use = GuideUse::kIsTheRoute;
  } else {
    // Routes that differ on a grid may be one and the same once they are straightened.
    for (Waypoint& point : route) {
      point.height_m =
          point.on_ground ? static_cast<float>(context_->elevation.height_m(point.at)) : point.height_m;
    }
    if (!is_worth_offering({take_shortcuts(route, *context_, control, Smoothing::kQuick), frame}, plateau)) {
      return std::nullopt;
    }
  }
  offered_.push_back(std::move(footprint));
  return guide;
}

bool OtherRoutes::is_worth_offering(const Footprint& footprint, const Plateau& plateau) const {
  const Footprint& best = offered_.front();
  const double overlap = footprint.overlap(best);
  // The part that differs is to cost no more than twice the part that it avoids.
  return overlap <= kMostOverlap && plateau.extra <= (1 - overlap) * best_ &&
         std::all_of(offered_.begin() + 1, offered_.end(),
                     [&](const Footprint& other) { return footprint.overlap(other) <= kMostOverlap; }) &&
         (footprint.doubled_m() <= kMostDoubledM ||
          footprint.doubled_m() <= kMostDoubledM + best.doubled_m());
}

}  // namespace overland
