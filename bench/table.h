#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace overland::bench {

inline void print_row(const std::vector<std::string>& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
}

// Begins a Markdown table, after a blank line. Its first column is text and the others are figures.
inline void print_headings(const std::vector<std::string>& headings) {
  fmt::print("\n");
  print_row(headings);
  std::vector<std::string> rule(headings.size(), "---:");
  rule.front() = "---";
  print_row(rule);
}

inline std::string figure(double value, int decimals) { return fmt::format("{:.{}f}", value, decimals); }

inline std::string figure(double value, int decimals, std::string_view unit) {
  return fmt::format("{} {}", figure(value, decimals), unit);
}

inline std::string ratio(double value) { return figure(value, 2) + "×"; }

}  // namespace overland::bench
