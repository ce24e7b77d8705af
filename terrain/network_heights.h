#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "terrain/world.h"

namespace overland {

// The heights and grades of a world's network, worked out as they are asked for. Thread-safe.
class NetworkHeights {
 public:
  explicit NetworkHeights(const World& world);

  SegmentHeights of(SegmentIndex segment);

 private:
  float height_m(VertexIndex vertex);
  std::optional<float> ground_m(VertexIndex vertex) const;
  void interpolate_around(VertexIndex start);
  float grade(SegmentIndex segment);

  // A place along a line, measured from the middle of a segment.
  struct Station {
    double distance_m = 0;
    double height_m = 0;
  };
  Station walk(SegmentIndex segment, VertexIndex towards, double reach_m);

  const World* world_;
  const Network* network_;
  double grade_reach_m_;
  std::vector<std::atomic<float>> heights_m_;
  std::vector<std::atomic<float>> grades_;
  std::mutex interpolating_;
};

}  // namespace overland
