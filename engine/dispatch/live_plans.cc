#include "engine/dispatch/live_plans.h"

#include <vector>

namespace overland {

LivePlans::Listing::Listing(LivePlans& list, const std::string& caller, const std::string& plan_id,
                            std::stop_source stop)
    : list_(list) {
  const std::lock_guard lock(list_.mutex_);
  place_ = list_.plans_.emplace(std::pair(caller, plan_id), std::move(stop));
}

LivePlans::Listing::~Listing() {
  const std::lock_guard lock(list_.mutex_);
  list_.plans_.erase(place_);
}

bool LivePlans::interrupt(const std::string& caller, const std::string& plan_id) {
  std::vector<std::stop_source> found;
  {
    const std::lock_guard lock(mutex_);
    for (auto [plan, end] = plans_.equal_range({caller, plan_id}); plan != end; ++plan) {
      found.push_back(plan->second);
    }
  }
  // Stopping runs callbacks, which must not find the list locked.
  for (std::stop_source& stop : found) {
    stop.request_stop();
  }
  return !found.empty();
}

}  // namespace overland
