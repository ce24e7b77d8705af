#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <random>
#include <thread>

#include "bench/service/rig.h"
#include "bench/table.h"

namespace overland::bench {
namespace {

constexpr int kClients = 6;
constexpr int kRounds = 5;

// Plans a second, with enough calls in flight to keep any worker busy. NaN if one fails.
double throughput(const Rig& rig, const Requests& requests, int calls) {
  std::atomic<int> next = 0;
  std::atomic<bool> failed = false;
  const auto began = Clock::now();
  {
    std::array<std::jthread, kClients> clients;
    for (std::jthread& client : clients) {
      client = std::jthread([&] {
        for (int call = next++; call < calls; call = next++) {
          if (!rig.plan(requests[call % requests.size()])) {
            failed = true;
          }
        }
      });
    }
  }
  return failed ? NAN : 1000 * calls / ms_since(began);
}

// From sending Interrupt to the plan's own reply, which its worker sends as it lets go. Empty if it had
// ended.
std::optional<double> interrupt_after(const Rig& rig, const v1::MakePathRequest& request, double delay_ms) {
  auto ended = std::async(std::launch::async, [&] {
    static_cast<void>(rig.plan(request).value());
    return Clock::now();
  });
  std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(delay_ms));
  const auto sent = Clock::now();
  const bool was_live = rig.interrupt(request.plan_id());
  const double latency_ms = std::chrono::duration<double, std::milli>(ended.get() - sent).count();
  return was_live ? std::optional(latency_ms) : std::nullopt;
}

std::string in_ms(const std::vector<double>& ms, double percent) {
  return figure(percentile(ms, percent), 2, "ms");
}

void print_latencies(const std::string& label, const std::vector<double>& ms) {
  print_row({label, std::to_string(ms.size()), in_ms(ms, 50), in_ms(ms, 99), in_ms(ms, 100)});
}

}  // namespace

bool measure_overhead(const Setup& setup) {
  const Rig rig(setup, 1);
  const Requests requests = rig.with_routes(shortened(setup.requests, 200));
  std::vector<double> empty_ms;
  std::vector<double> plan_ms;
  std::vector<double> planning_ms;
  for (int call = 0; call < setup.calls.value_or(5000); ++call) {
    auto began = Clock::now();
    rig.interrupt("none");
    empty_ms.push_back(ms_since(began));
    began = Clock::now();
    const auto reply = rig.plan(requests[call % requests.size()]);
    plan_ms.push_back(ms_since(began));
    planning_ms.push_back(reply.value().statistics().planning_time_ms());
  }
  print_headings({"Empty call", "200 m plan", "Of which planning", "Ratio"});
  print_row({in_ms(empty_ms, 50), in_ms(plan_ms, 50), in_ms(planning_ms, 50),
             ratio(percentile(plan_ms, 50) / percentile(empty_ms, 50))});
  return true;
}

bool measure_scaling(const Setup& setup) {
  const Rig one(setup, 1);
  const Rig two(setup, 2);
  const Requests requests = two.with_routes(one.with_routes(setup.requests));
  const int calls = setup.calls.value_or(1000) / kRounds;
  std::vector<double> with_one;
  std::vector<double> with_two;
  std::vector<double> gains;
  for (int round = 0; round < kRounds; ++round) {
    with_one.push_back(throughput(one, requests, calls));
    with_two.push_back(throughput(two, requests, calls));
    if (std::isnan(gains.emplace_back(with_two.back() / with_one.back()))) {
      fmt::print(stderr, "a call failed\n");
      return false;
    }
  }
  print_headings({"Plans a second, one worker", "Two workers", "Median gain"});
  print_row({figure(percentile(with_one, 50), 0), figure(percentile(with_two, 50), 0),
             ratio(percentile(gains, 50))});
  return true;
}

// Interrupts fall evenly over each plan's whole duration, so every stage gets its share.
bool measure_interrupts(const Setup& setup) {
  constexpr std::size_t kParts = 5;
  const Rig rig(setup, 1);
  Requests requests = rig.with_routes(setup.requests);
  std::vector<double> whole_ms;
  for (v1::MakePathRequest& request : requests) {
    request.set_plan_id("timed");
    whole_ms.push_back(rig.plan(request).value().statistics().planning_time_ms());
  }
  std::mt19937 random(1);
  std::array<std::vector<double>, kParts> by_part;
  std::vector<double> all;
  for (int call = 0; call < setup.calls.value_or(2000); ++call) {
    const std::size_t which = call % requests.size();
    const double share = std::uniform_real_distribution<double>()(random);
    if (const auto latency_ms = interrupt_after(rig, requests[which], share * whole_ms[which])) {
      by_part.at(static_cast<std::size_t>(share * kParts)).push_back(*latency_ms);
      all.push_back(*latency_ms);
    }
  }
  print_headings({"Interrupted", "Plans", "Median time to end", "99th percentile", "Worst"});
  for (std::size_t part = 0; part < kParts; ++part) {
    print_latencies(fmt::format("{} to {}% through", 100 * part / kParts, 100 * (part + 1) / kParts),
                    by_part.at(part));
  }
  print_latencies(fmt::format("Anywhere in plans of up to {}", in_ms(whole_ms, 100)), all);
  return !all.empty();
}

}  // namespace overland::bench
