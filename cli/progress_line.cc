#include "cli/progress_line.h"

#include <fmt/core.h>
#include <unistd.h>

#include "cli/output.h"

namespace overland {
namespace {

constexpr auto kSlow = std::chrono::milliseconds(300);
constexpr auto kInterval = std::chrono::milliseconds(100);
constexpr const char* kWipe = "\r\033[K";

}  // namespace

ProgressLine::ProgressLine()
    : at_terminal_(isatty(STDERR_FILENO) != 0), next_(std::chrono::steady_clock::now() + kSlow) {}

ProgressLine::~ProgressLine() {
  if (shown_) {
    std::fputs(kWipe, stderr);
  }
}

void ProgressLine::show(std::string_view step, std::optional<double> fraction) {
  if (!at_terminal_ || std::chrono::steady_clock::now() < next_) {
    return;
  }
  next_ = std::chrono::steady_clock::now() + kInterval;
  shown_ = true;
  // A line that wrapped could not be wiped, so it is cut to fit any terminal.
  const std::string percent = fraction ? fmt::format("{:3.0f}% ", 100 * *fraction) : "";
  std::fputs(fmt::format("{}{}{:.70}", kWipe, percent, printable(step)).c_str(), stderr);
}

}  // namespace overland
