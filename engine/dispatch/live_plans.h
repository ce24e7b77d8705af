#pragma once

#include <map>
#include <mutex>
#include <stop_token>
#include <string>
#include <utility>

namespace overland {

// The queued and running plans that have an id. Thread-safe.
class LivePlans {
  using Plans = std::multimap<std::pair<std::string, std::string>, std::stop_source>;

 public:
  // Keeps a plan on the list for as long as it exists.
  class Listing {
   public:
    Listing(LivePlans& list, const std::string& caller, const std::string& plan_id, std::stop_source stop);
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;
    ~Listing();

   private:
    LivePlans& list_;
    Plans::iterator place_;
  };

  // Stops this caller's plans with this id, and no one else's. False if there are none.
  bool interrupt(const std::string& caller, const std::string& plan_id);

 private:
  std::mutex mutex_;
  Plans plans_;
};

}  // namespace overland
