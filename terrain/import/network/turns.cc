#include "terrain/import/network/turns.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace overland {
namespace {

// Noding may move a junction by a few centimetres.
constexpr double kAtJunctionM = 0.15;
constexpr double kStraightOnDeg = 45;

using Path = std::vector<DirectedSegment>;

DirectedSegment reversed(DirectedSegment step) { return {step.segment, !step.forward}; }

class TurnResolver {
 public:
  TurnResolver(const Features& features, const Network& network) : features_(&features), network_(&network) {}

  // The turn that it names. Empty unless the ways lead to one another in exactly one way.
  Path path_of(const DraftTurn& turn) const {
    std::vector<Path> paths;
    for (const DirectedSegment away : steps_from(turn.junctions.front(), turn.ways.front())) {
      if (is_drivable(reversed(away))) {
        paths.push_back({reversed(away)});
      }
    }
    for (std::size_t i = 1; i < turn.ways.size(); ++i) {
      paths = extended(paths, turn, i);
    }
    // A way should end at the junction. If it runs on, the rule's name says which half is meant.
    if (paths.size() > 1) {
      std::erase_if(paths, [&](const Path& path) { return !fits_name(path, turn.rule); });
    }
    return paths.size() == 1 ? paths.front() : Path();
  }

  // Every way of leaving a mandatory path.
  std::vector<Path> departures_from(const Path& path) const {
    std::vector<Path> departures;
    for (auto next = path.begin() + 1; next != path.end(); ++next) {
      for (const DirectedSegment step : steps_from(start_of(*next))) {
        if (step != *next) {
          departures.emplace_back(path.begin(), next).push_back(step);
        }
      }
    }
    return departures;
  }

 private:
  const Feature& feature_of(DirectedSegment step) const {
    return features_->all()[network_->segments()[step.segment].feature];
  }
  VertexIndex start_of(DirectedSegment step) const {
    const Segment& segment = network_->segments()[step.segment];
    return step.forward ? segment.from : segment.to;
  }
  VertexIndex end_of(DirectedSegment step) const { return start_of(reversed(step)); }
  Geocentric place(VertexIndex vertex) const { return network_->vertices()[vertex].position; }
  bool is_drivable(DirectedSegment step) const {
    return feature_of(step).oneway != (step.forward ? Oneway::kBackward : Oneway::kForward);
  }
  bool is_on(DirectedSegment step, const std::string& way) const {
    return feature_of(step).kind == Kind::kRoad && feature_of(step).id == way;
  }

  Path steps_from(VertexIndex vertex) const {
    Path steps;
    for (const SegmentIndex segment : network_->segments_at(vertex)) {
      steps.push_back({segment, network_->segments()[segment].from == vertex});
    }
    return steps;
  }

  Path steps_from(Geocentric junction, const std::string& way) const {
    std::vector<SegmentIndex> near;
    network_->segments_in(Box::around(junction, kAtJunctionM), near);
    Path steps;
    for (const SegmentIndex segment : near) {
      for (const DirectedSegment step : {DirectedSegment{segment, true}, DirectedSegment{segment, false}}) {
        if (is_on(step, way) && distance(place(start_of(step)), junction) < kAtJunctionM) {
          steps.push_back(step);
        }
      }
    }
    return steps;
  }

  // Follows the way that the path's last step is on. False if it does not lead to the junction.
  bool follow(Path& path, const std::string& way, Geocentric junction) const {
    while (distance(place(end_of(path.back())), junction) >= kAtJunctionM) {
      const Path onward = steps_from(end_of(path.back()));
      const auto next = std::ranges::find_if(onward, [&](DirectedSegment step) {
        return is_on(step, way) && std::ranges::count(path, step.segment, &DirectedSegment::segment) == 0;
      });
      if (next == onward.end()) {
        return false;
      }
      path.push_back(*next);
    }
    return true;
  }

  std::vector<Path> extended(std::span<const Path> paths, const DraftTurn& turn, std::size_t way) const {
    std::vector<Path> longer;
    for (const Path& path : paths) {
      for (const DirectedSegment step : steps_from(end_of(path.back()))) {
        if (!is_on(step, turn.ways[way]) || !is_drivable(step)) {
          continue;
        }
        Path candidate = path;
        candidate.push_back(step);
        if (way == turn.junctions.size() || follow(candidate, turn.ways[way], turn.junctions[way])) {
          longer.push_back(std::move(candidate));
        }
      }
    }
    return longer;
  }

  bool fits_name(const Path& path, std::string_view rule) const {
    const Geocentric junction = place(end_of(path.front()));
    const Geocentric in = junction - place(start_of(path.front()));
    const Geocentric out = place(end_of(path.back())) - place(start_of(path.back()));
    const double leftward = dot(cross(in, out), junction) / std::sqrt(dot(junction, junction));
    const double left_deg = std::atan2(leftward, dot(in, out)) / kRadiansPerDegree;
    if (std::abs(left_deg) > 180 - kStraightOnDeg) {
      return rule.ends_with("u_turn");
    }
    if (std::abs(left_deg) < kStraightOnDeg) {
      return rule.ends_with("straight_on");
    }
    return rule.ends_with(left_deg > 0 ? "left_turn" : "right_turn");
  }

  const Features* features_;
  const Network* network_;
};

}  // namespace

std::vector<TurnRestriction> resolve_turns(std::span<const DraftTurn> turns, const Features& features,
                                           const Network& network, CountsByFileAndReason& left_out) {
  const TurnResolver resolver(features, network);
  std::vector<TurnRestriction> restrictions;
  for (const DraftTurn& turn : turns) {
    const Path path = resolver.path_of(turn);
    if (path.empty()) {
      ++left_out[{turn.file, "a turn restriction whose roads do not lead to one another"}];
      continue;
    }
    for (Path& banned :
         turn.rule.starts_with("only") ? resolver.departures_from(path) : std::vector<Path>{path}) {
      restrictions.push_back({std::move(banned), turn.modes, turn.id, turn.rule});
    }
  }
  const auto key = [](const TurnRestriction& r) { return std::tie(r.path, r.id, r.modes); };
  std::ranges::sort(restrictions, {}, key);
  restrictions.erase(std::ranges::unique(restrictions, {}, key).begin(), restrictions.end());
  return restrictions;
}

}  // namespace overland
