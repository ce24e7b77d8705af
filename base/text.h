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

// Valid UTF-8 with no BOM, from UTF-8, from UTF-16 with a BOM, or else from Windows-1252.
std::string to_utf8(std::string_view bytes);

// A file that a person wrote, through to_utf8(). Throws Failure if it is unreadable or over 16 MB.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace overland
