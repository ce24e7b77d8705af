#include "planner/costmap/roads.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "terrain/gaps.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

constexpr float kSteepestAddedGrade = 0.12F;

// The end of an added road joins a road this near. The joint is driven as a road, so it stays well inside
// the distance that a route may stray from one.
constexpr double kJoinM = 4;
// The grid always finds a gap that is wider than this.
constexpr double kWidestGapInSpacings = 1.5;

bool runs_on(const Network& network, SegmentIndex index) {
  const Segment& segment = network.segments()[index];
  const auto meeting = network.segments_at(segment.to);
  return meeting.size() == 2 && meeting.back() == index + 1 &&
         network.segments()[index + 1].from == segment.to &&
         network.segments()[index + 1].feature == segment.feature;
}

}  // namespace

std::pair<int, int> RoadSegment::intervals_near(PlanePoint centre, double radius_m) const {
  if (intervals == 1) {
    return {0, 0};
  }
  const double middle = nearest_fraction(segment(), centre);
  const double reach = radius_m / distance(from.at, to.at);
  return {interval_at(std::max(0.0, middle - reach)), interval_at(std::min(1.0, middle + reach))};
}

RoadNode RoadSegment::road_node(int interval) const {
  if (interval == 0 || interval == intervals) {
    return interval == 0 ? from : to;
  }
  const double fraction = static_cast<double>(interval) / intervals;
  return {.key = (std::uint64_t{index} + 1) << 33 | static_cast<std::uint64_t>(interval),
          .at = lerp(from.at, to.at, fraction),
          .height_m = height_m(fraction),
          .on_ground = feature->level == Level::kGround};
}

float RoadSegment::height_m(double fraction) const {
  if (fraction == 0 || fraction == 1) {
    return fraction == 0 ? from.height_m : to.height_m;
  }
  return std::lerp(from.height_m, to.height_m, static_cast<float>(fraction));
}

Roads::Roads(const World& world, const Frame& frame, const Permissions& permissions,
             ElevationSampler& elevation, const Resolution& resolution, const ThinnedNetwork* thinned)
    : world_(world),
      thinned_(thinned),
      network_(thinned != nullptr ? thinned->network() : world.network()),
      frame_(frame),
      permissions_(permissions),
      elevation_(elevation),
      road_node_spacing_m_(resolution.road_node_spacing_m),
      follows_network_(permissions.rules().follows_some_line()) {
  for (std::size_t i = 0; i < permissions.added_roads().size(); ++i) {
    const AddedRoad& road = permissions.overlay().added_roads[i];
    if (distance(road.points.front(), frame.origin()) < 2 * kFrameReachM) {
      add_road(road, permissions.added_roads()[i]);
    }
  }
  if (resolution.finds_gaps && permissions.may_leave_roads() && !world.gaps().all().empty()) {
    widest_gap_m_ = kWidestGapInSpacings * resolution.node_spacing_m;
  }
}

int Roads::intervals(double length_m) const {
  return std::max(1, floor_to_int(length_m / road_node_spacing_m_ + 0.5));
}

