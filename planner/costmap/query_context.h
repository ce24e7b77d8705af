#pragma once

#include <memory>
#include <optional>

#include "planner/costmap/roads.h"
#include "planner/costmap/search_area.h"
#include "planner/costmap/segment_pricer.h"
#include "planner/metrics/registry.h"
#include "planner/model/request.h"

namespace overland {

// How finely the ground is looked at.
struct Resolution {
  double node_spacing_m = 10;
  double road_node_spacing_m = 10;
  double oversampling = 1;  // Heights are read this many times to a node spacing or cell, whichever is less.
  bool thins_roads =
      false;  // To about the node spacing. Routes then only show the way, and are never delivered.
};

// A world as one mover meets it in one plane: what every stage of planning asks about heights, obstacles,
// lines and prices. It fills lazily, so it serves one thread at a time; no answer depends on what came
// before.
class QueryContext {
 public:
  // The world, the metrics and the mover must outlive this. Throws Failure for an unknown metric, parameter
  // or feature id. A relief of the same world and frame may be shared with other grounds on the same thread.
  QueryContext(const World& on_world, const MetricRegistry& metrics, const Mover& mover,
               const Frame& in_frame, const Resolution& at_resolution, const SearchArea& in_area = {},
               std::shared_ptr<ElevationSampler> shared = nullptr);
  QueryContext(const QueryContext&) = delete;
  QueryContext& operator=(const QueryContext&) = delete;

  // The same at another resolution.
  std::unique_ptr<QueryContext> at(const Resolution& other) const;

  // The same with nodes several times closer, for leading a walled-in end out. It is kept, since routes
  // across it point to its added roads.
  QueryContext& finer();

  // Whether the entity may stand here, off road. Slopes apart.
  bool is_open(PlanePoint point);

  // Whether a closed zone shuts a leg along a line.
  bool is_closed(const PlaneSegment& segment);

  // What a node spacing of level, open ground costs: the yardstick for cost units and tolerances.
  const SegmentPrice& typical_step();

  std::size_t memory_bytes() const {
    return costmap.memory_bytes() + (finer_ ? finer_->costmap.memory_bytes() : 0);
  }

  const World& world;
  const Frame frame;
  const Resolution resolution;
  const SearchArea area;
  const Grid grid;
  const Permissions permissions;
  const SlopeLimits slope_limits;
  const std::unique_ptr<PathMetric> metric;
  const std::shared_ptr<ElevationSampler> shared_elevation;
  ElevationSampler& elevation;
  Costmap costmap;
  Roads roads;
  StepPricer steps;
  SegmentPricer segments;

 private:
  const MetricRegistry& metrics_;
  const Mover& mover_;
  std::optional<SegmentPrice> typical_step_;
  std::unique_ptr<QueryContext> finer_;
};

}  // namespace overland
