#include "planner/schedule/timed_route.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "planner/costmap/query_context.h"
#include "planner/schedule/course_cutter.h"
#include "planner/schedule/give_way.h"
#include "planner/schedule/wait_or_go_round.h"
#include "planner/schedule/waiting_places.h"
#include "planner/trajectory/exposure.h"
#include "planner/trajectory/timetable.h"

namespace overland {
namespace {

constexpr double kShortOfClosureM = 3;  // From the entity's nose.

std::vector<CourseSegment> segments_of(const Course& course) {
  std::vector<CourseSegment> segments;
  for (std::size_t i = 0; i < std::max<std::size_t>(course.last(), 1); ++i) {
    const std::size_t next = std::min(i + 1, course.last());
    segments.push_back({.from = course.stations[i].surface,
                        .to = course.stations[next].surface,
                        .from_m = course.distance_m[i],
                        .to_m = course.distance_m[next],
                        .road = course.stations[i].road,
                        .way = course.stations[i].way});
  }
  return segments;
}

// One entity on a planned route.
class LoneTraveller final : public Traveller {
 public:
  LoneTraveller(const PlannedRoute& route, const PlanRequest& request, const World& world)
      : request_(request),
        world_(world),
        ends_(end_states(request, route.result.outcome)),
        planned_(course_of(route.legs, request.mover.mobility)),
        cutter_(planned_, world),
        places_(planned_, world, request.mover.mobility.length_m) {}

  const Course& planned() const { return planned_; }
  void depart_at(double depart_s) { depart_s_ = depart_s; }
  double arrive_s() const { return leave_s(course_.distance_m.back()); }
  double overspeed() const { return timetable_->overspeed(); }

  void travel(std::span<const Hold> holds) override {
    std::vector<double> cuts_m;
    std::ranges::transform(holds, std::back_inserter(cuts_m), &Hold::at_m);
    cuts_m.push_back(planned_.distance_m.back());
    course_ = cutter_.cut(cuts_m);
    std::vector<Stand> stands;
    for (const Hold& hold : holds) {
      stands.push_back({.station = station_at(hold.at_m), .until_s = hold.until_s - depart_s_});
    }
    const std::vector<double>& waits_s = request_.schedule.via_waits_s;
    for (std::size_t via = 0; via < std::min(waits_s.size(), course_.leg_ends.size() - 1); ++via) {
      stands.push_back({.station = course_.leg_ends[via], .for_s = waits_s[via]});
    }
    timetable_.emplace(course_, request_.mover.mobility, ends_, stands);
  }

  Presence presence(const Block& block) const override {
    return {reach_s(block.from_m), leave_s(block.to_m), block.from_m <= 0};
  }

  Hold hold_short_of(double at_m, double delay_s) const override {
    const double place_m =
        places_.before(at_m - request_.mover.mobility.length_m / 2 - kShortOfClosureM, kForever);
    return {place_m, leave_s(place_m) + delay_s};
  }

  Path path(bool costs_seconds) const {
    Path path = path_along(course_, *timetable_, world_, request_.mover.mobility, request_.path, ends_);
    path.depart_at_s = depart_s_;
    for (std::size_t i = 0, leg = 0; costs_seconds && i <= course_.last(); ++i) {
      while (leg + 1 < path.legs.size() && i >= course_.leg_ends[leg]) {
        ++leg;
      }
      path.legs[leg].cost += timetable_->stands_s(i);
      path.cost += timetable_->stands_s(i);
    }
    return path;
  }

 private:
  // The last at or before a distance.
  std::size_t station_at(double at_m) const {
    return at_m >= course_.distance_m.back() ? course_.last() : course_.segment_at(at_m);
  }
  double reach_s(double at_m) const {
    const std::size_t i = station_at(at_m);
    return depart_s_ + timetable_->at(i, i == course_.last() ? 0 : at_m - course_.distance_m[i]).time_s;
  }
  double leave_s(double at_m) const {
    const std::size_t i = station_at(at_m);
    return reach_s(at_m) + (at_m == course_.distance_m[i] ? timetable_->stands_s(i) : 0);
  }

  const PlanRequest& request_;
  const World& world_;
  const EndStates ends_;
  const Course planned_;
  CourseCutter cutter_;
  WaitingPlaces places_;
  double depart_s_ = 0;
  Course course_;  // As planned, with a station at each hold.
  std::optional<Timetable> timetable_;
};

class TimedPlanner {
 public:
  // Gives the route that avoids some closures, which are part of the request.
  using RouteSource = std::function<PlannedRoute(const PlanRequest&, const Avoided&)>;

  TimedPlanner(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
               const Control& control, RouteSource routes)
      : world_(world),
        metrics_(metrics),
        request_(request),
        control_(control),
        routes_(std::move(routes)),
        closures_(world, request.mover) {}

