#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <stop_token>

namespace overland {

struct Progress {
  std::uint64_t nodes_expanded = 0;
  double fraction = 0;  // A guess at the share of the search that is done. Zero if there is none.
};

// Lets a caller stop, watch and limit work in progress.
struct Control {
  std::stop_token stop;
  // Called on the planning thread between slices of a search, each well under a millisecond. May be empty.
  std::function<void(const Progress&)> on_progress;
  // A search that would need more fails with ErrorKind::kOverLimit.
  std::size_t memory_limit_bytes = std::size_t{1} << 30;
  // Sets memory aside for as long as its result is held, or throws Failure. May be empty.
  std::function<std::shared_ptr<const void>(std::size_t bytes)> set_aside;
};

// Unwinds a stopped plan from whatever stage it is in. Entry points turn it into Outcome::kInterrupted.
struct Interrupted : std::exception {};

inline void throw_if_stopped(const Control& control) {
  if (control.stop.stop_requested()) {
    throw Interrupted();
  }
}

// For a step that fills this much memory with no report of progress. Hold the result until it has. Throws
// Failure if there is no room.
[[nodiscard]] inline std::shared_ptr<const void> make_room(const Control& control, std::size_t bytes) {
  return control.set_aside ? control.set_aside(bytes) : nullptr;
}

[[noreturn]] void throw_over_memory(const Control& control);

// Throws Failure.
inline void throw_if_over_memory(const Control& control, std::size_t bytes) {
  if (bytes > control.memory_limit_bytes) {
    throw_over_memory(control);
  }
}

}  // namespace overland
