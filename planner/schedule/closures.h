#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/control.h"
#include "planner/model/request.h"
#include "planner/schedule/block.h"
#include "terrain/world.h"

namespace overland {

// Which closures a plan keeps out of at all times, by their Block::cause.
using Avoided = std::set<std::size_t>;

// The zones and features that a mover's overlay closes, or makes dearer, for a time. Thread-safe.
class Closures {
 public:
  // The world must outlive this.
  Closures(const World& world, const Mover& mover);

  std::span<const Closure> all() const { return overlay_->closures; }

  // The mover, with some closures in force at all times and without the others.
  Mover mover_avoiding(const Avoided& avoided) const;

  // Where segments meet the closures that are not avoided. A segment on a road that is not known is taken to
  // follow any that it is near. Throws Interrupted.
  std::vector<Block> blocks_on(std::span<const CourseSegment> segments, const Avoided& avoided,
                               const Control& control) const;

  // Such as `the zone that is closed until 3600 s`.
  std::string describe(std::size_t closure) const;

 private:
  void add_zones(std::span<const CourseSegment> run, const Frame& frame, std::vector<Block>& blocks) const;
  void add_features(std::span<const CourseSegment> run, const Frame& frame, std::vector<Block>& blocks) const;

  const World& world_;
  Mover mover_;
  std::shared_ptr<const Overlay> overlay_;  // Never null.
  std::vector<std::size_t> zones_;          // Into the closures, in the order of the index.
  BoxIndex zone_index_;
  std::multimap<FeatureIndex, std::size_t> by_feature_;
};

}  // namespace overland
