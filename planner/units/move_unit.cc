#include "planner/units/move_unit.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "planner/schedule/timed_route.h"
#include "planner/schedule/wait_or_go_round.h"
#include "planner/units/collisions.h"
#include "planner/units/march_table.h"
#include "planner/units/member_path.h"
#include "planner/units/weakest.h"

namespace overland {
namespace {

constexpr double kSameGoalM = 100;
constexpr double kLongHeadOnM = 100;  // Further than this, another line is looked for.
constexpr int kMostTimesShortened = 50;
constexpr std::size_t kEnoughPlans =
    6;  // Each is laid out and driven by every member, so fewer than for one.

// A route for the unit that avoids some closures and traffic.
struct Candidate {
  PlanResult result;
  std::shared_ptr<const Layout> layout;  // Null if there is no route, or the unit cannot be laid out on it.
  std::vector<BlockChain> chains;
  Avoided met_head_on;
};

class UnitPlanner {
 public:
  UnitPlanner(std::shared_ptr<const Unit> unit, std::span<const SharedTraffic> traffic,
              std::span<const Defile> defiles, const Theatre& theatre)
      : unit_(std::move(unit)),
        traffic_(traffic),
        defiles_(defiles),
        theatre_(theatre),
        closures_(theatre.world, weakest_of(*unit_)) {}

  UnitMove plan() {
    const Schedule& schedule = unit_->route.schedule;
    const auto chosen = wait_or_go_round(std::bind_front(&UnitPlanner::try_passage, this), closures_.all(),
                                         schedule, kEnoughPlans);
    if (!chosen) {
      return UnitMove(refusal_.value_or(UnitPlan{.outcome = Outcome::kUnreachable}));
    }
    try_passage(chosen->avoided, chosen->depart_s);
    const PlanResult& result = candidate(chosen->avoided).result;
    const bool has_own_tracks = march_->layout().tracks.back() != march_->layout().tracks.front();
    if (const auto collision = has_own_tracks ? first_collision(*march_, theatre_.control) : std::nullopt) {
      collided_in_formation_ = !march_->layout().openings.empty();
      return UnitMove({.outcome = Outcome::kUnreachable,
                       .detail = fmt::format("No way was found to keep members[{}] and members[{}] apart.",
                                             collision->other, collision->member),
                       .where = Place::on_ground(collision->where)});
    }
    UnitPlan plan{.outcome = result.outcome,
                  .detail = result.detail,
                  .where = result.where,
                  .late_s = late_s(schedule, march_->arrive_s()),
                  .start_offset_m = result.start_offset_m,
                  .goal_offset_m = result.goal_offset_m,
                  .via_offsets_m = result.via_offsets_m};
    if (stops_behind_ != nullptr) {
      plan.detail = fmt::format("It stops {:.0f} m short of its goal, behind {}.", march_->short_of_goal_m(),
                                stops_behind_->name());
    }
    return {std::move(plan), std::move(march_), waits_.holds, theatre_.control};
  }

  bool collided_in_formation() const { return collided_in_formation_; }

 private:
  // Null for a closure.
  const Traffic* traffic_of(std::size_t cause) const {
    return cause < closures_.all().size() ? nullptr : traffic_[cause - closures_.all().size()].get();
  }

  Mover mover_avoiding(const Avoided& avoided) const {
    Mover mover = closures_.mover_avoiding(avoided);
    for (const std::size_t cause : avoided) {
      if (const Traffic* traffic = traffic_of(cause)) {
        Overlay overlay = mover.overlay ? *mover.overlay : Overlay();
        std::ranges::move(traffic->zones_for(mover.mobility), std::back_inserter(overlay.zones));
        mover.overlay = std::make_shared<Overlay>(std::move(overlay));
      }
    }
    return mover;
  }

