#pragma once

#include <memory>
#include <optional>

#include "planner/ground/legs.h"
#include "planner/ground/lines.h"
#include "planner/ground/region.h"
#include "planner/metrics/registry.h"
#include "planner/request.h"

namespace overland {

// How finely the ground is looked at.
struct Resolution {
  double node_spacing_m = 10;
  double post_spacing_m = 10;
  double oversampling = 1;  // Heights are read this many times to a node spacing or cell, whichever is less.
  bool thins_lines =
      false;  // To about the node spacing. Routes then only show the way, and are never delivered.
};

// A world as one mover meets it in one plane: what every stage of planning asks about heights, obstacles,
// lines and prices. It fills lazily, so it serves one thread at a time; no answer depends on what came
// before.
class Ground {
 public:
  // The world, the metrics and the mover must outlive this. Throws Failure for an unknown metric, parameter
  // or feature id. A relief of the same world and frame may be shared with other grounds on the same thread.
  Ground(const World& on_world, const MetricRegistry& metrics, const Mover& mover, const Frame& in_frame,
         const Resolution& at_resolution, const Region& in_region = {},
         std::shared_ptr<Relief> shared = nullptr);
  Ground(const Ground&) = delete;
  Ground& operator=(const Ground&) = delete;

  // The same at another resolution.
  std::unique_ptr<Ground> at(const Resolution& other) const;

  // The same with nodes several times closer, for leading a walled-in end out. It is kept, since routes
  // across it point to its added roads.
  Ground& finer();

  // Whether the entity may stand here, off road. Slopes apart.
  bool is_open(PlanePoint point);

  // Whether a closed zone shuts a leg along a line.
  bool is_shut(const PlaneSegment& leg);

  // What a node spacing of level, open ground costs: the yardstick for cost units and tolerances.
  const LegPrice& typical_step();

  std::size_t memory_bytes() const {
    return scenery.memory_bytes() + (finer_ ? finer_->scenery.memory_bytes() : 0);
  }

  const World& world;
  const Frame frame;
  const Resolution resolution;
  const Region region;
  const Grid grid;
  const Permissions permissions;
  const SlopeLimits slope_limits;
  const std::unique_ptr<PathMetric> metric;
  const std::shared_ptr<Relief> shared_relief;
  Relief& relief;
  Scenery scenery;
  Lines lines;
  StepPricer steps;
  LegPricer legs;

 private:
  const MetricRegistry& metrics_;
  const Mover& mover_;
  std::optional<LegPrice> typical_step_;
  std::unique_ptr<Ground> finer_;
};

}  // namespace overland
