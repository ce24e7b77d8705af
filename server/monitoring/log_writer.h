#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace overland {

// Writes lines to a file descriptor on a thread of its own, so that a reader that stalls holds up nobody.
// When its queue is full, the oldest lines are dropped. Thread-safe.
class LogWriter {
 public:
  // The line that tells a reader how many lines it has just missed.
  using Notice = std::function<std::string(std::uint64_t missed)>;

  LogWriter(int descriptor, std::size_t queue_lines, Notice notice);
  ~LogWriter();  // Waits for every line to be written.

  // Never blocks. The line has its own line end.
  void write(std::string_view line);

  // Waits until every line has been written or dropped, for no longer than `patience`.
  void flush(std::chrono::milliseconds patience) const;

  // Those pushed out of the queue, and those that the descriptor refused.
  std::uint64_t dropped_lines() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace overland
