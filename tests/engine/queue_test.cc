// The scheduler, the queue and streams, with jobs whose every step the test controls.
#include <set>

#include "engine/dispatch/scheduler.h"
#include "tests/engine/served.h"

namespace overland::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr auto kSlice = std::chrono::milliseconds(1);

// Jobs that run until they are stopped, and record how many were ever at work at once.
struct EndlessJobs {
  void submit(Scheduler& scheduler, std::stop_token stop) {
    scheduler.submit(
        [this, stop](const Scheduler::Checkpoint& checkpoint) {
          ++starts;
          while (!stop.stop_requested()) {
            overlapped = overlapped || ++at_work > 1;
            ++steps;
            std::this_thread::sleep_for(std::chrono::microseconds(50));
            --at_work;
            checkpoint();
          }
          ++ends;
        },
        stop);
  }

  std::atomic<int> starts = 0;
  std::atomic<int> steps = 0;
  std::atomic<int> ends = 0;
  std::atomic<int> at_work = 0;
  std::atomic<bool> overlapped = false;
};

TEST(Scheduler, StartsJobsInOrder) {
  std::vector<int> order;
  {
    Scheduler scheduler({});
    const Occupant occupant(scheduler);
    for (int job = 0; job < 4; ++job) {
      scheduler.submit([&order, job](const auto&) { order.push_back(job); }, {});
    }
    EXPECT_EQ(scheduler.load().waiting, 4);
  }
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 3));
}

TEST(Scheduler, ShortJobsPassMoreEndlessOnesThanThereAreThreads) {
  EndlessJobs endless;
  std::stop_source stop;
  std::atomic<int> done = 0;
  {
    Scheduler scheduler({.workers = 1, .long_jobs = 2, .slice = kSlice});
    for (int job = 0; job < 10; ++job) {
      endless.submit(scheduler, stop.get_token());
    }
    for (int job = 0; job < 100; ++job) {
      scheduler.submit([&done](const auto&) { ++done; }, {});
    }
    wait_until([&] { return done == 100; });
    EXPECT_EQ(endless.ends, 0);
    EXPECT_FALSE(endless.overlapped);
    stop.request_stop();
  }
  EXPECT_EQ(endless.ends, 10);
}

TEST(Scheduler, ALongJobAdvancesThroughAFloodOfShortOnes) {
  EndlessJobs endless;
  std::stop_source stop;
  std::function<void()> flood;
  Scheduler scheduler({.workers = 1, .slice = kSlice});
  flood = [&] { scheduler.submit([&](const auto&) { stop.stop_requested() ? void() : flood(); }, {}); };
  endless.submit(scheduler, stop.get_token());
  for (int chain = 0; chain < 8; ++chain) {
    flood();
  }
  wait_until([&] { return endless.steps > 200; });
  EXPECT_EQ(endless.starts, 1);
  stop.request_stop();
}

TEST(Scheduler, AJobWithNoRoomToBeLongStartsAgainWhenThereIs) {
  EndlessJobs first;
  EndlessJobs second;
  std::stop_source stop_first;
  std::stop_source stop_second;
  Scheduler scheduler({.workers = 1, .long_jobs = 1, .slice = kSlice});
  first.submit(scheduler, stop_first.get_token());
  second.submit(scheduler, stop_second.get_token());
  wait_until([&] { return second.starts == 1; });
  const int steps = first.steps;
  wait_until([&] { return first.steps > steps + 50; });
  EXPECT_EQ(second.starts, 1);

  stop_first.request_stop();
  wait_until([&] { return second.starts == 2; });
  stop_second.request_stop();
}

TEST(Scheduler, AStoppedJobEndsWithoutAWorker) {
  EndlessJobs paused;
  EndlessJobs queued;
  std::stop_source stop;
  Scheduler scheduler({.workers = 1, .slice = kSlice});
  paused.submit(scheduler, stop.get_token());
  const Occupant occupant(scheduler);
  queued.submit(scheduler, stop.get_token());
  stop.request_stop();
  wait_until([&] { return paused.ends == 1 && queued.ends == 1; });
  EXPECT_EQ(queued.steps, 0);
  EXPECT_EQ(scheduler.load().running, 1);
}

class Queue : public ::testing::Test {
 protected:
  Landscape land{{.width_m = 400, .length_m = 400}};
};

