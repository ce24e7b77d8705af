#include "engine/dispatch/scheduler.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/asio/defer.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

namespace overland {
namespace {

using Clock = std::chrono::steady_clock;

// The first slice of a job that proves long is charged this many times over. Long jobs then finish faster
// than new ones join them, and little work is thrown away even when the queue is full of them.
constexpr int kPromotionCharge = 3;

// Unwinds a job that has become long when there is no room for another.
struct Postponed {};

struct Entry;
using Queue = std::list<std::shared_ptr<Entry>>;

struct Entry {
  Scheduler::Job job;
  std::stop_token stop;

  Queue* queue = nullptr;  // The one it waits in, if any.
  Queue::iterator place;
  bool has_worker = false;
  bool is_long = false;
  bool is_paused = false;  // Its thread waits in a checkpoint.
  std::condition_variable resumed;
  Clock::time_point turn_began;
  Clock::time_point accounted_until;

  // Declared last, so that its destructor waits for a running callback while the other members still exist.
  std::optional<std::stop_callback<std::function<void()>>> on_stop;
};

}  // namespace

class Scheduler::State {
 public:
  explicit State(const SchedulerOptions& options)
      : options_(options), pool_(options.workers + options.long_jobs) {}

  ~State() {
    // A job on either pool may submit another.
    std::unique_lock lock(mutex_);
    all_done_.wait(lock, [this] { return unfinished_ == 0; });
    lock.unlock();
    pool_.join();
    stopped_pool_.join();
  }

  void submit(Job job, std::stop_token stop) {
    auto entry = std::make_shared<Entry>();
    entry->job = std::move(job);
    entry->stop = std::move(stop);
    entry->on_stop.emplace(entry->stop, [this, &stopped = *entry] {
      const std::lock_guard lock(mutex_);
      if (stopped.queue != nullptr) {
        proceed(take(stopped), false);
      }
    });
    const std::lock_guard lock(mutex_);
    ++unfinished_;
    enqueue(std::move(entry), new_);
    dispatch(false);
  }

  SchedulerLoad load() const {
    const std::lock_guard lock(mutex_);
    return {.running = static_cast<std::size_t>(running_),
            .waiting = new_.size() + long_.size() + postponed_.size()};
  }

 private:
  void run(const std::shared_ptr<Entry>& entry) {
    entry->turn_began = entry->accounted_until = Clock::now();
    bool postponed = false;
    try {
      entry->job([this, &entry] { checkpoint(entry); });
      entry->job = nullptr;
    } catch (const Postponed&) {
      postponed = true;
    }
    const std::lock_guard lock(mutex_);
    if (!entry->is_long && !postponed) {
      charge_new_jobs(Clock::now() - entry->turn_began);
    }
    running_ -= std::exchange(entry->has_worker, false) ? 1 : 0;
    long_jobs_ -= std::exchange(entry->is_long, false) ? 1 : 0;
    if (postponed) {
      enqueue(entry, postponed_);
    } else if (--unfinished_ == 0) {
      all_done_.notify_all();
    }
    dispatch(pool_.get_executor().running_in_this_thread());
  }

  void checkpoint(const std::shared_ptr<Entry>& entry) {
    const auto now = Clock::now();
    const bool slice_spent = now - entry->turn_began >= options_.slice;
    if (entry->stop.stop_requested() || (!entry->is_long && !slice_spent)) {
      return;
    }
    std::unique_lock lock(mutex_);
    const auto elapsed = now - std::exchange(entry->accounted_until, now);
    if (entry->is_long) {
      new_jobs_credit_ = std::min(new_jobs_credit_ + elapsed, options_.slice);
    } else {
      charge_new_jobs(kPromotionCharge * elapsed);
      if (long_jobs_ == options_.long_jobs) {
        throw Postponed();
      }
      ++long_jobs_;
      entry->is_long = true;
    }
    if (new_job_is_due() || (slice_spent && !long_.empty())) {
      pause(entry, lock);
    }
  }

  void pause(const std::shared_ptr<Entry>& entry, std::unique_lock<std::mutex>& lock) {
    entry->has_worker = false;
    --running_;
    entry->is_paused = true;
    enqueue(entry, long_);
    dispatch(false);
    entry->resumed.wait(lock, [&] { return !entry->is_paused; });
    entry->turn_began = entry->accounted_until = Clock::now();
  }

  // The rest is called with the mutex held.

  bool new_job_is_due() const { return !new_.empty() && new_jobs_credit_ > Clock::duration::zero(); }

  void charge_new_jobs(Clock::duration time) {
    if (!long_.empty()) {
      new_jobs_credit_ =
          std::max(new_jobs_credit_ - time, -kPromotionCharge * options_.workers * options_.slice);
    }
  }

  void enqueue(std::shared_ptr<Entry> entry, Queue& queue) {
    if (entry->stop.stop_requested()) {
      proceed(std::move(entry), false);
      return;
    }
    Entry& waiting = *entry;
    waiting.queue = &queue;
    waiting.place = queue.insert(queue.end(), std::move(entry));
  }

  static std::shared_ptr<Entry> take(Entry& entry) {
    auto taken = std::move(*entry.place);
    std::exchange(entry.queue, nullptr)->erase(entry.place);
    return taken;
  }

  // `thread_is_free`: the calling thread is about to return to the pool, so no other need be woken.
  void dispatch(bool thread_is_free) {
    while (!postponed_.empty() && long_jobs_ < options_.long_jobs) {
      auto entry = take(*postponed_.front());
      ++long_jobs_;
      entry->is_long = true;
      enqueue(std::move(entry), long_);
    }
    while (running_ < options_.workers && (!new_.empty() || !long_.empty())) {
      auto entry = take(new_job_is_due() || long_.empty() ? *new_.front() : *long_.front());
      ++running_;
      entry->has_worker = true;
      proceed(std::move(entry), thread_is_free);
    }
  }

  void proceed(std::shared_ptr<Entry> entry, bool thread_is_free) {
    if (std::exchange(entry->is_paused, false)) {
      entry->resumed.notify_one();
      return;
    }
    const bool has_worker = entry->has_worker;
    auto task = [this, entry = std::move(entry)] { run(entry); };
    if (has_worker && thread_is_free) {
      boost::asio::defer(pool_, std::move(task));
    } else {
      boost::asio::post(has_worker ? pool_ : stopped_pool_, std::move(task));
    }
  }

  const SchedulerOptions options_;
  mutable std::mutex mutex_;
  std::condition_variable all_done_;
  Queue new_;
  Queue long_;       // Counted in long_jobs_, and waiting for a worker.
  Queue postponed_;  // Unwound, and waiting for room among the long jobs.
  int running_ = 0;
  int long_jobs_ = 0;
  std::size_t unfinished_ = 0;
  // Running time owed to new jobs: long jobs add to it as they run, and new ones use it up. While both kinds
  // wait, new ones go first if any is owed.
  Clock::duration new_jobs_credit_ = options_.slice;

  boost::asio::thread_pool pool_;  // A paused job keeps its thread, so there are more threads than workers.
  boost::asio::thread_pool stopped_pool_{1};
};

Scheduler::Scheduler(const SchedulerOptions& options) : state_(std::make_unique<State>(options)) {}

Scheduler::~Scheduler() = default;

void Scheduler::submit(Job job, std::stop_token stop) { state_->submit(std::move(job), std::move(stop)); }

SchedulerLoad Scheduler::load() const { return state_->load(); }

}  // namespace overland