  void find_blocks(const Avoided& avoided, Candidate& made) const {
    std::vector<Block> blocks = closures_.blocks_on(made.layout->segments, avoided, theatre_.control);
    for (std::size_t i = 0; i < traffic_.size(); ++i) {
      const std::size_t cause = closures_.all().size() + i;
      const Traffic::Conflicts conflicts = traffic_[i]->conflicts_with(*made.layout, cause, theatre_.control);
      std::ranges::copy_if(conflicts.blocks, std::back_inserter(blocks), [&](const Block& block) {
        return block.during.until_s > unit_->route.schedule.depart_at_s;
      });
      throw_if_over_memory(theatre_.control, candidates_.size() * blocks.size() * sizeof(Block));
      if (conflicts.head_on_m > kLongHeadOnM) {
        made.met_head_on.insert(cause);
      }
    }
    made.chains = chains_of(std::move(blocks));
  }

  const Candidate& candidate(const Avoided& avoided) {
    const auto [entry, is_new] = candidates_.try_emplace(avoided);
    Candidate& made = entry->second;
    if (!is_new) {
      return made;
    }
    const Mover mover = mover_avoiding(avoided);
    const PlannedRoute route = plan_unit_route(*unit_, mover, theatre_);
    made.result = route.result;
    made.result.path.points = {};
    if (route.legs.empty()) {
      refuse({.outcome = route.result.outcome, .detail = route.result.detail, .where = route.result.where});
      return made;
    }
    costs_seconds_ = avoided.empty() ? costs_seconds(route, theatre_.metrics) : costs_seconds_;
    if (auto layout = lay_out(*unit_, mover, route, defiles_, theatre_)) {
      made.layout = std::make_shared<Layout>(*std::move(layout));
      find_blocks(avoided, made);
    } else {
      refuse(std::move(layout.error()));
    }
    return made;
  }

  // Whether what it is stuck at is a unit that has arrived where this one is going.
  bool is_at_the_goal(const Block& block, const Candidate& tried) const {
    const Traffic* traffic = traffic_of(block.cause);
    const Layout& layout = *tried.layout;
    const Course& course = layout.tracks.front()->course();
    const double last_via_m = course.leg_ends.size() > 1 ? course.distance_m[course.leg_ends.end()[-2]] : 0;
    return traffic != nullptr && traffic->kind() == Traffic::Kind::kArrived &&
           layout.tracks.front()->own_m(block.from_m) > last_via_m + 2 * layout.pace.gap_m &&
           (distance(traffic->goal(), to_surface(unit_->route.goal.geodetic())) < kSameGoalM ||
            layout.route_length_m - block.from_m < kSameGoalM);
  }

  void time_march(const Candidate& tried, double depart_s) {
    march_ = std::make_unique<March>(unit_, tried.layout, end_states(unit_->route, tried.result.outcome),
                                     closures_.all().size(), theatre_.control);
    march_->depart_at(depart_s);
    stops_behind_ = nullptr;
    waits_ = give_way(*march_, tried.chains, theatre_.control);
    for (int i = 0; i < kMostTimesShortened && waits_.stuck_at && is_at_the_goal(*waits_.stuck_at, tried);
         ++i) {
      stops_behind_ = traffic_of(waits_.stuck_at->cause);
      march_->stop_short_of(waits_.stuck_at->from_m);
      waits_ = give_way(*march_, tried.chains, theatre_.control);
    }
  }

  Passage try_passage(const Avoided& avoided, double depart_s) {
    if (timed_ == std::pair(avoided, depart_s)) {
      return passage_;
    }
    const Candidate& tried = candidate(avoided);
    if (!tried.layout) {
      return {};
    }
    time_march(tried, depart_s);
    timed_ = {avoided, depart_s};
    passage_ = {.unhindered_s = march_->unhindered_s(),
                .dislike_s = dislike_s(tried.result, candidate({}).result, costs_seconds_)};
    // A unit gives way to one that crosses its road or goes ahead of it, and does not look for another road.
    std::ranges::copy_if(waits_.causes, std::back_inserter(passage_.could_avoid), [&](std::size_t cause) {
      const Traffic* traffic = traffic_of(cause);
      return traffic == nullptr || traffic->kind() != Traffic::Kind::kMoving ||
             tried.met_head_on.contains(cause);
    });
    if (waits_.stuck_at) {
      refuse_as_stuck(*waits_.stuck_at, *tried.layout);
    } else if (const auto member = march_->member_with_no_room()) {
      refuse({.outcome = Outcome::kUnreachable,
              .detail = fmt::format(
                  "The route has no room for members[{}] behind the others; give a longer one, one "
                  "that does not turn back on itself, or the members' own starts.",
                  *member)});
    } else {
      passage_.arrive_s = march_->arrive_s();
    }
    return passage_;
  }