TEST_F(Queue, RefusesWhenFullButStillTakesInterrupts) {
  Served served(land, {.workers = 1, .queue = 1});
  v1::MakePathRequest request = served.request({-50, 0}, {50, 0});
  Occupant occupant(served.dispatcher.scheduler());
  Pending first(served.dispatcher, request);
  request.set_plan_id("second");
  Pending second(served.dispatcher, request);

  const Status refused = served.plan(request).error();
  EXPECT_EQ(refused.code(), Code::kResourceExhausted);
  EXPECT_THAT(refused.message(), HasSubstr("queue is full"));

  EXPECT_TRUE(served.interrupt("second"));
  EXPECT_EQ(second.response().outcome(), v1::OUTCOME_INTERRUPTED);
  Pending third(served.dispatcher, request);
  occupant.release();
  EXPECT_EQ(first.response().outcome(), v1::OUTCOME_FOUND);
  EXPECT_EQ(third.response().outcome(), v1::OUTCOME_FOUND);
}

TEST_F(Queue, WeighsARequestBeforeParsingIt) {
  const Served served(land, {.memory = {.requests_bytes = kBytesPerMb}});
  v1::MakePathRequest request = served.request({-50, 0}, {50, 0});
  for (int zone = 0; zone < 50'000; ++zone) {
    request.mutable_overlay()->add_zones();
  }
  ASSERT_LT(request.ByteSizeLong(), kBytesPerMb / 5);
  EXPECT_THAT(served.plan(request).error().message(), HasSubstr("over the limit of 1 MB"));
}

TEST_F(Queue, DrainingFinishesLiveCallsAndRefusesNewOnes) {
  Served served(land);
  v1::MakePathRequest request = served.request({-50, 0}, {50, 0});
  request.set_plan_id("tank");
  request.set_replace(true);  // A refused call replaces nothing.
  Occupant occupant(served.dispatcher.scheduler());
  Pending live(served.dispatcher, request);
  const std::jthread drainer([&] { served.dispatcher.drain(std::chrono::hours(1)); });
  wait_until([&] { return served.dispatcher.is_draining(); });
  EXPECT_EQ(served.plan(request).error().code(), Code::kUnavailable);
  occupant.release();
  EXPECT_EQ(live.response().outcome(), v1::OUTCOME_FOUND);
}

TEST_F(Queue, CallsThatOutlastTheGraceAreToldToTryElsewhere) {
  Served served(land);
  const Occupant occupant(served.dispatcher.scheduler());
  Pending live(served.dispatcher, served.request({-50, 0}, {50, 0}));
  served.dispatcher.drain(std::chrono::milliseconds(1));
  EXPECT_EQ(live.status().code(), Code::kUnavailable);
}

std::atomic<int> items_begun = 0;

// Streams `code` messages of 64 KB, each with its index. The item whose index is the text fails the call.
Reply<void> count_up(const v1::Error& request, Work& /*work*/, Stream<v1::Error> stream) {
  items_begun = 0;
  stream.for_each(request.code(), [&request, stream](std::size_t index, Work&) -> Reply<void> {
    ++items_begun;
    if (std::to_string(index) == request.message()) {
      return refusal(Code::kNotFound, "no such item");
    }
    v1::Error item;
    item.set_code(static_cast<int>(index));
    item.set_message(std::string(std::size_t{64} * 1024, 'x'));
    stream.write(item);
    return {};
  });
  return {};
}

class Streams : public Queue {
 protected:
  Pending start(int count, const std::string& failing = {}) {
    v1::Error request;
    request.set_code(count);
    request.set_message(failing);
    return {served.dispatcher, method, request};
  }

  Method method = streaming("CountUp", count_up);
  Served served{land, {.workers = 2}};
};

TEST_F(Streams, DeliverEveryItemOnce) {
  Pending call = start(200);
  std::multiset<int> seen;
  while (const auto bytes = call.read()) {
    v1::Error item;
    ASSERT_TRUE(item.ParseFromString(*bytes));
    seen.insert(item.code());
  }
  EXPECT_TRUE(call.status().ok());
  EXPECT_EQ(seen.size(), 200);
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 200);
}

TEST_F(Streams, ASlowReaderHoldsBackTheWorkAndNoWorker) {
  Pending call = start(1'000'000);
  ASSERT_TRUE(call.read());
  for (int plan = 0; plan < 20; ++plan) {
    EXPECT_EQ(served.plan(served.request({-50, 0}, {50, 0})).value().outcome(), v1::OUTCOME_FOUND);
  }
  EXPECT_LT(items_begun, 16);
  EXPECT_FALSE(call.has_ended());
}

TEST_F(Streams, EndWhenTheReaderGoes) {
  Pending call = start(1'000'000);
  ASSERT_TRUE(call.read(/*still_there=*/false));
  EXPECT_EQ(call.status().code(), Code::kCancelled);
}

TEST_F(Streams, EndWithTheStatusOfAJobThatFails) {
  Pending call = start(1'000'000, "5");
  while (call.read()) {
  }
  EXPECT_EQ(call.status().code(), Code::kNotFound);
}

}  // namespace
}  // namespace overland::test
