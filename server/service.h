#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "planner/fields/cache.h"
#include "server/call.h"
#include "server/live_plans.h"
#include "server/memory_budget.h"
#include "server/overlay_store.h"
#include "server/scheduler.h"
#include "server/tokens.h"
#include "server/transport.h"
#include "server/worlds.h"

namespace overland {

constexpr std::size_t kDefaultQueue = 10'000;

struct ServiceOptions {
  int workers = 1;
  std::size_t queue = kDefaultQueue;  // Calls that may be live beyond one for each worker.
  MemoryShares memory;
  Tokens tokens;
  std::function<void(const CallRecord&)> on_call_ended;  // Called from any thread. May be empty.
};

// Overland's calls, whatever carries them: checks who is calling, parses, queues and answers. Thread-safe.
class Service {
 public:
  // The worlds must outlive it.
  Service(const Worlds& worlds, ServiceOptions options);
  ~Service();  // Cancels what is live, and waits for it to end.

  // Takes a call, which ends with exactly one Replier::finish(), perhaps before this returns.
  std::shared_ptr<Call> start(const Method& method, std::string_view request, Envelope envelope,
                              Replier& replier);

  // From now on refuses new work with UNAVAILABLE. Waits for live calls, and after `grace` cancels them with
  // the same status.
  void drain(std::chrono::milliseconds grace);
  bool is_draining() const;
  std::size_t live_calls() const;

  const ServiceOptions& options() const { return options_; }
  const Worlds& worlds() const { return worlds_; }
  LivePlans& live_plans() { return live_plans_; }
  Scheduler& scheduler() { return scheduler_; }
  OverlayStore& overlays() { return overlays_; }
  FieldCache& fields();

  // Drops the idle fields of worlds that a reload has replaced, so that those worlds can be freed.
  void forget_old_worlds();

 private:
  friend class Call;

  void receive(Call& call, std::string_view request);
  void admit(Call& call, std::size_t bytes);
  void release(Call& call);
  void retire(Call& call);

  const Worlds& worlds_;
  const ServiceOptions options_;
  LivePlans live_plans_;
  OverlayStore overlays_;
  FieldCache fields_;

  mutable std::mutex mutex_;
  std::condition_variable all_ended_;
  std::unordered_map<const Call*, std::shared_ptr<Call>> live_;
  std::size_t admitted_ = 0;
  std::size_t admitted_bytes_ = 0;
  bool draining_ = false;

  Scheduler scheduler_;  // Last, so that its threads end before anything they use.
};

}  // namespace overland