  PlanResult plan() {
    const auto chosen = wait_or_go_round(std::bind_front(&TimedPlanner::try_passage, this), closures_.all(),
                                         request_.schedule);
    if (!chosen) {
      return refusal_ ? *refusal_ : candidate({}).route.result;
    }
    const double arrive_s = try_passage(chosen->avoided, chosen->depart_s).arrive_s;
    Candidate& best = candidate(chosen->avoided);
    PlanResult result = std::move(best.route.result);
    result.path = best.traveller->path(costs_seconds_);
    mark_exposure(best.route.legs, request_.path.height_offset_m, best.route.permissions->sight(), control_,
                  result.path);
    result.late_s = late_s(request_.schedule, arrive_s);
    result.statistics.retries += candidates_.size() - 1;
    return result;
  }

 private:
  struct Candidate {
    PlannedRoute route;
    std::optional<LoneTraveller> traveller;  // Empty if there is no route.
    std::vector<BlockChain> chains;
  };

  Candidate& candidate(const Avoided& avoided) {
    const auto [entry, is_new] = candidates_.try_emplace(avoided);
    Candidate& made = entry->second;
    if (!is_new) {
      return made;
    }
    PlanRequest plain = request_;
    plain.mover = closures_.mover_avoiding(avoided);
    made.route = routes_(plain, avoided);
    throw_if_stopped(control_);
    if (!made.route.legs.empty()) {
      costs_seconds_ = avoided.empty() ? costs_seconds(made.route, metrics_) : costs_seconds_;
      made.traveller.emplace(made.route, request_, world_);
      made.chains = chains_of(closures_.blocks_on(segments_of(made.traveller->planned()), avoided, control_));
    }
    return made;
  }

  Passage try_passage(const Avoided& avoided, double depart_s) {
    Candidate& tried = candidate(avoided);
    if (!tried.traveller) {
      return {};
    }
    LoneTraveller& traveller = *tried.traveller;
    traveller.depart_at(depart_s);
    traveller.travel({});
    Passage passage{.unhindered_s = traveller.arrive_s(),
                    .dislike_s = dislike_s(tried.route.result, candidate({}).route.result, costs_seconds_)};
    if (std::isinf(traveller.overspeed())) {
      refusal_ = {.outcome = Outcome::kCannotStop,
                  .detail = "The entity cannot stop in time to wait at its first via point.",
                  .where = request_.start};
      return {};
    }
    Waits waits = give_way(traveller, tried.chains, control_);
    if (waits.stuck_at) {
      refuse(Outcome::kUnreachable, "No way was found round {}, and no wait gets past it.",
             waits.stuck_at->cause, traveller.planned().surface_at(waits.stuck_at->from_m));
    } else if (std::isinf(traveller.overspeed())) {
      refuse(Outcome::kCannotStop, "The entity can neither stop short of {}, nor turn away.",
             waits.holds.front().cause, traveller.planned().surface_at(waits.holds.front().at_m));
    } else {
      passage.arrive_s = traveller.arrive_s();
    }
    passage.could_avoid = std::move(waits.causes);
    return passage;
  }

  void refuse(Outcome outcome, fmt::format_string<std::string> sentence, std::size_t cause,
              Geocentric where) {
    if (!refusal_) {
      refusal_ = {.outcome = outcome,
                  .detail = fmt::format(sentence, closures_.describe(cause)),
                  .where = Place::on_ground(where)};
    }
  }

  const World& world_;
  const MetricRegistry& metrics_;
  const PlanRequest& request_;
  const Control& control_;
  const RouteSource routes_;
  const Closures closures_;
  std::map<Avoided, Candidate> candidates_;
  bool costs_seconds_ = false;
  std::optional<PlanResult> refusal_;  // Why the first route that failed did so.
};

}  // namespace

bool needs_timetable(const PlanRequest& request) {
  return (request.mover.overlay && !request.mover.overlay->closures.empty()) ||
         request.schedule.arrive_at_s || !request.schedule.via_waits_s.empty();
}

PlanResult plan_on_timetable(const World& world, const MetricRegistry& metrics, const PlanRequest& request,
                             const Control& control, const GuideSource& guides) try {
  const auto routes = [&](const PlanRequest& plain, const Avoided&) {
    return plan_stations(world, metrics, plain, control, guides);
  };
  return TimedPlanner(world, metrics, request, control, routes).plan();
} catch (const Interrupted&) {
  return {.outcome = Outcome::kInterrupted, .detail = "The plan was interrupted."};
}

PlanResult put_on_timetable(PlannedRoute route, const MetricRegistry& metrics, const PlanRequest& request,
                            const Control& control) {
  const auto routes = [&](const PlanRequest&, const Avoided& avoided) {
    return avoided.empty() ? std::move(route) : PlannedRoute{{.outcome = Outcome::kUnreachable}};
  };
  return TimedPlanner(route.permissions->world(), metrics, request, control, routes).plan();
}

bool costs_seconds(const PlannedRoute& route, const MetricRegistry& metrics) {
  QueryContext context(
      {&metrics, *route.permissions, Frame(route.result.path.points.front().geodetic, 0), {}});
  return context.segments.cost_of_delay(1) > 0;
}

}  // namespace overland
