#include "server/monitoring/log.h"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/text.h"

namespace overland {
namespace {

struct Log {
  Log() { set_format(LogFormat::kJson); }

  void set_format(LogFormat chosen) {
    format = chosen;
    logger.set_pattern(format == LogFormat::kJson ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%v})"
                                                  : "%Y-%m-%dT%T.%eZ %l %v",
                       spdlog::pattern_time_type::utc);
  }

  spdlog::logger logger{"overland", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  LogFormat format = LogFormat::kJson;
};

// Never destroyed, since gRPC's threads may log as the process exits.
Log& the_log() {
  static Log& log = *new Log();
  return log;
}

spdlog::level::level_enum to_spdlog(LogLevel level) {
  if (level == LogLevel::kInfo) {
    return spdlog::level::info;
  }
  return level == LogLevel::kWarning ? spdlog::level::warn : spdlog::level::err;
}

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

// As a JSON string. The C1 controls and Unicode's line separators are escaped too, which JSON does not ask.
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

void configure_log(LogLevel least, LogFormat format) {
  the_log().logger.set_level(to_spdlog(least));
  the_log().set_format(format);
}

LogLine::LogLine(LogLevel level, std::string_view event)
    : level_(level),
      fields_(the_log().format == LogFormat::kJson ? fmt::format(R"("event":"{}")", event)
                                                   : std::string(event)) {}

void LogLine::add_key(std::string_view key) {
  const bool json = the_log().format == LogFormat::kJson;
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

void LogLine::write() { the_log().logger.log(to_spdlog(level_), spdlog::string_view_t(fields_)); }

void log_call(const CallRecord& call) {
  const bool our_fault = call.status.code() == Code::kInternal || call.status.code() == Code::kDataLoss;
  const LogLevel level = our_fault ? LogLevel::kError : LogLevel::kInfo;
  if (!the_log().logger.should_log(to_spdlog(level))) {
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
