#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engine/dispatch/transport.h"

namespace overland {

enum class LogLevel : std::uint8_t { kInfo, kWarning, kError };
enum class LogFormat : std::uint8_t { kJson, kText };

// For the whole process. Call it before starting threads.
void configure_log(LogLevel least, LogFormat format);

// Gives the lines that are still queued a moment to be written. Call it before exiting.
void flush_log();

std::uint64_t dropped_log_lines();

// One line on standard error: LogLine(LogLevel::kInfo, "listening").with("address", text).write().
// Whatever a value holds, it is escaped so as to stay one value on one line, and harmless to a terminal.
class LogLine {
 public:
  LogLine(LogLevel level, std::string_view event);

  LogLine& with(std::string_view key, std::string_view text);  // Left out if empty.
  LogLine& with(std::string_view key, double number);
  void write() const;  // Never blocks. If nobody reads the log, lines are dropped.

  std::string text() const;  // The whole line, with the time and a line end.

 private:
  void add_key(std::string_view key);

  LogLevel level_;
  std::string fields_;
};

void log_call(const CallRecord& call);

}  // namespace overland
