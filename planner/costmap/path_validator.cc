#include "planner/costmap/path_validator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "planner/costmap/audit.h"
#include "planner/model/path.h"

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
  explicit Inspector(QueryContext& context)
      : context_(context),
        off_line_m_(std::max(5.0, context.permissions.mobility().turning_radius_m / 2) + kSlackM) {}

  std::optional<Obstruction> inspect(const PathSegment& part) {
    if (is_off_road(part.way)) {
      return context_.permissions.may_leave_roads() ? meet(part.segment, kOffRoadHazards)
                                                    : Obstruction{.why = "leaves the roads"};
    }
    std::optional<Obstruction> zone =
        context_.permissions.overlay().zones.empty() ? std::nullopt : meet(part.segment, kClosedZone);
    return zone ? zone : follow_line(part);
  }

 private:
  std::string describe(Hazards hazards, const Feature* feature) const {
    if (feature != nullptr) {
      return "meets " + name_of(*feature, context_.world);
    }
    return (hazards & kClosedZone) != 0 ? "enters a closed zone" : "leaves the elevation data";
  }

  const ObstacleEdge* outline_met(const PlaneSegment& segment, Hazards avoided) {
    const ObstacleEdge* met = nullptr;
    context_.costmap.any_obstacle_edge(segment, [&](const ObstacleEdge& obstacle_edge) {
      const double reach_m = std::max(obstacle_edge.reach_m(context_.costmap.clearance_m()) - kSlackM, 1e-3);
      met = (obstacle_edge.hazards & avoided) != 0 && within(obstacle_edge.segment, segment, reach_m)
                ? &obstacle_edge
                : nullptr;
      return met != nullptr;
    });
    return met;
  }

  std::optional<Obstruction> meet(const PlaneSegment& segment, Hazards avoided) {
    if (const Obstacle* area = context_.costmap.area_at(segment.from, avoided);
        area != nullptr && context_.costmap.obstacle({segment.from, segment.from}, avoided) == nullptr) {
      return Obstruction{.why = describe(area->hazards, area->feature)};
    }
    if (avoided != kClosedZone && std::isnan(context_.elevation.height_m(segment.from))) {
      return Obstruction{.why = describe(kVoid, nullptr)};
    }
    const ObstacleEdge* met = outline_met(segment, avoided);
    if (met == nullptr) {
      return std::nullopt;
    }
    const double fraction = first_fraction([&](double part) {
      const ObstacleEdge* sooner = outline_met({segment.from, lerp(segment.from, segment.to, part)}, avoided);
      met = sooner != nullptr ? sooner : met;
      return sooner != nullptr;
    });
    return Obstruction{.fraction = fraction, .why = describe(met->hazards, met->feature)};
  }

  // On a line's very centre, that line or one that lies on it must be open. A curve need only have one near.
  std::optional<Obstruction> follow_line(const PathSegment& part) {
    const PlaneSegment& segment = part.segment;
    const double segment_m = distance(segment.from, segment.to);
    const int samples = 1 + static_cast<int>(segment_m / off_line_m_);
    for (int sample = 0; sample < samples && segment_m > 0; ++sample) {
      const PlanePoint at = lerp(segment.from, segment.to, (sample + 0.5) / samples);
      const double gap_m = gap_to_open_line(at, unit(segment.to - segment.from), part.way);
      const Feature* const closed = gap_m > kOnLineM ? line_under(at, segment, part.way) : nullptr;
      if (closed != nullptr || gap_m > off_line_m_) {
        return Obstruction{.fraction = 1.0 * sample / samples,
                           .why = closed != nullptr ? fmt::format("takes {}, which is closed to this entity",
                                                                  name_of(*closed, context_.world))
                                                    : "takes a road that is not there for this entity"};
      }
    }
    return std::nullopt;
  }

  double gap_to_open_line(PlanePoint at, PlanePoint heading, Way way) {
    if (!fetched_ || !fetched_->contains(at)) {
      fetched_ = PlaneBox{at, at}.grown(kFetchedM);
      roads_ = context_.roads.near(fetched_->grown(off_line_m_));
    }
    double squared_m = SearchArea::kUnbounded;
    for (const RoadSegment& road : roads_) {
      const double gap = squared_distance(road.segment(), at);
      if (gap < squared_m) {
        const PlanePoint along = road.to.at - road.from.at;
        const double agreement = dot(along, heading) / length(along);
        const bool is_wrong_way = (agreement > 0.9 && !road.forward) || (agreement < -0.9 && !road.backward);
        // A curve from a road onto a bridge is marked as one of them and may lie nearer the other.
        const bool is_other_level = way_along(*road.feature) != way && gap <= kOnLineM * kOnLineM;
        squared_m =
            is_wrong_way ? squared_m : std::min(squared_m, is_other_level ? 4 * kOnLineM * kOnLineM : gap);
      }
    }
    return std::sqrt(squared_m);
  }

  // The world's line that a leg runs exactly along at a point, if the entity may not take it that way.
  const Feature* line_under(PlanePoint at, const PlaneSegment& move, Way way) {
    const Network& network = context_.world.network();
    segments_.clear();
    network.segments_in(Box::around(context_.frame.to_surface(at), 1), segments_);
    for (const SegmentIndex index : segments_) {
      const Segment& segment = network.segments()[index];
      const Feature& feature = context_.world.features().all()[segment.feature];
      const PlaneSegment road{context_.frame.to_plane(network.vertices()[segment.from].position),
                              context_.frame.to_plane(network.vertices()[segment.to].position)};
      const PlanePoint along = unit(road.to - road.from);
      const bool is_under = squared_distance(road, at) < kOnLineM * kOnLineM / 4 &&
                            way_along(feature) == way &&
                            std::abs(cross(along, unit(move.to - move.from))) < 0.01;
      if (is_under && (context_.permissions.is_closed(segment.feature) ||
                       !context_.permissions.rules().follows(feature, dot(along, move.to - move.from) > 0))) {
        return &feature;
      }
    }
    return nullptr;
  }

  QueryContext& context_;
  double off_line_m_;
  std::optional<PlaneBox> fetched_;
  std::vector<RoadSegment> roads_;
  std::vector<SegmentIndex> segments_;
};

