#include "planner/validation/road_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "planner/costmap/describe.h"
#include "planner/model/path.h"

namespace overland {
namespace {

// What changing planes can do to a gap.
constexpr double kSlackM = 0.2;
constexpr double kOnLineM = 0.05;

// Lines are fetched for this far round, to serve the stretches that follow too.
constexpr double kFetchedM = 100;

class Inspector {
 public:
  explicit Inspector(QueryContext& context)
      : context_(context),
        off_line_m_(std::max(5.0, context.permissions.mobility().turning_radius_m / 2) + kSlackM) {}

  // On a road's very centre, that road or one that lies on it must be open. A curve need only have one near.
  std::optional<Violation> follow_line(const PathSegment& part) {
    const PlaneSegment& segment = part.segment;
    const double segment_m = distance(segment.from, segment.to);
    const int samples = 1 + static_cast<int>(segment_m / off_line_m_);
    for (int sample = 0; sample < samples && segment_m > 0; ++sample) {
      const PlanePoint at = lerp(segment.from, segment.to, (sample + 0.5) / samples);
      const double gap_m = gap_to_open_line(at, unit(segment.to - segment.from), part.way);
      const Feature* const closed = gap_m > kOnLineM ? line_under(at, segment, part.way) : nullptr;
      if (closed != nullptr || gap_m > off_line_m_) {
        return Violation{.fraction = 1.0 * sample / samples,
                         .why = closed != nullptr
                                    ? fmt::format("takes {}, which is closed to this entity",
                                                  describe(context_.permissions.world(), *closed))
                                    : "takes a road that is not there for this entity"};
      }
    }
    return std::nullopt;
  }

 private:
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

  // The world's road that a segment runs exactly along at a point, if the entity may not take it that way.
  const Feature* line_under(PlanePoint at, const PlaneSegment& move, Way way) {
    const Network& network = context_.permissions.world().network();
    segments_.clear();
    network.segments_in(Box::around(context_.frame.to_surface(at), 1), segments_);
    for (const SegmentIndex index : segments_) {
      const Segment& segment = network.segments()[index];
      const Feature& feature = context_.permissions.world().features().all()[segment.feature];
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

}  // namespace

std::optional<Violation> first_road_violation(std::span<const PathSegment> path, QueryContext& context,
                                              const Control& control) {
  Inspector inspector(context);
  for (std::size_t i = 0; i < path.size(); ++i) {
    throw_if_stopped(control);
    if (auto found = is_off_road(path[i].way) ? std::nullopt : inspector.follow_line(path[i])) {
      found->segment = i;
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace overland
