#pragma once

#include <memory>
#include <optional>

#include "planner/search/crossing.h"
#include "planner/stretch.h"

namespace overland {

// The same mover, without the closed zones that hold a point. Empty if none does.
std::optional<Mover> with_zones_lifted(const Mover& mover, const Frame& frame, PlanePoint point);

// The shortest passable way out of the closed zones that hold a start.
class Escape {
 public:
  // Empty unless a closed zone of `ground` holds the point. The references must outlive the result.
  static std::optional<Escape> from(PlanePoint start, Ground& ground, const MetricRegistry& metrics,
                                    const Mover& mover);

  // Where the start is located: the same ground with those zones lifted.
  Ground& inside() const { return *stretch_.ground; }

  struct WayOut {
    Stretch stretch;
    End exit;  // On the ground that has the zones.
    double cost = 0;
  };

  // To the nearest exit that `accept` agrees to.
  std::optional<WayOut> find(const End& start, const std::function<bool(const End&)>& accept,
                             Effort& effort) const;

 private:
  Escape(Ground& outside, const MetricRegistry& metrics, Mover lifted);

  Ground* outside_;
  const MetricRegistry* metrics_;
  Stretch stretch_;
};

}  // namespace overland
