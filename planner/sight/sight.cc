#include "planner/sight/sight.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "planner/sight/view.h"

namespace overland {
namespace {

std::span<const Observer> observers_of(const Mover& mover) {
  return mover.overlay ? mover.overlay->observers : std::span<const Observer>();
}

// Null if the mover lacks it.
std::shared_ptr<const View> view_from(const Viewpoint& viewpoint, const Mover& mover) {
  const auto found =
      std::ranges::find_if(mover.views, [&](const auto& view) { return view->viewpoint() == viewpoint; });
  return found == mover.views.end() ? nullptr : *found;
}

}  // namespace

Sight::Sight(const World& world, const Mover& mover) : mover_height_m_(mover.mobility.height_m) {
  if (observers_of(mover).empty()) {
    return;
  }
  Mover watched{.overlay = mover.overlay, .views = mover.views};
  add_views(watched, world, {.memory_limit_bytes = std::numeric_limits<std::size_t>::max()});
  for (const Observer& observer : observers_of(mover)) {
    watches_.push_back({view_from(observer.viewpoint, watched), static_cast<float>(observer.cost_factor)});
  }
  std::ranges::stable_sort(watches_, std::greater(), &Watch::cost_factor);
}

bool Sight::sees(Geocentric surface, double ground_m) const {
  return std::ranges::any_of(
      watches_, [&](const Watch& watch) { return watch.view->sees(surface, ground_m + mover_height_m_); });
}

void add_views(Mover& mover, const ViewSource& source, const Control& control) {
  if (const std::size_t bytes = view_bytes(mover); bytes > control.memory_limit_bytes) {
    throw Failure(ErrorKind::kOverLimit,
                  fmt::format("overlay.observers: their views need {} MB, over the {} MB that one plan may "
                              "use; give fewer, or shorter ranges",
                              (bytes >> 20) + 1, control.memory_limit_bytes >> 20));
  }
  const std::span<const Observer> observers = observers_of(mover);
  for (std::size_t i = 0; i < observers.size(); ++i) {
    try {
      if (!view_from(observers[i].viewpoint, mover)) {
        mover.views.push_back(source(observers[i].viewpoint));
      }
    } catch (const Failure& failure) {
      if (failure.error().field.empty()) {
        throw;
      }
      throw Failure(failure.error().inside(fmt::format("overlay.observers[{}]", i)));
    }
  }
}

void add_views(Mover& mover, const World& world, const Control& control) {
  add_views(
      mover, [&](const Viewpoint& viewpoint) { return std::make_shared<View>(world, viewpoint, control); },
      control);
}

Mover without_observers(Mover mover) {
  if (!observers_of(mover).empty()) {
    auto overlay = std::make_shared<Overlay>(*mover.overlay);
    overlay->observers.clear();
    mover.overlay = std::move(overlay);
    mover.views.clear();
  }
  return mover;
}

std::size_t view_bytes(const Mover& mover) {
  std::size_t bytes = 0;
  for (const Observer& observer : observers_of(mover)) {
    bytes += View::memory_bytes(observer.viewpoint);
  }
  return bytes;
}

}  // namespace overland