std::vector<RoadSegment> Roads::near(const PlaneBox& box, bool with_closed) {
  std::vector<RoadSegment> roads;
  found_.clear();
  if (follows_network_ || with_closed) {
    network_.segments_in(box_under(frame_, box), found_);
  }
  roads.reserve(found_.size());
  const auto road_node_at = [&](VertexIndex index) {
    const Vertex& vertex = network_.vertices()[index];
    return RoadNode{.key = index, .at = frame_.to_plane(vertex.position), .on_ground = vertex.on_ground};
  };
  // A feature's segments are consecutive, so what they share is kept from one to the next.
  RoadSegment road{.to = {.key = ~std::uint64_t{0}}};
  for (const SegmentIndex index : found_) {
    const Segment& segment = network_.segments()[index];
    if (const Feature* feature = &world_.features().all()[segment.feature]; feature != road.feature) {
      const bool is_open = !permissions_.is_closed(segment.feature);
      road.feature = feature;
      road.forward = is_open && permissions_.rules().follows(*feature, true);
      road.backward = is_open && permissions_.rules().follows(*feature, false);
    }
    if (!road.forward && !road.backward && (!with_closed || road.feature->kind != Kind::kRoad)) {
      continue;
    }
    road.from = road.to.key == segment.from ? road.to : road_node_at(segment.from);
    road.to = road_node_at(segment.to);
    if (PlaneBox::around(road.from.at, road.to.at).overlaps(box)) {
      const SegmentHeights heights = thinned_ != nullptr ? thinned_->heights(index) : world_.heights(index);
      road.index = index;
      road.from.height_m = heights.from_m;
      road.to.height_m = heights.to_m;
      road.grade = std::isfinite(heights.grade) ? heights.grade : 0;
      road.winding = thinned_ != nullptr ? thinned_->winding(index) : 1;
      road.intervals = intervals(network_.length_m(index));
      road.runs_on = runs_on(network_, index);
      roads.push_back(road);
    }
  }
  std::ranges::copy_if(added_, std::back_inserter(roads), [&](const RoadSegment& added) {
    return PlaneBox::around(added.from.at, added.to.at).overlaps(box);
  });
  if (widest_gap_m_ > 0) {
    add_gaps(box, roads);
  }
  return roads;
}

// A gap is passed as a gate is: off road, along a line that has nodes.
void Roads::add_gaps(const PlaneBox& box, std::vector<RoadSegment>& roads) {
  static const Feature gate{.kind = Kind::kGate};
  constexpr std::uint32_t kFirstGap = 1U << 31;  // Of the keys and indices that added roads leave free.
  found_.clear();
  world_.gaps().find(box_under(frame_, box), found_);
  for (const std::uint32_t index : found_) {
    const Opening& gap = world_.gaps().all()[index];
    const auto end_at = [&](Geocentric end, std::uint32_t which) {
      return RoadNode{.key = std::uint64_t{1} << 32 | (kFirstGap + 2 * index + which),
                      .at = frame_.to_plane(end),
                      .height_m = std::numeric_limits<float>::quiet_NaN()};
    };
    const RoadSegment line{
        .index = kFirstGap + index, .feature = &gate, .from = end_at(gap.from, 0), .to = end_at(gap.to, 1)};
    if (gap.width_m >= permissions_.mobility().width_m && gap.width_m < widest_gap_m_ &&
        PlaneBox::around(line.from.at, line.to.at).overlaps(box)) {
      roads.push_back(line);
    }
  }
}

void Roads::for_each_within(const std::array<PlanePoint, 4>& corners, const RunVisitor& visit) {
  found_.clear();
  network_.segments_in(box_under(frame_, corners), found_);
  const auto vertices = network_.vertices();
  const auto segments = network_.segments();
  const Rules& rules = permissions_.rules();
  std::vector<PlanePoint> points;
  for (std::size_t first = 0, end = 1; first < found_.size(); first = end++) {
    const Segment& segment = segments[found_[first]];
    while (end < found_.size() && segments[found_[end]].feature == segment.feature &&
           segments[found_[end]].from == segments[found_[end - 1]].to) {
      ++end;
    }
    const Feature& feature = world_.features().all()[segment.feature];
    if ((rules.follows(feature, true) || rules.follows(feature, false)) &&
        !permissions_.is_closed(segment.feature)) {
      points.resize(end - first + 1);
      points.front() = frame_.to_plane(vertices[segment.from].position);
      for (std::size_t i = first; i < end; ++i) {
        points[i - first + 1] = frame_.to_plane(vertices[segments[found_[i]].to].position);
      }
      visit(points, feature);
    }
  }
  for (const RoadSegment& road : added_) {
    visit(std::array{road.from.at, road.to.at}, *road.feature);
  }
}

bool Roads::takes_height(PlanePoint at, float ground_m) {
  return !std::isnan(ground_m) || !elevation_.covers(at);
}

