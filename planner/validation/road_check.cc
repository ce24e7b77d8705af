// A path names no roads, keeps to a lane and cuts corners. So it is first matched to the network by the
// Viterbi algorithm, which finds the way through the network that fits it best.
#include "planner/validation/road_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "planner/costmap/describe.h"
#include "planner/costmap/lane_offset.h"
#include "planner/model/path.h"

namespace overland {
namespace {

// How much a change of plane can alter a distance.
constexpr double kRoadSlackM = 0.2;

// Roads are fetched for this far round, to serve the stretches that follow too.
constexpr double kFetchedM = 100;

// A misfit is metres aside times metres along. A match that breaks a rule must fit better by this much than
// any that keeps them all. That is more than a cut corner accounts for.
constexpr double kOffenceMisfit = 120;
constexpr double kWorstKeptMisfit = 3 * kOffenceMisfit;

// In metres aside: facing against a road, or being on another level than it.
constexpr double kWrongHeadingM = 6;
constexpr double kWrongLevelM = 1;

constexpr double kAlongCosine = 0.7;

// The first rule that a match breaks.
struct Offence {
  const Feature* closed = nullptr;
  bool forward = true;
  const TurnRestriction* ban = nullptr;
  PlanePoint at;

  explicit operator bool() const { return closed != nullptr || ban != nullptr; }
};

// The best way of having come to one direction of a road.
struct Match {
  RoadSegment road;
  bool forward = true;
  int approach = 0;  // See TurnRestrictions.
  double misfit = 0;
  Offence offence;
  bool was_followed = false;  // Whether the path has run along it, rather than only come near.

  const RoadNode& exit() const { return forward ? road.to : road.from; }
  PlanePoint heading() const { return unit(forward ? road.to.at - road.from.at : road.from.at - road.to.at); }
  void offend(const Offence& broken) {
    misfit += offence ? 0 : kOffenceMisfit;
    offence = offence ? offence : broken;
  }
};

class RoadMatcher {
 public:
  explicit RoadMatcher(QueryContext& context)
      : context_(context),
        reach_m_(furthest_from_road_m(context.permissions.mobility()) + kRoadSlackM),
        radius_m_(4 * reach_m_) {}

  double reach_m() const { return reach_m_; }

  // Takes in the next stretch of the path, by its middle. Returns false if no open road is near enough.
  bool follow(PlanePoint at, PlanePoint heading, double length_m, Way way) {
    gather_roads(at);
    const auto is_near = [&](const RoadSegment& road) {
      return squared_distance(road.segment(), at) <= reach_m_ * reach_m_;
    };
    std::erase_if(matches_, [&](const Match& match) {
      return squared_distance(match.road.segment(), at) > radius_m_ * radius_m_;
    });
    spread(at, heading);
    // An overlay's road joins another between its vertices, so beside one the match begins afresh.
    const auto is_added = [&](const RoadSegment* road) {
      return context_.roads.is_added(*road) && is_near(*road);
    };
    if (std::ranges::none_of(matches_, is_near, &Match::road) || std::ranges::any_of(around_, is_added)) {
      const Match from = best();
      for (const RoadSegment* road : around_) {
        if (is_near(*road)) {
          enter(from, *road, true, at);
          enter(from, *road, false, at);
        }
      }
    }
    for (Match& match : matches_) {
      match.misfit += length_m * misfit_m(match, at, heading, way);
      match.was_followed |= is_near(match.road) && dot(match.heading(), heading) > kAlongCosine;
    }
    std::erase_if(matches_, [worst = best().misfit + kWorstKeptMisfit](const Match& match) {
      return match.misfit > worst;
    });
    return std::ranges::any_of(around_, [&](const RoadSegment* road) {
      return (road->forward || road->backward) && is_near(*road);
    });
  }

  // The offence of the best match. Matching starts afresh after this, as the path leaves the roads or ends.
  Offence finish() {
    const Offence offence = best().offence;
    matches_.clear();
    return offence;
  }

  // The closed road nearest a place, within reach.
  Offence closed_road_at(PlanePoint at) const {
    const auto gap = [&](const RoadSegment* road) { return squared_distance(road->segment(), at); };
    const auto nearest = std::ranges::min_element(around_, {}, gap);
    if (nearest == around_.end() || gap(*nearest) > reach_m_ * reach_m_) {
      return {};
    }
    return {.closed = (*nearest)->feature, .at = at};
  }

 private:
  Match best() const {
    return matches_.empty() ? Match{} : *std::ranges::min_element(matches_, {}, &Match::misfit);
  }

  void gather_roads(PlanePoint at) {
    if (!fetched_ || !fetched_->contains(at)) {
      fetched_ = PlaneBox{at, at}.grown(kFetchedM);
      roads_ = context_.roads.near(fetched_->grown(radius_m_), true);
    }
    around_.clear();
    for (const RoadSegment& road : roads_) {
      if (squared_distance(road.segment(), at) <= radius_m_ * radius_m_ && road.from.at != road.to.at) {
        around_.push_back(&road);
      }
    }
  }

