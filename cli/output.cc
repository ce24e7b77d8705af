#include "cli/output.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace overland {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& file, int code) {
  throw Failure(ErrorKind::kBadInput,
                fmt::format("{}: cannot write it: {}", file.string(), std::generic_category().message(code)));
}

// Whether it is a pipe or a device, which is written in place since it cannot be replaced.
bool is_special(const fs::path& file) {
  std::error_code ignored;
  return fs::is_other(file, ignored);
}

bool write_all(std::FILE* stream, std::string_view content) {
  return std::fwrite(content.data(), 1, content.size(), stream) == content.size() && std::fflush(stream) == 0;
}

}  // namespace

void print(std::string_view text) {
  if (!write_all(stdout, text)) {
    fail_to_write("standard output", errno);
  }
}

void check_writable(const fs::path& file) {
  std::error_code fault;
  if (const fs::file_status status = fs::status(file, fault);
      !fs::status_known(status) || fs::is_directory(status)) {
    fail_to_write(file, fault ? fault.value() : EISDIR);
  }
  if (access((is_special(file) ? file : fs::absolute(file).parent_path()).c_str(), W_OK) != 0) {
    fail_to_write(file, errno);
  }
}

void write_file(const fs::path& file, std::string_view content) {
  const bool direct = is_special(file);
  const fs::path target = direct ? file : fs::weakly_canonical(file);
  const fs::path draft = direct ? file : fs::path(fmt::format("{}.{}.part", target.string(), getpid()));
  std::FILE* stream = std::fopen(draft.c_str(), direct ? "w" : "wx");
  if (stream == nullptr) {
    fail_to_write(file, errno);
  }
  bool written = write_all(stream, content) && (direct || fsync(fileno(stream)) == 0);
  written = std::fclose(stream) == 0 && written;
  if (!written || (!direct && std::rename(draft.c_str(), target.c_str()) != 0)) {
    const int code = errno;
    if (!direct) {
      std::remove(draft.c_str());
    }
    fail_to_write(file, code);
  }
}

void check_ending(const std::filesystem::path& file, std::string_view ending, std::string_view other) {
  if (file.empty()) {
    return;
  }
  if (const std::string given = folded(file.extension().string());
      given != folded(ending) && given != folded(other)) {
    throw Failure(ErrorKind::kBadInput,
                  fmt::format("{}: give a name that ends in {}", file.string(), ending));
  }
  check_writable(file);
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return safe;
}

}  // namespace overland
