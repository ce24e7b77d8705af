#include "planner/smoothing/hybrid_astar.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <unordered_set>

#include "planner/smoothing/reeds_shepp.h"
#include "planner/smoothing/turn_meter.h"

namespace overland {
namespace {

// The search steers in steps of just under two chords.
constexpr double kStepTurn = 1.99 * kArcStep;
// A five-point turn has this many.
constexpr int kMostGearChanges = 4;

// Beside a road that the route follows, driving off it counts this much more, so that a curve keeps to it if
// it can.
constexpr double kOffRoadWeight = 1.5;

// The search leans towards the far side of the gap by this much. It needs a good curve soon, not the best.
constexpr double kGreed = 1.5;

Route drawn(const Gap& gap, PlanePoint heading, std::span<const Bend> bends) {
  Route curve{gap.from};
  draw(curve, heading, bends);
  if (curve.size() == 1) {
    curve.emplace_back();
  }
  curve.back().at = gap.to.at;
  return curve;
}

struct Candidate {
  PlanePoint heading;
  std::vector<Bend> bends;
  double length_m;
};

bool try_shortest_first(const Gap& gap, std::vector<Candidate>& candidates, const TryCurve& attempt) {
  std::ranges::stable_sort(candidates, {}, &Candidate::length_m);
  return std::ranges::any_of(
      candidates, [&](const Candidate& curve) { return attempt(drawn(gap, curve.heading, curve.bends)); });
}

// The shortest curve between a pose and a point with any of some headings, and the heading that it takes.
std::pair<Curve, PlanePoint> shortest(const Pose& pose, PlanePoint at, std::span<const PlanePoint> headings,
                                      bool from_pose, double radius_m) {
  std::optional<std::pair<Curve, PlanePoint>> best;
  for (const PlanePoint heading : headings) {
    const Pose other{at, heading};
    const Curve curve = std::ranges::min(
        from_pose ? dubins_curves(pose, other, radius_m) : dubins_curves(other, pose, radius_m), {},
        &Curve::length_m);
    if (!best || curve.length_m() < best->first.length_m()) {
      best = {curve, heading};
    }
  }
  return best.value_or(std::pair<Curve, PlanePoint>{});
}

class HybridAStar {
 public:
  HybridAStar(const Gap& gap, const CurveSearch& search)
      : gap_(gap), search_(search), radius_m_(search.radius_m) {
    for (const PlanePoint heading : gap.from_headings) {
      add({.pose = {gap.from.at, heading}, .road = gap.from.road, .along_m = gap.from.along_m});
    }
  }

  bool run(const Control& control, const TryCurve& attempt) {
    for (int expanded = 0; expanded < search_.most_poses && !open_.empty();) {
      throw_if_stopped(control);
      const std::size_t index = open_.top().second;
      open_.pop();
      if (!closed_.insert(cell_of(nodes_[index].pose)).second) {
        continue;
      }
      ++expanded;
      if (finishes(index, attempt)) {
        return true;
      }
      for (const double side : {0, 1, -1}) {
        steer(index, {side / radius_m_, kStepTurn * radius_m_});
        if (search_.reverses) {
          steer(index, {side / radius_m_, -kStepTurn * radius_m_});
        }
      }
    }
    return false;
  }

 private:
  struct Node {
    Pose pose;
    const Feature* road = nullptr;
    double along_m = 0;
    double cost_m = 0;
    std::optional<std::size_t> parent;
    Bend bend;
    int gear_changes = 0;
  };

  std::uint64_t cell_of(const Pose& pose) const {
    const PlanePoint place = (1.5 / (kStepTurn * radius_m_)) * (pose.at - gap_.from.at);
    const auto field = [](double value) { return static_cast<std::uint64_t>(std::lround(value)) & 0xFFFFU; };
    return field(place.x) << 32U | field(place.y) << 16U |
           field(turn_between(gap_.from_headings.front(), pose.heading) / kStepTurn);
  }

  void add(const Node& node) {
    // Reeds-Shepp curves are too slow to work out for every pose that waits.
    const double turn_m = radius_m_ * std::abs(turn_between(node.pose.heading, gap_.to_headings.front()));
    const double rest_m = search_.reverses ? std::max(distance(node.pose.at, gap_.to.at), turn_m)
                                           : forward_rest(node).length_m();
    open_.emplace(node.cost_m + kGreed * rest_m, nodes_.size());
    nodes_.push_back(node);
  }

  Curve forward_rest(const Node& node) const {
    return shortest(node.pose, gap_.to.at, gap_.to_headings, true, radius_m_).first;
  }

  std::optional<Route> lay(const Node& node, std::span<const Bend> bends) {
    Route curve{{.at = node.pose.at, .along_m = node.along_m, .road = node.road}};
    draw(curve, node.pose.heading, bends);
    return search_.lay(curve);
  }

