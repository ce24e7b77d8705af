#include "planner/obstruction.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "planner/finish/audit.h"
#include "planner/path.h"

namespace overland {
namespace {

// What changing planes can do to a gap.
constexpr double kSlackM = 0.2;
constexpr double kOnLineM = 0.05;

// A path promises 1.2.
constexpr double kSlopeTolerance = 1.25;

// Lines are fetched for this far round, to serve the stretches that follow too.
constexpr double kFetchedM = 100;

std::string name_of(const Feature& feature, const World& world) {
  const std::string& type = world.features().type_names()[feature.type];
  const std::string& label = feature.name.empty() ? feature.id : feature.name;
  return label.empty() ? type : fmt::format("{} \"{:.80}\"", type, label);
}

// The least fraction at which `holds`, which does at 1 and from then on.
template <class Test>
double first_fraction(const Test& holds) {
  constexpr int kHalvings = 16;
  double before = 0;
  double after = 1;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (before + after) / 2;
    (holds(middle) ? after : before) = middle;
  }
  return after;
}

class Inspector {
 public:
  explicit Inspector(Ground& ground)
      : ground_(ground),
        off_line_m_(std::max(5.0, ground.permissions.mobility().turning_radius_m / 2) + kSlackM) {}

  std::optional<Obstruction> inspect(const PathStretch& stretch) {
    if (is_off_road(stretch.way)) {
      return ground_.permissions.may_leave_lines() ? meet(stretch.segment, kOffRoadHazards)
                                                   : Obstruction{.why = "leaves the roads"};
    }
    std::optional<Obstruction> zone =
        ground_.permissions.overlay().zones.empty() ? std::nullopt : meet(stretch.segment, kClosedZone);
    return zone ? zone : follow_line(stretch);
  }

 private:
  std::string describe(Hazards hazards, const Feature* feature) const {
    if (feature != nullptr) {
      return "meets " + name_of(*feature, ground_.world);
    }
    return (hazards & kClosedZone) != 0 ? "enters a closed zone" : "leaves the elevation data";
  }

  const Outline* outline_met(const PlaneSegment& leg, Hazards avoided) {
    const Outline* met = nullptr;
    ground_.scenery.any_outline(leg, [&](const Outline& outline) {
      const double reach_m = std::max(outline.reach_m(ground_.scenery.clearance_m()) - kSlackM, 1e-3);
      met = (outline.hazards & avoided) != 0 && within(outline.segment, leg, reach_m) ? &outline : nullptr;
      return met != nullptr;
    });
    return met;
  }

  std::optional<Obstruction> meet(const PlaneSegment& leg, Hazards avoided) {
    if (const Obstacle* area = ground_.scenery.area_at(leg.from, avoided);
        area != nullptr && ground_.scenery.obstacle({leg.from, leg.from}, avoided) == nullptr) {
      return Obstruction{.why = describe(area->hazards, area->feature)};
    }
    if (avoided != kClosedZone && std::isnan(ground_.relief.height_m(leg.from))) {
      return Obstruction{.why = describe(kVoid, nullptr)};
    }
    const Outline* met = outline_met(leg, avoided);
    if (met == nullptr) {
      return std::nullopt;
    }
    const double fraction = first_fraction([&](double part) {
      const Outline* sooner = outline_met({leg.from, lerp(leg.from, leg.to, part)}, avoided);
      met = sooner != nullptr ? sooner : met;
      return sooner != nullptr;
    });
    return Obstruction{.fraction = fraction, .why = describe(met->hazards, met->feature)};
  }

  // On a line's very centre, that line or one that lies on it must be open. A curve need only have one near.
  std::optional<Obstruction> follow_line(const PathStretch& stretch) {
    const PlaneSegment& leg = stretch.segment;
    const double leg_m = distance(leg.from, leg.to);
    const int samples = 1 + static_cast<int>(leg_m / off_line_m_);
    for (int sample = 0; sample < samples && leg_m > 0; ++sample) {
      const PlanePoint at = lerp(leg.from, leg.to, (sample + 0.5) / samples);
      const double gap_m = gap_to_open_line(at, unit(leg.to - leg.from), stretch.way);
      const Feature* const closed = gap_m > kOnLineM ? line_under(at, leg, stretch.way) : nullptr;
      if (closed != nullptr || gap_m > off_line_m_) {
        return Obstruction{.fraction = 1.0 * sample / samples,
                           .why = closed != nullptr ? fmt::format("takes {}, which is closed to this entity",
                                                                  name_of(*closed, ground_.world))
                                                    : "takes a road that is not there for this entity"};
      }
    }
    return std::nullopt;
  }

