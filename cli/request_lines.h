#pragma once

#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "cli/backend.h"

namespace overland {

// The lines of a file of requests, read as they are needed, in any encoding that decode_text() takes and with
// any line ending. Blank lines are skipped.
class RequestLines {
 public:
  struct Line {
    std::size_t number = 0;  // From 1.
    std::string text;
  };

  // "-" is standard input. Throws Failure if the file cannot be read.
  explicit RequestLines(const std::filesystem::path& file);

  std::optional<Line> next();

 private:
  bool read_line(std::string& text);

  std::unique_ptr<std::istream> input_;
  std::size_t number_ = 0;
  bool after_return_ = false;
};

// Plans several lines at once, and writes a line of JSON for each in their order: its response or its error.
// Throws Failure if the server cannot be used at all.
void answer_requests(RequestLines& lines, Backend& backend,
                     const std::function<void(std::string_view)>& write);

}  // namespace overland