  // Tries the way to the far side of the gap that would be best if nothing were there.
  bool finishes(std::size_t index, const TryCurve& attempt) {
    const Node& node = nodes_[index];
    const auto effort_of = [&](const Curve& curve) { return effort_m(curve.bends); };
    const Curve rest =
        search_.reverses ? std::ranges::min(reeds_shepp_curves(
                                                node.pose, {gap_.to.at, gap_.to_headings.front()}, radius_m_),
                                            {}, effort_of)
                         : forward_rest(node);
    return lay(node, rest.bends) && attempt(curve_through(index, rest));
  }

  void steer(std::size_t index, const Bend& bend) {
    const Node& from = nodes_[index];
    const Pose pose = after(from.pose, bend);
    const int gear_changes = from.gear_changes + static_cast<int>(from.bend.length_m * bend.length_m < 0);
    if (gear_changes > kMostGearChanges || closed_.contains(cell_of(pose))) {
      return;
    }
    if (const auto laid = lay(from, {&bend, 1})) {
      const Waypoint& end = laid->back();
      const bool strays = end.road == nullptr && (gap_.from.road != nullptr || gap_.to.road != nullptr);
      const double weight =
          (strays ? kOffRoadWeight : 1) + (bend.curvature == from.bend.curvature ? 0 : 0.25);
      add({.pose = pose,
           .road = end.road,
           .along_m = end.along_m,
           .cost_m =
               from.cost_m + weight * (effort_m(std::array{from.bend, bend}) - effort_m({&from.bend, 1})),
           .parent = index,
           .bend = bend,
           .gear_changes = gear_changes});
    }
  }

  Route curve_through(std::size_t index, const Curve& rest) const {
    const Node* node = &nodes_[index];
    std::vector<Bend> bends(rest.bends.rbegin(), rest.bends.rend());
    for (; node->parent; node = &nodes_[*node->parent]) {
      if (bends.back().curvature == node->bend.curvature &&
          bends.back().length_m * node->bend.length_m >= 0) {
        bends.back().length_m += node->bend.length_m;
      } else {
        bends.push_back(node->bend);
      }
    }
    std::ranges::reverse(bends);
    return drawn(gap_, node->pose.heading, bends);
  }

  using Waiting = std::pair<double, std::size_t>;

  const Gap& gap_;
  const CurveSearch& search_;
  double radius_m_;
  std::vector<Node> nodes_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> open_;
  std::unordered_set<std::uint64_t> closed_;
};

}  // namespace

bool try_simple_curves(const Gap& gap, const Pose& apex, double radius_m, double most_turning,
                       const TryCurve& attempt) {
  std::vector<Candidate> candidates;
  for (const PlanePoint from : gap.from_headings) {
    for (const PlanePoint to : gap.to_headings) {
      for (const Curve& curve : dubins_curves({gap.from.at, from}, {gap.to.at, to}, radius_m)) {
        if (curve.turning() <= most_turning) {
          candidates.push_back({from, {curve.bends.begin(), curve.bends.end()}, curve.length_m()});
        }
      }
    }
  }
  // No curve through the apex is shorter than the shortest direct one, which often serves.
  if (const auto best = std::ranges::min_element(candidates, {}, &Candidate::length_m);
      best != candidates.end()) {
    if (attempt(drawn(gap, best->heading, best->bends))) {
      return true;
    }
    candidates.erase(best);
  }
  for (const double aside : {0.0, 0.15, -0.15, 0.35, -0.35}) {
    const Pose through{apex.at + aside * radius_m * to_the_right(apex.heading), apex.heading};
    const auto [in, heading] = shortest(through, gap.from.at, gap.from_headings, false, radius_m);
    if (in.turning() > most_turning) {
      continue;
    }
    const Curve out = shortest(through, gap.to.at, gap.to_headings, true, radius_m).first;
    if (in.turning() + out.turning() <= most_turning) {
      candidates.push_back({heading, {in.bends.begin(), in.bends.end()}, in.length_m() + out.length_m()});
      std::ranges::copy(out.bends, std::back_inserter(candidates.back().bends));
    }
  }
  return try_shortest_first(gap, candidates, attempt);
}

bool try_reversing_curves(const Gap& gap, double radius_m, double most_effort_m, const TryCurve& attempt) {
  std::vector<Candidate> candidates;
  for (const PlanePoint from : gap.from_headings) {
    for (const PlanePoint to : gap.to_headings) {
      for (const Curve& curve : reeds_shepp_curves({gap.from.at, from}, {gap.to.at, to}, radius_m)) {
        if (const double effort = effort_m(curve.bends); effort <= most_effort_m) {
          candidates.push_back({from, {curve.bends.begin(), curve.bends.end()}, effort});
        }
      }
    }
  }
  return try_shortest_first(gap, candidates, attempt);
}

bool search_for_curve(const Gap& gap, const CurveSearch& search, const Control& control,
                      const TryCurve& attempt) {
  return HybridAStar(gap, search).run(control, attempt);
}

}  // namespace overland
