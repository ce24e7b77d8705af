#include "base/text.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <functional>
#include <numeric>
#include <vector>

#include "base/error.h"

namespace overland {
namespace {

constexpr std::size_t kMaxTextFileBytes = std::size_t{16} << 20U;

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// Swapping two neighbouring letters counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::optional<std::string> converted(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) {
    return std::nullopt;
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::string folded(std::string_view text) {
  std::string result;
  for (const char c : trimmed(text)) {
    if (!result.empty() && (c == ' ' || c == '\t' || c == '-' || c == '_')) {
      if (result.back() != '_') {
        result += '_';
      }
    } else {
      result += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
  }
  return result;
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) {
    text.remove_prefix(1);
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string wanted = folded(word.substr(0, 100));
  // A word that lacks only its ending, such as its unit, is nearer than its length suggests.
  const auto edits = [&](std::string_view candidate) {
    const std::size_t count = edit_distance(wanted, candidate);
    return wanted.size() > 2 && candidate.starts_with(wanted) ? std::min<std::size_t>(count, 2) : count;
  };
  return candidates.empty() ? std::string_view() : *std::ranges::min_element(candidates, {}, edits);
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.remove_prefix(3);
  }
  if (std::ranges::all_of(bytes, is_ascii)) {
    return std::string(bytes);
  }
  const bool wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  for (const char* encoding : {wide ? "UTF-16" : "UTF-8", "WINDOWS-1252"}) {
    if (auto text = converted(std::string(bytes), encoding)) {
      return *text;
    }
  }
  std::string text(bytes);
  std::ranges::replace_if(text, std::not_fn(is_ascii), '?');
  return text;
}

std::string read_text_file(const std::filesystem::path& file) {
  const auto refusal = [&](std::string_view cause) {
    return Failure(ErrorKind::kUnreadable, fmt::format("{}: {}", file.string(), cause));
  };
  std::error_code error;
  if (!std::filesystem::exists(file, error)) {
    throw refusal(error ? error.message() : "no such file");
  }
  if (std::filesystem::is_directory(file, error)) {
    throw refusal("is a folder; name a file");
  }
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw refusal("cannot be opened; check its permissions");
  }
  std::string bytes;
  std::string block(std::size_t{1} << 14U, '\0');
  while (stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
    bytes.append(block, 0, static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > kMaxTextFileBytes) {
      throw refusal("is over 16 MB, which is too large for settings");
    }
  }
  return to_utf8(bytes);
}

}  // namespace overland
