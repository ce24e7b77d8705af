#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "planner/costmap/permissions.h"
#include "planner/costmap/resolution.h"
#include "terrain/elevation_sampler.h"
#include "terrain/geo/frame.h"
#include "terrain/thinned_network.h"

namespace overland {

// How far from its centre line an entity still stands on a road.
constexpr double kOnRoadM = 2.5;

// A node on a road.
struct RoadNode {
  std::uint64_t key = 0;  // The same in every tile, and for every road that meets here.
  PlanePoint at;
  float height_m = 0;     // NaN off the terrain.
  bool on_ground = true;  // Else it cannot be joined from the side.
};

// A straight part of a feature that the entity follows, cut into equal intervals by road nodes.
struct RoadSegment {
  std::uint32_t index = 0;
  const Feature* feature = nullptr;
  RoadNode from;  // With the network's heights.
  RoadNode to;
  int intervals = 1;
  float grade = 0;
  float winding = 1;  // Its true length over the straight one. Above 1 only in a thinned network.
  bool forward = true;
  bool backward = true;
  bool runs_on = false;  // Whether the next segment continues its feature, and no other meets them there.

  PlaneSegment segment() const { return {from.at, to.at}; }
  int interval_at(double fraction) const {
    return std::min(intervals - 1, static_cast<int>(fraction * intervals));
  }

  // The first and last intervals that may come within a radius of a point.
  std::pair<int, int> intervals_near(PlanePoint centre, double radius_m) const;

  // The road node that begins an interval, or past the last one ends the road. It has the network's height.
  RoadNode road_node(int interval) const;
  float height_m(double fraction) const;
};

// The preferred features of a world and an overlay, in one plane.
class Roads {
 public:
  // The references must outlive this. A thinned network, if given, stands in for the world's.
  Roads(const World& world, const Frame& frame, const Permissions& permissions, ElevationSampler& elevation,
        const Resolution& resolution, const ThinnedNetwork* thinned);

  bool empty() const { return !follows_network_ && added_.empty() && widest_gap_m_ == 0; }
  // How far from a road an entity may be and still stand on it.
  double on_road_m() const { return thinned_ != nullptr ? thinned_->tolerance_m() : kOnRoadM; }
  double road_node_spacing_m() const { return road_node_spacing_m_; }

  // The roads whose bounds reach into a box, by rising index. Those closed both ways come only on request.
  std::vector<RoadSegment> near(const PlaneBox& box, bool with_closed = false);
  bool is_added(const RoadSegment& road) const { return road.index >= network_.segments().size(); }

  // Visits at least the roads within four corners, each as part of a run of points. Reads no heights.
  using RunVisitor = std::function<void(std::span<const PlanePoint>, const Feature&)>;
  void for_each_within(const std::array<PlanePoint, 4>& corners, const RunVisitor& visit);

  // Gives the ground's height to the road nodes that stand on it. Across a void they keep the network's.
  // Returns the ground's own height at each.
  std::vector<float> set_ground_heights(std::span<RoadNode> road_nodes);

  // RoadSegment::road_node, with the ground's height if it stands on the ground.
  RoadNode road_node(const RoadSegment& road, int interval);

  // The height of the ground, or of a bridge or tunnel, or one interpolated across a void.
  float height_m(const RoadSegment& road, double fraction, PlanePoint at, bool on_ground);

 private:
  void add_gaps(const PlaneBox& box, std::vector<RoadSegment>& roads);
  void add_road(const AddedRoad& road, const Feature& feature);
  void add_segment(const Feature& feature, const RoadNode& from, const RoadNode& to);
  void join_to_nearest_road(const RoadNode& end, const Feature& feature);
  RoadNode added_road_node(PlanePoint at, bool on_ground);
  int intervals(double length_m) const;
  bool takes_height(PlanePoint at, float ground_m);

  const World& world_;
  const ThinnedNetwork* thinned_;  // May be null.
  const Network& network_;
  const Frame& frame_;
  const Permissions& permissions_;
  ElevationSampler& elevation_;
  double road_node_spacing_m_;
  bool follows_network_;
  double widest_gap_m_ = 0;  // Zero if gaps get no nodes.

  std::vector<RoadSegment> added_;
  std::uint64_t added_road_nodes_ = 0;
  std::vector<SegmentIndex> found_;
};

}  // namespace overland
