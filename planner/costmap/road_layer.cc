#include "planner/costmap/road_layer.h"

#include <algorithm>

namespace overland {
namespace {

constexpr double kLeastHalfWidthM = 1.6;

// A vehicle this near the middle of a road looks to be driving along it, and so to be breaking its rules.
constexpr double kVergeM = 8;

// The distance from a centre line within which a mover has a wheel on the road or railway.
double reach_m(const Feature& line, const Mobility& mobility) {
  return std::min(std::max(line.road().carriageway_m / 2.0, kLeastHalfWidthM) + mobility.width_m / 2,
                  kLostSpanMarginM);
}

}  // namespace

// The obstacle edge for a road or railway, with its segment still unset. It has no hazards if the feature
// does not hinder travel off road.
ObstacleEdge RoadLayer::edge_for(FeatureIndex index) const {
  const Feature& line = permissions_.world().features().all()[index];
  if ((line.kind != Kind::kRoad && line.kind != Kind::kRailway) || line.level == Level::kTunnel ||
      line.is_ferry()) {
    return {};
  }
  const Rules& rules = permissions_.rules();
  const bool is_lost = permissions_.is_closed(index);
  if (is_lost && line.level == Level::kBridge) {
    return {.radius_m = kLostSpanMarginM, .hazards = kLostSpan, .feature = &line};
  }
  const bool is_fenced = rules.is_limited_access(line) && line.level == Level::kGround;
  const bool is_barred_by_rule = rules.travels_on(line) && !permissions_.mobility().pedestrian;
  return {.radius_m = std::max(reach_m(line, permissions_.mobility()), is_barred_by_rule ? kVergeM : 0),
          .hazards = is_lost || is_fenced || rules.bars_surface(line) ? kClosedRoad : Hazards{0},
          .feature = &line,
          .penalty_s = is_fenced ? kLastResortS : 0};
}

// Whether the overlay has laid a road beside a lost bridge. If so, the ground there must stay open, so that
// the new road can be reached.
bool RoadLayer::is_replaced(const PlaneSegment& span) const {
  return std::ranges::any_of(permissions_.overlay().added_roads, [&](const AddedRoad& road) {
    return within(span, {frame_.to_plane(road.points.front()), frame_.to_plane(road.points.back())},
                  kLostSpanMarginM);
  });
}

void RoadLayer::add_to(CostmapTile& map_tile, const PlaneBox& box) {
  const Network& network = permissions_.world().network();
  if (network.segments().empty() || !permissions_.may_leave_roads()) {
    return;
  }
  segments_.clear();
  network.segments_in(box_under(frame_, box.grown(kLostSpanMarginM)), segments_);
  ObstacleEdge of_feature;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    const Segment& segment = network.segments()[segments_[i]];
    if (i == 0 || segment.feature != network.segments()[segments_[i - 1]].feature) {
      of_feature = edge_for(segment.feature);
    }
    if (of_feature.hazards == 0) {
      continue;
    }
    ObstacleEdge edge = of_feature;
    edge.segment = {frame_.to_plane(network.vertices()[segment.from].position),
                    frame_.to_plane(network.vertices()[segment.to].position)};
    if (edge.hazards == kLostSpan && is_replaced(edge.segment)) {
      edge.hazards = kClosedRoad;
      edge.radius_m = reach_m(*edge.feature, permissions_.mobility());
    }
    if (PlaneBox::around(edge.segment.from, edge.segment.to).grown(edge.radius_m).overlaps(box)) {
      map_tile.obstacle_edges.push_back(edge);
    }
  }
}

}  // namespace overland
