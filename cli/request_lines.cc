#include "cli/request_lines.h"

#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <fstream>
#include <iostream>
#include <mutex>
#include <sstream>
#include <thread>
#include <vector>

#include "base/text.h"
#include "engine/validation/limits.h"
#include "overland/v1/plan.pb.h"

namespace overland {
namespace {

using Writer = std::function<void(std::string_view)>;

Reply<v1::MakePathResponse> plan_line(std::string_view text, Backend& backend) {
  if (text.size() > kMaxRequestBytes) {
    return refusal(Code::kResourceExhausted,
                   fmt::format("over the limit of {} MB", kMaxRequestBytes / kBytesPerMb));
  }
  v1::MakePathRequest request;
  if (const auto parsed = decode(text, Encoding::kJson, request); !parsed) {
    return tl::unexpected(Status(parsed.error()));
  }
  if (request.world().empty()) {
    request.set_world(backend.world_name());
  }
  return backend.client().call<v1::MakePathResponse>("MakePath", request);
}

std::string answer(const RequestLines::Line& line, Backend& backend) {
  const Reply<v1::MakePathResponse> reply = plan_line(line.text, backend);
  if (reply) {
    return encode(*reply, Encoding::kJson) + '\n';
  }
  const Status& status = reply.error();
  if (status.code() == Code::kUnavailable || status.code() == Code::kUnauthenticated) {
    fail_usage(status.message());
  }
  return error_json({status.code(), fmt::format("{} (line {})", status.message(), line.number)}) + '\n';
}

// Threads that each take the next line, answer it, and wait for their turn to write.
class LineWorkers {
 public:
  LineWorkers(RequestLines& lines, Backend& backend, const Writer& write)
      : lines_(lines), backend_(backend), write_(write) {}

  void work() {
    try {
      while (answer_next()) {
      }
    } catch (const std::exception&) {
      const std::lock_guard lock(writing_);
      fault_ = std::current_exception();
      failed_ = true;
      turn_passed_.notify_all();
    }
  }

  // Rethrows what a thread failed with. Call it once every thread has ended.
  void conclude() const {
    if (fault_) {
      std::rethrow_exception(fault_);
    }
    if (taken_ == 0) {
      fmt::print(stderr, "warning: there were no requests to answer\n");
    }
  }

 private:
  bool answer_next() {
    std::unique_lock reading(reading_);
    const auto line = failed_ ? std::nullopt : lines_.next();
    if (!line) {
      return false;
    }
    const std::size_t turn = taken_++;
    reading.unlock();

    const std::string text = answer(*line, backend_);
    std::unique_lock writing(writing_);
    turn_passed_.wait(writing, [&] { return failed_ || written_ == turn; });
    if (!failed_) {
      write_(text);
      ++written_;
      turn_passed_.notify_all();
    }
    return true;
  }

  RequestLines& lines_;
  Backend& backend_;
  const Writer& write_;
  std::mutex reading_;
  std::size_t taken_ = 0;
  std::mutex writing_;
  std::condition_variable turn_passed_;
  std::size_t written_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr fault_;
};

}  // namespace

RequestLines::RequestLines(const std::filesystem::path& file) {
  if (std::filesystem::is_directory(file)) {
    fail_usage(fmt::format("{}: this is a folder; give a file with one JSON request a line", file.string()));
  }
  if (file == "-") {
    input_ = std::make_unique<std::istream>(std::cin.rdbuf());
  } else if (input_ = std::make_unique<std::ifstream>(file, std::ios::binary); input_->fail()) {
    fail_usage(fmt::format("{}: cannot read it: {}", file.string(), std::strerror(errno)));
  }
  // UTF-16, as PowerShell writes, cannot be split into lines byte by byte.
  if (const int first = input_->peek(); first == 0xFF || first == 0xFE) {
    input_ = std::make_unique<std::istringstream>(
        decode_text(std::string(std::istreambuf_iterator<char>(*input_), {})));
  }
}

// Keeps only enough of an overlong line to show that it is one.
bool RequestLines::read_line(std::string& text) {
  text.clear();
  for (std::streambuf& bytes = *input_->rdbuf();;) {
    const int byte = bytes.sbumpc();
    if (std::exchange(after_return_, byte == '\r') && byte == '\n') {
      continue;
    }
    if (byte == '\n' || byte == '\r' || byte == EOF) {
      return byte != EOF || !text.empty();
    }
    if (text.size() <= kMaxRequestBytes) {
      text += static_cast<char>(byte);
    }
  }
}

std::optional<RequestLines::Line> RequestLines::next() {
  for (std::string bytes; read_line(bytes);) {
    ++number_;
    if (std::string text = decode_text(bytes); !trimmed(text).empty()) {
      return Line{.number = number_, .text = std::move(text)};
    }
  }
  return {};
}

void answer_requests(RequestLines& lines, Backend& backend, const Writer& write) {
  backend.client();
  LineWorkers workers(lines, backend, write);
  {
    std::vector<std::jthread> threads(backend.threads());
    for (std::jthread& thread : threads) {
      thread = std::jthread([&workers] { workers.work(); });
    }
  }
  workers.conclude();
}

}  // namespace overland
