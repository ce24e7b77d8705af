#pragma once

#include <optional>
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

  std::string_view text(std::string_view key) const;
  std::string word(std::string_view key) const;  // Folded.
  // Whether it has a value other than "no", "false", their first letters and "0".
  bool is_set(std::string_view key) const;

 private:
  std::vector<std::pair<std::string, std::string>> entries_;
};

// Positive quantities as mappers write them: "3.5", "3,5 m", "12'6\"", "25 mph", "7500 kg". The default units
// are metres, km/h and tonnes. Of a list such as "90;30", the least. Empty for "none" or anything unreadable.
std::optional<float> parse_length_m(std::string_view text);
std::optional<float> parse_speed_mps(std::string_view text);
std::optional<float> parse_weight_t(std::string_view text);

}  // namespace overland
