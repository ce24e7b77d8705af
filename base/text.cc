#include "base/text.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <numeric>
#include <vector>

#include "base/error.h"

namespace overland {
namespace {

constexpr std::size_t kMaxTextFileBytes = std::size_t{16} << 20U;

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

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<std::int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string recoded(std::string_view bytes, const char* encoding) {
  std::string text;
  return icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding)
      .toUTF8String(text);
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

// ICU's statistical detector is not used, since it takes short names for other alphabets.
std::string decode_text(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_bytes = 0;
  const char* marked = ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                                   &mark_bytes, &status);
  if (marked != nullptr) {
    return recoded(bytes.substr(mark_bytes), marked);
  }
  return is_utf8(bytes) ? std::string(bytes) : recoded(bytes, "windows-1252");
}

std::string valid_utf8(std::string_view text) { return recoded(text, "UTF-8"); }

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
  return decode_text(bytes);
}

}  // namespace overland
