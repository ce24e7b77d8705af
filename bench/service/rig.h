#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/validation/status.h"
#include "overland/v1/plan.pb.h"
#include "tests/cli/program.h"

namespace overland::bench {

using Clock = std::chrono::steady_clock;
using Requests = std::vector<v1::MakePathRequest>;

struct Setup {
  test::Arguments server_flags;
  Requests requests;
  std::optional<int> calls;  // Unset: the benchmark's own number.
};

// Each prints its figures, and returns false if the server misbehaved.
bool measure_overhead(const Setup& setup);
bool measure_scaling(const Setup& setup);
bool measure_interrupts(const Setup& setup);
bool soak(const Setup& setup);

// A real server on loopback, with a client made of the generated stub. Thread-safe.
class Rig {
 public:
  // How a call gives up early, if it does.
  struct Patience {
    std::optional<Clock::duration> deadline;
    std::optional<Clock::duration> cancel_after;
  };

  Rig(const Setup& setup, int threads);
  ~Rig();

  test::Server& server() { return server_; }

  Reply<v1::MakePathResponse> plan(const v1::MakePathRequest& request, const Patience& patience = {}) const;
  bool interrupt(const std::string& plan_id) const;

  // Those for which a route is found. Also warms the server's caches.
  Requests with_routes(const Requests& requests) const;

 private:
  struct Stub;
  test::Server server_;
  std::unique_ptr<Stub> stub_;
};

// The same requests, which have geodetic ends, with each goal moved to this far from its start.
Requests shortened(Requests requests, double length_m);

inline double ms_since(Clock::time_point time) {
  return std::chrono::duration<double, std::milli>(Clock::now() - time).count();
}

double percentile(std::vector<double> values, double percent);

}  // namespace overland::bench