  void refuse_as_stuck(const Block& block, const Layout& layout) {
    const Traffic* traffic = traffic_of(block.cause);
    const Track& track = *layout.tracks[std::max(block.member, 0)];
    const std::string what =
        traffic == nullptr
            ? closures_.describe(block.cause)
            : traffic->name() +
                  (traffic->kind() == Traffic::Kind::kArrived ? ", where it ends its move" : "");
    refuse({.outcome = Outcome::kUnreachable,
            .detail = fmt::format("No way was found round {}, and no wait gets past it.", what),
            .where = Place::on_ground(track.course().surface_at(track.own_m(block.from_m)))});
  }

  void refuse(UnitPlan why) { refusal_ = refusal_ ? std::move(refusal_) : std::move(why); }

  const std::shared_ptr<const Unit> unit_;
  const std::span<const SharedTraffic> traffic_;
  const std::span<const Defile> defiles_;
  const Theatre& theatre_;
  const Closures closures_;
  std::map<Avoided, Candidate> candidates_;
  bool costs_seconds_ = false;
  bool collided_in_formation_ = false;
  std::optional<UnitPlan> refusal_;  // Why the first route that failed did so.

  // Of the candidate that was last timed.
  std::optional<std::pair<Avoided, double>> timed_;
  std::unique_ptr<March> march_;
  Waits waits_;
  Passage passage_;
  const Traffic* stops_behind_ = nullptr;
};

}  // namespace

UnitMove::UnitMove(UnitPlan plan, std::unique_ptr<March> march, std::span<const Hold> holds,
                   const Control& control)
    : plan_(std::move(plan)),
      march_(std::move(march)),
      route_cutter_(std::make_unique<CourseCutter>(march_->layout().tracks.front()->course(),
                                                   march_->layout().as_planned.world())),
      traffic_{std::make_shared<Traffic>(Traffic::moving(*march_)),
               std::make_shared<Traffic>(Traffic::arrived(*march_))} {
  const Pace& pace = march_->layout().pace;
  plan_.route = member_path(0, control);
  plan_.march_table = march_table(*march_, holds);
  plan_.length_m = pace.column_length_m();
  plan_.pass_time_s = plan_.length_m / pace.rate_mps;
  plan_.speed_kmh = pace.rate_mps / kMpsPerKmh;
  for (const SharedTraffic& traffic : traffic_) {
    std::ranges::move(traffic->reservations(), std::back_inserter(plan_.reservations));
  }
}

Path UnitMove::member_path(std::size_t member, const Control& control) {
  const Layout& layout = march_->layout();
  CourseCutter own(layout.tracks[member]->course(), layout.as_planned.world());
  return overland::member_path(
      *march_, member, layout.tracks[member] == layout.tracks.front() ? *route_cutter_ : own, control);
}

UnitMove move_unit(Unit unit, std::span<const SharedTraffic> traffic, const Theatre& theatre) {
  constexpr std::size_t kMostDefiles = 4;
  const auto shared = std::make_shared<const Unit>(std::move(unit));
  const double depth_m =
      static_cast<double>(shared->members.size()) * gap_of(*shared, weakest_of(*shared).mobility);
  // Wings can sweep through one another where a route turns back beside itself. The unit then keeps to a
  // column there, and in the end all the way.
  for (std::vector<Defile> defiles;;) {
    UnitPlanner planner(shared, traffic, defiles, theatre);
    UnitMove move = planner.plan();
    if (!planner.collided_in_formation()) {
      return move;
    }
    defiles.push_back({to_surface(move.plan().where.value_or(Place()).geodetic()),
                       defiles.size() < kMostDefiles ? depth_m : kForever});
  }
}

}  // namespace overland
