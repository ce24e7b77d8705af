#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "engine/calls/client.h"
#include "engine/calls/methods.h"
#include "engine/dispatch/dispatcher.h"
#include "overland/v1/plan.pb.h"
#include "tests/support/landscape.h"

namespace overland::test {

struct ServedOptions {
  int workers = 1;
  std::size_t queue = kDefaultQueue;
  MemoryShares memory;
  std::function<void(const CallRecord&)> on_call_ended;
};

// An engine over a landscape, with a client in the same process.
struct Served {
  explicit Served(const Landscape& landscape, const ServedOptions& options = {}, WorldsOptions loading = {})
      : land(landscape),
        engine(
            [&] {
              loading.sources = land.sources();
              return or_throw(Worlds::load(loading));
            }(),
            options.memory),
        dispatcher(
            engine,
            {.workers = options.workers, .queue = options.queue, .on_call_ended = options.on_call_ended}),
        client(make_local_client(dispatcher)) {}

  v1::Position position(PlanePoint point) const {
    v1::Position position;
    position.mutable_geodetic()->set_latitude_deg(land.place(point).latitude_deg);
    position.mutable_geodetic()->set_longitude_deg(land.place(point).longitude_deg);
    return position;
  }

  v1::MakePathRequest request(PlanePoint from, PlanePoint to, const std::string& profile = "foot") const {
    v1::MakePathRequest request;
    *request.mutable_start() = position(from);
    *request.mutable_goal() = position(to);
    request.set_profile(profile);
    return request;
  }

  Reply<v1::MakePathResponse> plan(const v1::MakePathRequest& request) const {
    return client->call<v1::MakePathResponse>("MakePath", request);
  }

  bool interrupt(const std::string& plan_id, const std::string& caller = {}) {
    v1::InterruptRequest request;
    request.set_plan_id(plan_id);
    return make_local_client(dispatcher, caller)
        ->call<v1::InterruptResponse>("Interrupt", request)
        .value()
        .interrupted();
  }

  const Landscape& land;
  Engine engine;
  Dispatcher dispatcher;
  std::unique_ptr<Client> client;
};

// The client's end of a call that the test does not wait for. A stream is read only when the test says.
class Pending : public Replier {
 public:
  Pending(Dispatcher& dispatcher, const Method& method, const Call::Message& request,
          const std::string& caller = {})
      : call_(dispatcher.start(method, encode(request, Encoding::kBinary), {.caller = caller}, *this)) {}
  Pending(Dispatcher& dispatcher, const v1::MakePathRequest& request, const std::string& caller = {})
      : Pending(dispatcher, *find_method("MakePath"), request, caller) {}

  ~Pending() override {
    cancel();
    while (read()) {
    }
    EXPECT_EQ(finishes_, 1);
  }

  void cancel() { call_->cancel(); }

  // The next message of a stream. Empty once the call has ended.
  std::optional<std::string> read(bool still_there = true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return done_ || finishes_ > 0; });
    if (!done_) {
      return {};
    }
    std::string message = std::exchange(payload_, {}).bytes;
    const auto done = std::exchange(done_, nullptr);
    lock.unlock();
    done(still_there);
    return message;
  }

  Status status() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return finishes_ > 0; });
    return status_;
  }

  v1::MakePathResponse response() {
    EXPECT_EQ(status().message(), "");
    v1::MakePathResponse response;
    EXPECT_TRUE(response.ParseFromString(payload_.bytes));
    return response;
  }

  bool has_ended() {
    const std::lock_guard lock(mutex_);
    return finishes_ > 0;
  }

 private:
  void send(Payload message, bool /*more*/, std::function<void(bool)> done) override {
    const std::lock_guard lock(mutex_);
    payload_ = std::move(message);
    done_ = std::move(done);
    changed_.notify_all();
  }

  void finish(const Status& status, Payload response) override {
    const std::lock_guard lock(mutex_);
    status_ = status;
    payload_ = std::move(response);
    ++finishes_;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Payload payload_;
  std::function<void(bool)> done_;
  Status status_;
  int finishes_ = 0;
  std::shared_ptr<Call> call_;
};

// Holds one worker, and never yields it, until it is released or destroyed.
class Occupant {
 public:
  explicit Occupant(Scheduler& scheduler) {
    scheduler.submit(
        [state = state_](const auto&) {
          *state = 1;
          state->notify_all();
          state->wait(1);
        },
        {});
    state_->wait(0);
  }
  ~Occupant() { release(); }

  void release() {
    *state_ = 2;
    state_->notify_all();
  }

 private:
  std::shared_ptr<std::atomic<int>> state_ = std::make_shared<std::atomic<int>>(0);
};

// Waits for something that is bound to happen. The test's own time limit catches one that never does.
template <class Condition>
void wait_until(const Condition& condition) {
  while (!condition()) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

}  // namespace overland::test
