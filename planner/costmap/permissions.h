#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/error.h"
#include "planner/costmap/rules.h"
#include "planner/costmap/turn_restrictions.h"
#include "planner/model/request.h"
#include "planner/sight/sight.h"
#include "terrain/world.h"

namespace overland {

// The type of a road that an overlay adds: "road", or one of the world's classes of road.
Expected<TypeIndex> added_road_type(const World& world, const std::string& name);

// What a search minimises.
enum class Objective : std::uint8_t { kMetricCost, kTime, kLength };

// A circle that a plan stays out of, because a finished route broke a limit there.
struct KeepOut {
  Geocentric centre;
  double radius_m = 0;
  bool closes_roads = false;
  // If set, the path validator also tests every move near the circle as it is priced.
  bool marks_rough_ground = false;
};

// Where a mover may go in a world: its profile's rules, its move type and its side's overlay. It belongs to
// no plane. Copies share what is large, and are thread-safe.
class Permissions {
 public:
  // The world must outlive this. Throws Failure if the overlay names a feature or type that the world lacks,
  // or has an observer off the terrain.
  Permissions(const World& world, const Mover& mover);

  const World& world() const { return shared_->world; }
  const Mover& mover() const { return shared_->mover; }
  const Mobility& mobility() const { return mover().mobility; }
  const Rules& rules() const { return shared_->rules; }
  const TurnRestrictions& turn_restrictions() const { return shared_->turn_restrictions; }
  const Overlay& overlay() const;
  const Sight& sight() const { return shared_->sight; }
  MoveType move_type() const { return mover().move_type; }
  Objective objective() const { return objective_; }

  bool may_leave_roads() const { return move_type() != MoveType::kRoadsOnly; }
  // Whether it may not leave them, or pays to.
  bool keeps_to_roads() const { return !may_leave_roads() || mobility().verge_penalty_s > 0; }
  bool is_closed(FeatureIndex feature) const { return std::ranges::binary_search(shared_->closed, feature); }

  // One feature for each road that the overlay adds. They last as long as any copy of this object, so routes
  // may point to them.
  std::span<const Feature> added_roads() const { return shared_->added_roads; }

  // Whether one of the overlay's zones applies. All do, except those that the mover is escaping from.
  bool heeds(const Zone& zone) const { return std::ranges::find(lifted_, &zone) == lifted_.end(); }
  std::span<const KeepOut> keep_outs() const { return keep_outs_; }

  void lift(const Zone& zone) { lifted_.push_back(&zone); }
  void add(const KeepOut& keep_out) { keep_outs_.push_back(keep_out); }
  void minimise(Objective objective) { objective_ = objective; }

 private:
  struct Shared {
    Shared(const World& on_world, Mover of_mover);

    const World& world;
    const Mover mover;
    const Rules rules;
    const TurnRestrictions turn_restrictions;
    const Sight sight;
    std::vector<FeatureIndex> closed;  // Sorted.
    std::vector<Feature> added_roads;
  };

  std::shared_ptr<const Shared> shared_;
  Objective objective_;
  std::vector<const Zone*> lifted_;
  std::vector<KeepOut> keep_outs_;
};

}  // namespace overland
