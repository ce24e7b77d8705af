#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/control.h"
#include "planner/model/request.h"
#include "terrain/world.h"

namespace overland {

// Where the observers of a mover's overlay would see it: where any of them sees its top. Immutable and
// thread-safe.
class Sight {
 public:
  struct Watch {
    std::shared_ptr<const View> view;
    float cost_factor = 1;
  };

  // Works out the views that the mover lacks. Throws Failure as add_views() does.
  Sight(const World& world, const Mover& mover);

  std::span<const Watch> watches() const { return watches_; }  // The costliest is first.
  double mover_height_m() const { return mover_height_m_; }

  // The mover stands `ground_m` above `surface`, which is on the ellipsoid. False if that is NaN.
  bool sees(Geocentric surface, double ground_m) const;

 private:
  std::vector<Watch> watches_;
  double mover_height_m_;
};

// Gives a view from the mover's world, perhaps one that was kept. Throws as View's constructor does.
using ViewSource = std::function<std::shared_ptr<const View>(const Viewpoint&)>;

// Fills in a mover's `views`. Throws Interrupted; or Failure, naming a field from "overlay" down, if an
// observer is off the terrain or the views would pass the memory limit.
void add_views(Mover& mover, const ViewSource& source, const Control& control);
// The same, with each view worked out afresh.
void add_views(Mover& mover, const World& world, const Control& control);

// For work in which costs do not count, and so no view is needed.
Mover without_observers(Mover mover);

// What the views of a mover's observers take.
std::size_t view_bytes(const Mover& mover);

}  // namespace overland
