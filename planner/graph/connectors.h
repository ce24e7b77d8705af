#pragma once

#include <array>
#include <span>

#include "planner/costmap/query_context.h"
#include "planner/graph/graph_options.h"

namespace overland {

// A move off road from a road node to a grid node or road node beside it, no longer than a grid edge.
struct Connector {
  struct End {
    PlanePoint at;
    const Surface* surface = nullptr;  // Of the nearest node.
    float height_m = 0;                // Of the ground.
  };

  End from;
  End to;
  float penalty = 0;  // For what it crosses. kRefused if an obstacle blocks it.
};

// Prices connectors as SegmentPricer would, but both ways at once and from ends that are known, which is
// several times quicker.
class ConnectorPricer {
 public:
  static constexpr std::size_t kMostAtOnce = 128;

  // The context must outlive this.
  explicit ConnectorPricer(QueryContext& context) : context_(context) {}

  // For connectors over elevation cells of this size: the cost of each from its first end, and then from its
  // second. Valid until the next call.
  std::span<const float> price(std::span<const Connector> connectors, const CellSize& cell,
                               SearchDirection search_direction);

 private:
  // A connector that has steps left to price.
  struct Walk {
    PlanePoint at;
    PlanePoint step;
    PlanePoint aside;  // From a step's middle to where the ground on its right is read.
    float height_m;    // At the point reached so far.
    float step_m;
    int steps_left;
    int connector;
  };

  Walk begin(const Connector& connector, int number, const CellSize& cell, double width_m);
  void describe_surfaces(std::span<const Connector> connectors, std::span<const Walk> walks);
  void measure_rises(std::span<const Connector> connectors, std::span<Walk> walks);
  void measure_side_slopes(std::span<const Walk> walks);
  void place(std::span<const Walk> walks);

  QueryContext& context_;
  std::array<float, 2 * kMostAtOnce> costs_;
};

}  // namespace overland
