#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "engine/dispatch/call.h"
#include "engine/dispatch/live_plans.h"
#include "engine/dispatch/scheduler.h"
#include "engine/dispatch/transport.h"
#include "engine/engine.h"

namespace overland {

constexpr std::size_t kDefaultQueue = 10'000;

struct DispatcherOptions {
  int workers = 1;
  std::size_t queue = kDefaultQueue;                     // Calls that may be live beyond one for each worker.
  std::function<void(const CallRecord&)> on_call_ended;  // Called from any thread. May be empty.
};

// Offers an engine's calls as bytes, whatever carries them: it parses, queues and answers. Thread-safe.
class Dispatcher {
 public:
  // The engine must outlive it.
  Dispatcher(Engine& engine, DispatcherOptions options);
  ~Dispatcher();  // Cancels what is live, and waits for it to end.

  // Takes a call, which ends with exactly one Replier::finish(), perhaps before this returns.
  std::shared_ptr<Call> start(const Method& method, std::string_view request, Envelope envelope,
                              Replier& replier);

  // Runs a job on a worker, on the Scheduler's terms and within the memory budget. The control's
  // `on_progress` is the scheduler's checkpoint, and throws Failure if memory runs out.
  void submit(std::function<void(const Control&)> job, std::stop_token stop);

  // From now on refuses new work with UNAVAILABLE. Waits for live calls, and after `grace` cancels them with
  // the same status.
  void drain(std::chrono::milliseconds grace);
  bool is_draining() const;
  std::size_t live_calls() const;

  const DispatcherOptions& options() const { return options_; }
  Engine& engine() const { return engine_; }
  LivePlans& live_plans() { return live_plans_; }
  Scheduler& scheduler() { return scheduler_; }

 private:
  friend class Call;

  void receive(Call& call, std::string_view request);
  void admit(Call& call, std::size_t bytes);
  void release(Call& call);
  void retire(Call& call);

  Engine& engine_;
  const DispatcherOptions options_;
  LivePlans live_plans_;

  mutable std::mutex mutex_;
  std::condition_variable all_ended_;
  std::unordered_map<const Call*, std::shared_ptr<Call>> live_;
  std::size_t admitted_ = 0;
  bool draining_ = false;

  Scheduler scheduler_;  // Last, so that its threads end before anything they use.
};

}  // namespace overland