// The stretch of a run off road by whose end it has been too steep.
std::optional<std::size_t> first_too_steep(std::span<const PathSegment> run, QueryContext& context) {
  Route route{{.at = run.front().segment.from}};
  for (const PathSegment& part : run) {
    route.push_back({.at = part.segment.to});
  }
  if (keeps_slope_limits(route, kSlopeTolerance, context)) {
    return std::nullopt;
  }
  const auto part_at = [&](double part) {
    return static_cast<std::size_t>(part * static_cast<double>(run.size() - 1));
  };
  return part_at(first_fraction([&](double part) {
    return !keeps_slope_limits(std::span(route).first(part_at(part) + 2), kSlopeTolerance, context);
  }));
}

// The stretch in which the metric or a raster has refused a run for some way. A search judges whole steps, so
// a finished path may clip what it would refuse.
std::optional<std::size_t> first_refused(std::span<const PathSegment> run, QueryContext& context) {
  constexpr double kPieceM = 10;
  constexpr double kLeastRefusedM = 60;
  std::vector<RouteSegment> pieces;
  std::vector<std::size_t> part_of;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const auto [from, to] = run[i].segment;
    const int count = 1 + static_cast<int>(distance(from, to) / kPieceM);
    for (int piece = 0; piece < count; ++piece) {
      pieces.push_back({lerp(from, to, 1.0 * piece / count), lerp(from, to, (piece + 1.0) / count)});
      part_of.push_back(i);
    }
  }
  const std::vector<SegmentPrice> prices = context.segments.price(pieces, {});
  double refused_m = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    refused_m = std::isinf(prices[i].cost) ? refused_m + distance(pieces[i].from, pieces[i].to) : 0;
    if (refused_m > std::max(kLeastRefusedM, slope_window_m(context.costmap.tile_at(pieces[i].from).cell))) {
      return part_of[i];
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Obstruction> first_obstruction(std::span<const PathSegment> path, QueryContext& context,
                                             const Control& control) {
  Inspector inspector(context);
  std::optional<Obstruction> found;
  std::size_t clear = 0;
  for (; clear < path.size() && !(found = inspector.inspect(path[clear])); ++clear) {
    throw_if_stopped(control);
    if (control.on_progress) {
      control.on_progress({});
    }
  }
  if (found) {
    found->part = clear;
  }
  for (std::size_t first = 0; first < clear; ++first) {
    const std::size_t begin = first;
    while (first < clear && is_off_road(path[first].way)) {
      ++first;
    }
    if (first == begin) {
      continue;
    }
    if (const auto steep = first_too_steep(path.subspan(begin, first - begin), context)) {
      return Obstruction{.part = begin + *steep, .why = "is too steep for this entity"};
    }
    if (const auto refused = first_refused(path.subspan(begin, first - begin), context)) {
      return Obstruction{.part = begin + *refused,
                         .why = "crosses ground that the metric or a raster closes"};
    }
  }
  return found;
}

}  // namespace overland
