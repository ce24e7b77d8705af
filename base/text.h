#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace overland {

std::string_view trimmed(std::string_view text);

// The form in which names and values are compared: ASCII lower case, trimmed, and with each run of spaces,
// hyphens and underscores between words as one underscore.
std::string folded(std::string_view text);

// The whole text as a finite number.
std::optional<double> parse_number(std::string_view text);

// The candidate that takes the fewest edits to reach. Empty if there are no candidates.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> candidates);

// Text from outside, as UTF-8 with no byte-order mark. Without a mark, it is UTF-8 or else Windows-1252.
// Call it once, where the text is read: every string past that point is UTF-8.
std::string decode_text(std::string_view bytes);

// With U+FFFD for each byte that is not UTF-8. For an outgoing message that may quote a file's path or a
// client's raw bytes, which are never decoded.
std::string valid_utf8(std::string_view text);

// A file that a person wrote, through decode_text(). Throws Failure if it is unreadable or over 16 MB.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace overland