std::vector<float> Roads::set_ground_heights(std::span<RoadNode> road_nodes) {
  std::vector<PlanePoint> points(road_nodes.size());
  std::ranges::transform(road_nodes, points.begin(), &RoadNode::at);
  std::vector<float> heights_m(road_nodes.size());
  elevation_.heights(points, heights_m);
  for (std::size_t i = 0; i < road_nodes.size(); ++i) {
    if (road_nodes[i].on_ground && takes_height(points[i], heights_m[i])) {
      road_nodes[i].height_m = heights_m[i];
    }
  }
  return heights_m;
}

RoadNode Roads::road_node(const RoadSegment& road, int interval) {
  RoadNode road_node = road.road_node(interval);
  road_node.height_m =
      height_m(road, static_cast<double>(interval) / road.intervals, road_node.at, road_node.on_ground);
  return road_node;
}

float Roads::height_m(const RoadSegment& road, double fraction, PlanePoint at, bool on_ground) {
  if (on_ground) {
    if (const auto ground_m = static_cast<float>(elevation_.height_m(at)); takes_height(at, ground_m)) {
      return ground_m;
    }
  }
  return road.height_m(fraction);
}

void Roads::add_road(const AddedRoad& road, const Feature& feature) {
  if (!permissions_.rules().follows(feature, true)) {
    return;
  }
  std::vector<RoadNode> road_nodes;
  std::vector<double> along_m;
  for (std::size_t i = 0; i < road.points.size(); ++i) {
    const bool is_end = i == 0 || i + 1 == road.points.size();
    road_nodes.push_back(added_road_node(frame_.to_plane(road.points[i]), is_end || !road.bridge));
    along_m.push_back(i == 0 ? 0 : along_m.back() + distance(road_nodes[i - 1].at, road_nodes[i].at));
  }
  join_to_nearest_road(road_nodes.front(), feature);
  join_to_nearest_road(road_nodes.back(), feature);
  for (std::size_t i = 1; i < road_nodes.size(); ++i) {
    if (!road_nodes[i].on_ground || std::isnan(road_nodes[i].height_m)) {
      road_nodes[i].height_m = std::lerp(road_nodes.front().height_m, road_nodes.back().height_m,
                                         static_cast<float>(along_m[i] / along_m.back()));
    }
    add_segment(feature, road_nodes[i - 1], road_nodes[i]);
  }
}

RoadNode Roads::added_road_node(PlanePoint at, bool on_ground) {
  return {.key = std::uint64_t{1} << 32 | added_road_nodes_++,
          .at = at,
          .height_m = static_cast<float>(elevation_.height_m(at)),
          .on_ground = on_ground};
}

void Roads::add_segment(const Feature& feature, const RoadNode& from, const RoadNode& to) {
  const double length_m = distance(from.at, to.at);
  const auto grade = static_cast<float>((to.height_m - from.height_m) / length_m);
  added_.push_back(
      {.index = static_cast<std::uint32_t>(network_.segments().size() + added_.size()),
       .feature = &feature,
       .from = from,
       .to = to,
       .intervals = intervals(length_m),
       .grade = std::isfinite(grade) ? std::clamp(grade, -kSteepestAddedGrade, kSteepestAddedGrade) : 0});
}

void Roads::join_to_nearest_road(const RoadNode& end, const Feature& feature) {
  const std::vector<RoadSegment> roads = near(PlaneBox{end.at, end.at}.grown(kJoinM));
  const auto gap = [&](const RoadSegment& road) {
    const bool connectable = road.feature->level == Level::kGround && road.feature != &feature;
    return connectable ? squared_distance(road.segment(), end.at) : std::numeric_limits<double>::infinity();
  };
  const auto nearest = std::ranges::min_element(roads, {}, gap);
  if (nearest == roads.end() || gap(*nearest) > kJoinM * kJoinM) {
    return;
  }
  const int interval = nearest->interval_at(nearest_fraction(nearest->segment(), end.at));
  for (const auto& [from, to] :
       {std::pair(road_node(*nearest, interval), end), std::pair(end, road_node(*nearest, interval + 1))}) {
    add_segment(*nearest->feature, from, to);
    added_.back().forward = nearest->forward;
    added_.back().backward = nearest->backward;
  }
}

}  // namespace overland
