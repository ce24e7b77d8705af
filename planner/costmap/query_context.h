#pragma once

#include <memory>

#include "planner/costmap/costmap.h"
#include "planner/costmap/resolution.h"
#include "planner/costmap/roads.h"
#include "planner/costmap/search_area.h"
#include "planner/costmap/segment_pricer.h"
#include "planner/metrics/registry.h"

namespace overland {

// Who moves, in which plane, and how finely the ground is read. Small, and cheap to copy.
struct QuerySettings {
  const MetricRegistry* metrics = nullptr;
  Permissions permissions;
  Frame frame;
  Resolution resolution;
  SearchArea area;
};

// The parts that say what one mover may cross in one plane, and at what price. They fill lazily and can grow
// large, so a context serves one thread at a time. No answer depends on what was asked before.
class QueryContext : public QuerySettings {
 public:
  // Throws Failure for an unknown metric or parameter. Contexts of one world and frame on one thread may
  // share a sampler, and so its pages.
  explicit QueryContext(QuerySettings settings, std::shared_ptr<ElevationSampler> shared = nullptr);
  QueryContext(const QueryContext&) = delete;
  QueryContext& operator=(const QueryContext&) = delete;

  // The same plane, at another resolution or with other permissions.
  std::unique_ptr<QueryContext> at(const Resolution& other) const;
  std::unique_ptr<QueryContext> with(Permissions other) const;

  // A metric that charges for turns needs a state for each direction, so it keeps to eight.
  int directions() const { return steps.charges_turns() ? kFan : resolution.directions; }

 private:
  std::shared_ptr<ElevationSampler> shared_elevation_;

 public:
  const Grid grid;
  ElevationSampler& elevation;
  SlopeSampler slopes;
  Costmap costmap;
  Roads roads;
  StepPricer steps;
  SegmentPricer segments;
};

// The context's permissions, without the closed zones that hold a point. Empty if none does.
std::optional<Permissions> with_zones_lifted(const QueryContext& context, PlanePoint point);

}  // namespace overland
