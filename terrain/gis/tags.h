#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace overland {

// A feature's attributes. Keys are folded, and an empty value is no value.
class Tags {
 public:
  void clear() { entries_.clear(); }
  // Does nothing if the key has a value already.
  void add(std::string_view key, std::string_view value);
  void replace(std::string_view key, std::string_view value);

  // Drops every attribute that has one of these values.
  void drop_values(std::span<const std::string> values);

  std::string_view text(std::string_view key) const;
  std::string word(std::string_view key) const;  // Folded.
  // Whether it has a value other than "no", "false", their first letters and "0".
  bool is_set(std::string_view key) const;
  bool has(std::string_view key) const { return !text(key).empty(); }
  // Whether its folded value is one of these.
  bool is(std::string_view key, std::initializer_list<std::string_view> words) const;

 private:
  std::vector<std::pair<std::string, std::string>> entries_;
};

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// Positive quantities as mappers write them: "3.5", "3,5 m", "12'6\"", "25 mph", "7500 kg". The default units
// are metres, km/h and tonnes. Of a list such as "90;30", the least. Empty for "none" or anything unreadable.
std::optional<float> parse_length_m(std::string_view text);
std::optional<float> parse_speed_mps(std::string_view text);
std::optional<float> parse_weight_t(std::string_view text);
// "45" (minutes), "1:30" (hours and minutes), "00:04:30" or "PT1H30M".
std::optional<float> parse_duration_s(std::string_view text);

}  // namespace overland
