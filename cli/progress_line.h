#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace overland {

// One line on standard error, rewritten in place and wiped at the end. It shows only at a terminal, and only
// once the work has proved slow. For one thread at a time.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Cheap enough to call often. `fraction` runs from 0 to 1.
  void show(std::string_view step, std::optional<double> fraction = {});

 private:
  bool at_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace overland
