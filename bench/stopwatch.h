#pragma once

#include <ctime>

namespace overland::bench {

// Milliseconds since it was made. The thread's processor time leaves out waiting for a core, so it is the
// steadier of the two on a busy machine.
class Stopwatch {
 public:
  double cpu_ms() const { return now_ms(CLOCK_THREAD_CPUTIME_ID) - cpu_start_ms_; }
  double wall_ms() const { return now_ms(CLOCK_MONOTONIC) - wall_start_ms_; }

 private:
  static double now_ms(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
  }

  double wall_start_ms_ = now_ms(CLOCK_MONOTONIC);
  double cpu_start_ms_ = now_ms(CLOCK_THREAD_CPUTIME_ID);
};

}  // namespace overland::bench
