#include "planner/search/hops.h"

#include "planner/ground/along.h"
#include "planner/search/least_cost.h"

namespace overland {

HopPricer::HopPricer(Ground& ground, const LatticeRules& rules) : ground_(ground), rules_(rules) {
  if (!ground.lines.empty() && !ground.permissions.by_time()) {
    least_per_m_ = 0.9999 * least_cost_per_m_off_road(ground) / rules.scale.to_metric(1);
  }
}

Leg HopPricer::leg_of(const Hop& hop) const {
  const bool is_forward = rules_.sense == Sense::kForward;
  const Hop::End& from = is_forward ? hop.from : hop.to;
  const Hop::End& to = is_forward ? hop.to : hop.from;
  if (hop.line == nullptr) {
    return {from.at, to.at};
  }
  return leg_along(*hop.line, hop.forward == is_forward, {.at = from.at, .height_m = from.height_m},
                   {.at = to.at, .height_m = to.height_m});
}

bool HopPricer::is_passable(const Hop& hop, const Leg& leg) {
  if (!hop.allowed) {
    return false;
  }
  if (hop.line != nullptr) {
    return !is_barred(ground_, *hop.line, hop.forward == (rules_.sense == Sense::kForward), leg);
  }
  // Two posts inside an obstacle have no outline between them to stop the hop.
  return ground_.scenery.obstacle({leg.from, leg.to}) == nullptr &&
         (!hop.between_posts || ground_.scenery.area_at(leg.from) == nullptr);
}

std::span<const Cost> HopPricer::price(std::span<const Hop> hops) {
  if (hops.empty()) {
    return {};
  }
  costs_.clear();
  legs_.clear();
  for (const Hop& hop : hops) {
    const Leg leg = leg_of(hop);
    if (costs_.emplace_back(is_passable(hop, leg) ? 0 : kNever) != kNever) {
      legs_.push_back(leg);
    }
  }
  prices_.resize(legs_.size());
  ground_.legs.price(legs_, ground_.slope_limits, prices_);
  for (std::size_t i = 0, leg = 0; i < hops.size(); ++i) {
    if (costs_[i] != kNever) {
      const Cost cost = rules_.scale.of_step(static_cast<float>(prices_[leg++].cost));
      costs_[i] = cost == kNever ? kNever : hops[i].reduced(cost);
    }
  }
  return costs_;
}

}  // namespace overland
