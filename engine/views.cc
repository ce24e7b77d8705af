#include "engine/views.h"

#include "planner/sight/sight.h"
#include "planner/sight/view.h"

namespace overland {

void Views::add_to(Mover& mover, const World& world, const Control& control) {
  add_views(mover, [&](const Viewpoint& viewpoint) { return find(world, viewpoint, control); }, control);
}

std::shared_ptr<const View> Views::find(const World& world, const Viewpoint& viewpoint,
                                        const Control& control) {
  const auto& [surface, eye_height_m, range_m] = viewpoint;
  const Key key{{surface.x, surface.y, surface.z, eye_height_m, range_m}, world.version()};
  std::unique_lock lock(mutex_);
  if (const auto* kept = kept_.find(key)) {
    return *kept;
  }
  lock.unlock();
  auto made = std::make_shared<const View>(world, viewpoint, control);
  lock.lock();
  kept_.insert(key, std::move(made), View::memory_bytes(viewpoint));
  // Another thread may have made it meanwhile, and all are to share one.
  std::shared_ptr<const View> view = *kept_.find(key);
  kept_.trim();
  return view;
}

void Views::drop_all() {
  const std::scoped_lock lock(mutex_);
  kept_.take_if([](const auto&) { return true; });
}

std::size_t Views::memory_bytes() const {
  const std::scoped_lock lock(mutex_);
  return kept_.bytes();
}

}  // namespace overland
