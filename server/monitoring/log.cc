#include "server/monitoring/log.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/text.h"
#include "server/monitoring/log_writer.h"

namespace overland {
namespace {

constexpr std::size_t kQueueLines = 8192;
// Short enough that a stop still ends within Docker's 10 seconds after a full drain.
constexpr auto kFlushTime = std::chrono::milliseconds(500);

struct Settings {
  LogLevel least = LogLevel::kInfo;
  LogFormat format = LogFormat::kJson;
};
Settings settings;

// Never destroyed, since gRPC's threads may log as the process exits, and its own thread may be stalled.
LogWriter& writer() {
  static LogWriter& only = *new LogWriter(STDERR_FILENO, kQueueLines, [](std::uint64_t missed) {
    return LogLine(LogLevel::kWarning, "log_dropped").with("lines", static_cast<double>(missed)).text();
  });
  return only;
}

std::string_view level_name(LogLevel level) {
  if (level == LogLevel::kInfo) {
    return "info";
  }
  return level == LogLevel::kWarning ? "warning" : "error";
}

std::string time_now() {
  const auto now = std::chrono::system_clock::now();
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     now.time_since_epoch() / std::chrono::milliseconds(1) % 1000);
}

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

// As a JSON string. The C1 controls and Unicode's line separators are escaped too, though JSON does not
// require it.
void append_quoted(std::string& line, std::string_view raw) {
  line += '"';
  const std::string text = std::ranges::all_of(raw, is_plain) ? std::string(raw) : valid_utf8(raw);
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = [&](std::size_t ahead) { return static_cast<unsigned char>(text[i + ahead]); };
    if (text[i] == '"' || text[i] == '\\') {
      line += {'\\', text[i]};
    } else if (byte(0) < 0x20 || byte(0) == 0x7F) {
      line += fmt::format("\\u{:04x}", byte(0));
    } else if (byte(0) == 0xC2 && byte(1) < 0xA0) {
      line += fmt::format("\\u{:04x}", byte(1));
      i += 1;
    } else if (byte(0) == 0xE2 && byte(1) == 0x80 && byte(2) >= 0xA8 && byte(2) <= 0xAE) {
      line += fmt::format("\\u20{:02x}", byte(2) - 0x80);
      i += 2;
    } else {
      line += text[i];
    }
  }
  line += '"';
}

double to_ms(std::chrono::steady_clock::duration time) {
  return std::round(std::chrono::duration<double, std::micro>(time).count()) / 1000;
}

}  // namespace

void configure_log(LogLevel least, LogFormat format) { settings = {least, format}; }

void flush_log() { writer().flush(kFlushTime); }

std::uint64_t dropped_log_lines() { return writer().dropped_lines(); }

LogLine::LogLine(LogLevel level, std::string_view event)
    : level_(level),
      fields_(settings.format == LogFormat::kJson ? fmt::format(R"("event":"{}")", event)
                                                  : std::string(event)) {}

void LogLine::add_key(std::string_view key) {
  const bool json = settings.format == LogFormat::kJson;
  fields_.append(json ? ",\"" : " ").append(key).append(json ? "\":" : "=");
}

LogLine& LogLine::with(std::string_view key, std::string_view text) {
  if (!text.empty()) {
    add_key(key);
    append_quoted(fields_, text);
  }
  return *this;
}

LogLine& LogLine::with(std::string_view key, double number) {
  add_key(key);
  fmt::format_to(std::back_inserter(fields_), "{}", number);
  return *this;
}

std::string LogLine::text() const {
  return settings.format == LogFormat::kJson
             ? fmt::format("{{\"time\":\"{}\",\"level\":\"{}\",{}}}\n", time_now(), level_name(level_),
                           fields_)
             : fmt::format("{} {} {}\n", time_now(), level_name(level_), fields_);
}

void LogLine::write() const {
  if (level_ >= settings.least) {
    writer().write(text());
  }
}

void log_call(const CallRecord& call) {
  const bool our_fault = call.status.code() == Code::kInternal || call.status.code() == Code::kDataLoss;
  const LogLevel level = our_fault ? LogLevel::kError : LogLevel::kInfo;
  if (level < settings.least) {
    return;
  }
  LogLine line(level, "call");
  line.with("method", call.method).with("code", name_of(call.status.code())).with("outcome", call.outcome);
  line.with("ms", to_ms(call.total)).with("queued_ms", to_ms(call.queued));
  if (call.messages_streamed > 0) {
    line.with("messages", static_cast<double>(call.messages_streamed));
  }
  line.with("caller", call.caller).with("peer", call.peer).with("plan_id", call.plan_id);
  line.with("error", call.status.message()).write();
}

}  // namespace overland
