#include "server/monitoring/log_writer.h"

#include <poll.h>
#include <spdlog/async.h>
#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <thread>
#include <utility>

namespace overland {
namespace {

// Not through stdio, whose lock a stalled write would hold against the rest of the process.
bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    if (const ssize_t written = ::write(descriptor, text.data(), text.size()); written > 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

// Hands each line to a function, on the queue's one thread.
class CallbackSink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit CallbackSink(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& line) override {
    take_({line.payload.data(), line.payload.size()});
  }
  void flush_() override {}

  std::function<void(std::string_view)> take_;
};

}  // namespace

struct LogWriter::Parts {
  void deliver(std::string_view line) {
    const std::uint64_t missed = dropped() - announced;
    if (missed > 0 && write_all(descriptor, notice(missed))) {
      announced += missed;
    }
    ++(write_all(descriptor, line) ? written : refused);
  }

  std::uint64_t dropped() const { return queue->overrun_counter() + refused; }
  bool is_idle() const { return written + dropped() >= submitted; }

  int descriptor;
  Notice notice;
  std::atomic<std::uint64_t> submitted = 0;
  std::atomic<std::uint64_t> written = 0;
  std::atomic<std::uint64_t> refused = 0;
  std::uint64_t announced = 0;  // How many of the dropped lines the reader has been told of.
  std::shared_ptr<spdlog::details::thread_pool> queue;
  std::shared_ptr<spdlog::async_logger> logger;
};

LogWriter::LogWriter(int descriptor, std::size_t queue_lines, Notice notice)
    : parts_(new Parts{.descriptor = descriptor, .notice = std::move(notice)}) {
  parts_->queue = std::make_shared<spdlog::details::thread_pool>(queue_lines, 1);
  parts_->logger = std::make_shared<spdlog::async_logger>(
      "", std::make_shared<CallbackSink>([&parts = *parts_](std::string_view line) { parts.deliver(line); }),
      parts_->queue, spdlog::async_overflow_policy::overrun_oldest);
}

LogWriter::~LogWriter() {
  while (!parts_->is_idle()) {
    flush(std::chrono::seconds(1));
  }
}

void LogWriter::write(std::string_view line) {
  ++parts_->submitted;
  parts_->logger->log(spdlog::level::info, spdlog::string_view_t(line.data(), line.size()));
}

void LogWriter::flush(std::chrono::milliseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!parts_->is_idle() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

std::uint64_t LogWriter::dropped_lines() const { return parts_->dropped(); }

}  // namespace overland
