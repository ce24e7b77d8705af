#include "planner/schedule/wait_or_go_round.h"

#include <algorithm>
#include <numeric>

namespace overland {
namespace {

constexpr double kWorthAPlanS = 1;
constexpr double kOnTimeS = 0.01;

// Branch and bound. To avoid one more closure never makes the route itself quicker, so a route's time
// without its waits bounds all that avoid what it does.
class Chooser {
 public:
  struct Best {
    Avoided avoided;
    double arrive_s = kForever;
    double score_s = kForever;
  };

  Chooser(const TryPassage& try_passage, std::span<const Closure> closures, std::size_t enough_plans)
      : try_passage_(try_passage), closures_(closures), enough_plans_(enough_plans) {}

  Best from(double depart_s) {
    Best best;
    std::set<Avoided> tried;
    std::vector<std::pair<Avoided, double>> stack{{{}, -kForever}};
    while (!stack.empty()) {
      const auto [avoided, bound_s] = std::move(stack.back());
      stack.pop_back();
      const std::size_t most_plans = best.score_s < kForever ? enough_plans_ : kMostPlansForWindows;
      const bool may_plan = planned_.size() < most_plans || planned_.contains(avoided);
      if (bound_s + kWorthAPlanS >= best.score_s || !may_plan || !tried.insert(avoided).second) {
        continue;
      }
      planned_.insert(avoided);
      const Passage passage = try_passage_(avoided, depart_s);
      if (passage.arrive_s + passage.dislike_s < best.score_s) {
        best = {avoided, passage.arrive_s, passage.arrive_s + passage.dislike_s};
      }
      for (Avoided& next : branches(avoided, passage, depart_s)) {
        stack.emplace_back(std::move(next), passage.unhindered_s + passage.dislike_s);
      }
    }
    return best;
  }

 private:
  // The last are tried first. They go round most, and so soon give a bound that prunes the rest.
  std::vector<Avoided> branches(const Avoided& avoided, const Passage& passage, double depart_s) const {
    std::vector<Avoided> all;
    if (passage.could_avoid.empty()) {
      return all;
    }
    for (const std::size_t cause : passage.could_avoid) {
      all.emplace_back(avoided).insert(cause);
    }
    all.emplace_back(avoided).insert(passage.could_avoid.begin(), passage.could_avoid.end());
    if (avoided.empty()) {
      all.push_back(all.back());
      for (std::size_t i = 0; i < closures_.size(); ++i) {
        if (closures_[i].during.overlaps(depart_s, passage.unhindered_s)) {
          all.back().insert(i);
        }
      }
    }
    return all;
  }

  const TryPassage& try_passage_;
  std::span<const Closure> closures_;
  std::size_t enough_plans_;
  std::set<Avoided> planned_;
};

double moved_m(const PlanResult& plan) {
  return std::accumulate(plan.via_offsets_m.begin(), plan.via_offsets_m.end(),
                         plan.start_offset_m + plan.goal_offset_m);
}

}  // namespace

double dislike_s(const PlanResult& plan, const PlanResult& direct, bool costs_seconds) {
  constexpr double kFallingShortS = 1e13;  // Longer than any wait.
  constexpr double kSamePlaceM = 1;
  // Penalties are heeded only where they outweigh the time itself.
  const double penalty_s = costs_seconds ? std::max(0.0, plan.path.cost / 2 - plan.path.duration_s) : 0;
  const bool falls_short = plan.outcome != direct.outcome || moved_m(plan) > moved_m(direct) + kSamePlaceM;
  return penalty_s + (falls_short ? kFallingShortS : 0);
}

std::optional<ChosenPassage> wait_or_go_round(const TryPassage& try_passage,
                                              std::span<const Closure> closures, const Schedule& schedule,
                                              std::size_t enough_plans) {
  constexpr double kPrecisionS = 0.25;
  Chooser chooser(try_passage, closures, enough_plans);
  Chooser::Best best = chooser.from(schedule.depart_at_s);
  if (std::isinf(best.arrive_s)) {
    return std::nullopt;
  }
  ChosenPassage chosen{best.avoided, schedule.depart_at_s};
  if (!schedule.arrive_at_s) {
    return chosen;
  }
  // To leave later is never to arrive sooner, so the departure can be found by halving. The first guess, that
  // nothing will be in the way, is most often right.
  const double due_s = *schedule.arrive_at_s;
  double too_late_s = due_s - (try_passage({}, schedule.depart_at_s).unhindered_s - schedule.depart_at_s);
  double depart_s = too_late_s;
  while (depart_s > chosen.depart_s) {
    best = chooser.from(depart_s);
    if (late_s(schedule, best.arrive_s) == 0) {
      chosen = {best.avoided, depart_s};
    } else {
      too_late_s = depart_s;
    }
    depart_s =
        too_late_s - chosen.depart_s > kPrecisionS ? (chosen.depart_s + too_late_s) / 2 : chosen.depart_s;
  }
  return chosen;
}

double late_s(const Schedule& schedule, double arrive_s) {
  const double after_s = arrive_s - schedule.arrive_at_s.value_or(arrive_s);
  return after_s > kOnTimeS ? after_s : 0;
}

}  // namespace overland