  double gap_to_open_line(PlanePoint at, PlanePoint heading, Way way) {
    if (!fetched_ || !fetched_->contains(at)) {
      fetched_ = PlaneBox{at, at}.grown(kFetchedM);
      lines_ = ground_.lines.near(fetched_->grown(off_line_m_));
    }
    double squared_m = Region::kUnbounded;
    for (const Line& line : lines_) {
      const double gap = squared_distance(line.segment(), at);
      if (gap < squared_m) {
        const PlanePoint along = line.to.at - line.from.at;
        const double agreement = dot(along, heading) / length(along);
        const bool is_wrong_way = (agreement > 0.9 && !line.forward) || (agreement < -0.9 && !line.backward);
        // A curve from a road onto a bridge is marked as one of them and may lie nearer the other.
        const bool is_other_level = way_along(*line.feature) != way && gap <= kOnLineM * kOnLineM;
        squared_m =
            is_wrong_way ? squared_m : std::min(squared_m, is_other_level ? 4 * kOnLineM * kOnLineM : gap);
      }
    }
    return std::sqrt(squared_m);
  }

  // The world's line that a leg runs exactly along at a point, if the entity may not take it that way.
  const Feature* line_under(PlanePoint at, const PlaneSegment& leg, Way way) {
    const Network& network = ground_.world.network();
    segments_.clear();
    network.segments_in(Box::around(ground_.frame.to_surface(at), 1), segments_);
    for (const SegmentIndex index : segments_) {
      const Segment& segment = network.segments()[index];
      const Feature& feature = ground_.world.features().all()[segment.feature];
      const PlaneSegment line{ground_.frame.to_plane(network.vertices()[segment.from].position),
                              ground_.frame.to_plane(network.vertices()[segment.to].position)};
      const PlanePoint along = unit(line.to - line.from);
      const bool is_under = squared_distance(line, at) < kOnLineM * kOnLineM / 4 &&
                            way_along(feature) == way &&
                            std::abs(cross(along, unit(leg.to - leg.from))) < 0.01;
      if (is_under && (ground_.permissions.is_closed(segment.feature) ||
                       !ground_.permissions.rules().follows(feature, dot(along, leg.to - leg.from) > 0))) {
        return &feature;
      }
    }
    return nullptr;
  }

  Ground& ground_;
  double off_line_m_;
  std::optional<PlaneBox> fetched_;
  std::vector<Line> lines_;
  std::vector<SegmentIndex> segments_;
};

// The stretch of a run off road by whose end it has been too steep.
std::optional<std::size_t> first_too_steep(std::span<const PathStretch> run, Ground& ground) {
  Route route{{.at = run.front().segment.from}};
  for (const PathStretch& stretch : run) {
    route.push_back({.at = stretch.segment.to});
  }
  if (keeps_slope_limits(route, kSlopeTolerance, ground)) {
    return std::nullopt;
  }
  const auto stretch_at = [&](double part) {
    return static_cast<std::size_t>(part * static_cast<double>(run.size() - 1));
  };
  return stretch_at(first_fraction([&](double part) {
    return !keeps_slope_limits(std::span(route).first(stretch_at(part) + 2), kSlopeTolerance, ground);
  }));
}

// The stretch in which the metric or a raster has refused a run for some way. A search judges whole steps, so
// a finished path may clip what it would refuse.
std::optional<std::size_t> first_refused(std::span<const PathStretch> run, Ground& ground) {
  constexpr double kPieceM = 10;
  constexpr double kLeastRefusedM = 60;
  std::vector<Leg> pieces;
  std::vector<std::size_t> stretch_of;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const auto [from, to] = run[i].segment;
    const int count = 1 + static_cast<int>(distance(from, to) / kPieceM);
    for (int piece = 0; piece < count; ++piece) {
      pieces.push_back({lerp(from, to, 1.0 * piece / count), lerp(from, to, (piece + 1.0) / count)});
      stretch_of.push_back(i);
    }
  }
  const std::vector<LegPrice> prices = ground.legs.price(pieces, {});
  double refused_m = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    refused_m = std::isinf(prices[i].cost) ? refused_m + distance(pieces[i].from, pieces[i].to) : 0;
    if (refused_m > std::max(kLeastRefusedM, slope_stretch_m(ground.scenery.block(pieces[i].from).cell))) {
      return stretch_of[i];
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Obstruction> first_obstruction(std::span<const PathStretch> path, Ground& ground,
                                             const Control& control) {
  Inspector inspector(ground);
  std::optional<Obstruction> found;
  std::size_t clear = 0;
  for (; clear < path.size() && !(found = inspector.inspect(path[clear])); ++clear) {
    throw_if_stopped(control);
    if (control.on_progress) {
      control.on_progress({});
    }
  }
  if (found) {
    found->stretch = clear;
  }
  for (std::size_t first = 0; first < clear; ++first) {
    const std::size_t begin = first;
    while (first < clear && is_off_road(path[first].way)) {
      ++first;
    }
    if (first == begin) {
      continue;
    }
    if (const auto steep = first_too_steep(path.subspan(begin, first - begin), ground)) {
      return Obstruction{.stretch = begin + *steep, .why = "is too steep for this entity"};
    }
    if (const auto refused = first_refused(path.subspan(begin, first - begin), ground)) {
      return Obstruction{.stretch = begin + *refused,
                         .why = "crosses ground that the metric or a raster closes"};
    }
  }
  return found;
}

}  // namespace overland