  // Returns whether this is now the best way onto the road.
  bool enter(Match match, const RoadSegment& road, bool forward, PlanePoint at, int approach = 0) {
    match.road = road;
    match.forward = forward;
    match.approach = approach;
    match.was_followed = false;
    if (!(forward ? road.forward : road.backward)) {
      match.offend({.closed = road.feature, .forward = forward, .at = at});
    }
    const auto known = std::ranges::find_if(matches_, [&](const Match& other) {
      return other.road.index == road.index && other.forward == forward && other.approach == approach;
    });
    if (known == matches_.end()) {
      matches_.push_back(match);
    } else if (match.misfit < known->misfit) {
      match.was_followed = known->was_followed;
      *known = match;
    } else {
      return false;
    }
    return true;
  }

  // Carries the matches on through every junction nearby, and reverses those that the path now runs against.
  void spread(PlanePoint at, PlanePoint heading) {
    for (bool improved = true; std::exchange(improved, false);) {
      for (std::size_t i = 0; i < matches_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
        const Match from = matches_[i];
        if (from.was_followed && dot(from.heading(), heading) < -kAlongCosine &&
            squared_distance(from.road.segment(), at) <= reach_m_ * reach_m_) {
          improved |= enter(from, from.road, !from.forward, at);
        }
        for (const RoadSegment* road : around_) {
          const bool forward = road->from.key == from.exit().key;
          if (road->index != from.road.index && (forward || road->to.key == from.exit().key)) {
            improved |= turn(from, *road, forward);
          }
        }
      }
    }
  }

  bool turn(Match from, const RoadSegment& road, bool forward) {
    const auto [ban, approach] = context_.permissions.turn_restrictions().turn(
        {from.road.index, from.forward}, from.approach, {road.index, forward});
    if (ban != nullptr && context_.permissions.move_type() != MoveType::kCrossCountry) {
      from.offend({.ban = ban, .at = from.exit().at});
    }
    return enter(from, road, forward, from.exit().at, approach);
  }

  // Anywhere from the centre line to the mover's lane is a perfect fit.
  double misfit_m(const Match& match, PlanePoint at, PlanePoint heading, Way way) const {
    const double side = sign_of(context_.permissions.world().driving_side());
    const double lane_m = lane_offset_m(*match.road.feature, context_.permissions.mobility());
    const PlanePoint middle = at - (side * lane_m / 2) * to_the_right(match.heading());
    return std::max(0.0, std::sqrt(squared_distance(match.road.segment(), middle)) - lane_m / 2) +
           (dot(match.heading(), heading) < 0 ? kWrongHeadingM : 0) +
           (way_along(*match.road.feature) != way ? kWrongLevelM : 0);
  }

  QueryContext& context_;
  double reach_m_;   // How far from its road a path may be.
  double radius_m_;  // How far from the path a road may be, where the path cuts a bend of it.
  std::optional<PlaneBox> fetched_;
  std::vector<RoadSegment> roads_;
  std::vector<const RoadSegment*> around_;
  std::vector<Match> matches_;
};

// At the place on the path, so far, that is nearest the offence.
Violation violation_for(const Offence& offence, std::span<const PathSegment> so_far,
                        const Permissions& permissions) {
  const auto nearest = std::ranges::min_element(
      so_far, {}, [&](const PathSegment& part) { return squared_distance(part.segment, offence.at); });
  return {static_cast<std::size_t>(nearest - so_far.begin()), nearest_fraction(nearest->segment, offence.at),
          offence.ban != nullptr
              ? fmt::format("makes a turn that is banned ({}: {})", offence.ban->id, offence.ban->rule)
              : fmt::format("takes {}, which is closed to this entity",
                            describe_closed_road(permissions, *offence.closed, offence.forward))};
}

}  // namespace

std::optional<Violation> first_road_violation(std::span<const PathSegment> path, QueryContext& context,
                                              const Control& control) {
  RoadMatcher matcher(context);
  for (std::size_t i = 0; i < path.size(); ++i) {
    throw_if_stopped(control);
    const auto& [segment, way, reversing] = path[i];
    const double length_m = distance(segment.from, segment.to);
    const int samples =
        is_off_road(way) || length_m == 0 ? 0 : 1 + static_cast<int>(length_m / matcher.reach_m());
    for (int sample = 0; sample < samples; ++sample) {
      const PlanePoint at = lerp(segment.from, segment.to, (sample + 0.5) / samples);
      if (!matcher.follow(at, unit(segment.to - segment.from), length_m / samples, way)) {
        const Offence matched = matcher.finish();
        const Offence offence = matched ? matched : matcher.closed_road_at(at);
        return offence
                   ? violation_for(offence, path.first(i + 1), context.permissions)
                   : Violation{i, 1.0 * sample / samples, "takes a road that is not there for this entity"};
      }
    }
    // A vehicle in reverse needs an open road under it, but may go either way along that.
    const bool is_last = is_off_road(way) || i + 1 == path.size() || path[i + 1].reversing || reversing;
    if (const Offence offence = is_last ? matcher.finish() : Offence{}; offence && !reversing) {
      return violation_for(offence, path.first(i + 1), context.permissions);
    }
  }
  return std::nullopt;
}

}  // namespace overland
