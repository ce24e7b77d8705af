#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>

namespace overland {

struct SchedulerOptions {
  int workers = 1;    // How many jobs run at once.
  int long_jobs = 2;  // How many long jobs may be under way, running or paused. Each holds its memory.
  std::chrono::steady_clock::duration slice =
      std::chrono::milliseconds(20);  // A job that outlasts it is long.
};

struct SchedulerLoad {
  std::size_t running = 0;
  std::size_t waiting = 0;  // Not yet started, or paused.
};

// Runs jobs on a Boost.Asio pool so that long ones cannot starve short ones, nor short ones long.
// Thread-safe.
//
// Jobs start in order. One that outlasts its slice is long: at its checkpoints it takes turns with the other
// long jobs, and shares the workers with new ones. If too many are under way already, it is unwound instead,
// and run again from its start once there is room.
class Scheduler {
 public:
  // A job calls this often. It may block, so the job must hold no lock that another job could want. It may
  // throw something that is not a std::exception, which the job must let pass.
  using Checkpoint = std::function<void()>;
  // Throws nothing of its own. Whatever it does before its last checkpoint must bear repeating.
  using Job = std::function<void(const Checkpoint&)>;

  explicit Scheduler(const SchedulerOptions& options);
  ~Scheduler();  // Waits for every job.

  // The job runs to its end exactly once. If it is stopped while it waits, it runs or resumes at once with
  // no worker, and must then return promptly.
  void submit(Job job, std::stop_token stop);

  SchedulerLoad load() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace overland
