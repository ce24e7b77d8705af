#include "terrain/gis/tags.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.h"

namespace overland {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

constexpr double kKmh = 1 / 3.6;
constexpr auto kLengths = std::to_array<Unit>({{"", 1},
                                               {"m", 1},
                                               {"metre", 1},
                                               {"metres", 1},
                                               {"meter", 1},
                                               {"meters", 1},
                                               {"cm", 0.01},
                                               {"km", 1000},
                                               {"ft", 0.3048},
                                               {"feet", 0.3048},
                                               {"'", 0.3048},
                                               {"in", 0.0254},
                                               {"\"", 0.0254}});
constexpr auto kSpeeds = std::to_array<Unit>({{"", kKmh},
                                              {"km/h", kKmh},
                                              {"kmh", kKmh},
                                              {"kph", kKmh},
                                              {"kmph", kKmh},
                                              {"mph", 0.44704},
                                              {"knots", 1.852 * kKmh},
                                              {"m/s", 1}});
constexpr auto kWeights = std::to_array<Unit>({{"", 1},
                                               {"t", 1},
                                               {"to", 1},
                                               {"ton", 1},
                                               {"tons", 1},
                                               {"tonne", 1},
                                               {"tonnes", 1},
                                               {"kg", 0.001},
                                               {"st", 0.90718474},
                                               {"lt", 1.0160469},
                                               {"lb", 0.00045359237},
                                               {"lbs", 0.00045359237}});

constexpr auto kDurations = std::to_array<Unit>({{"", 60}, {"h", 3600}, {"m", 60}, {"min", 60}, {"s", 1}});

// A comma before exactly three digits groups thousands. Any other is a decimal point.
std::optional<double> parse_decimal(std::string digits) {
  const std::size_t comma = digits.find(',');
  if (comma != std::string::npos && digits.size() - comma == 4 && !digits.starts_with('0')) {
    digits.erase(comma, 1);
  }
  std::ranges::replace(digits, ',', '.');
  return parse_number(digits);
}

// A sum of numbers with units, such as 12'6".
std::optional<double> parse_one(std::string_view text, std::span<const Unit> units) {
  constexpr std::string_view kDigits = "0123456789.,";
  double total = 0;
  for (bool first = true; !text.empty(); first = false) {
    const std::size_t number_end = std::min(text.find_first_not_of(kDigits), text.size());
    const std::size_t unit_end = std::min(text.find_first_of(kDigits, number_end), text.size());
    const auto number = parse_decimal(std::string(text.substr(0, number_end)));
    const auto unit =
        std::ranges::find(units, folded(text.substr(number_end, unit_end - number_end)), &Unit::name);
    text.remove_prefix(unit_end);
    const bool alone = first && text.empty();
    if (!number || unit == units.end() || (unit->name.empty() && !alone)) {
      return std::nullopt;
    }
    total += *number * unit->size;
  }
  return total > 0 && total < 1e6 ? std::optional(total) : std::nullopt;
}

std::optional<float> parse_least(std::string_view text, std::span<const Unit> units) {
  std::optional<float> least;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(";|"), text.size());
    const auto value = parse_one(trimmed(text.substr(0, end)), units);
    if (value && (!least || *value < *least)) {
      least = static_cast<float>(*value);
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return least;
}

}  // namespace

void Tags::add(std::string_view key, std::string_view value) {
  value = trimmed(value);
  if (!value.empty() && text(key).empty()) {
    entries_.emplace_back(key, value);
  }
}

void Tags::replace(std::string_view key, std::string_view value) {
  const std::string kept(value);  // It may be a view of an entry.
  std::erase_if(entries_, [&](const auto& entry) { return entry.first == key; });
  add(key, kept);
}

void Tags::drop_values(std::span<const std::string> values) {
  std::erase_if(entries_,
                [&](const auto& entry) { return std::ranges::find(values, entry.second) != values.end(); });
}

bool Tags::is(std::string_view key, std::initializer_list<std::string_view> words) const {
  return has(key) && is_among(word(key), words);
}

std::string_view Tags::text(std::string_view key) const {
  for (const auto& [name, value] : entries_) {
    if (name == key) {
      return value;
    }
  }
  return {};
}

std::string Tags::word(std::string_view key) const { return folded(text(key)); }

bool Tags::is_set(std::string_view key) const {
  constexpr auto kUnset = std::to_array<std::string_view>({"", "no", "n", "false", "f", "0"});
  return std::ranges::find(kUnset, word(key)) == kUnset.end();
}

std::optional<float> parse_length_m(std::string_view text) { return parse_least(text, kLengths); }

std::optional<float> parse_speed_mps(std::string_view text) {
  return folded(text) == "walk" ? static_cast<float>(6 * kKmh) : parse_least(text, kSpeeds);
}

std::optional<float> parse_weight_t(std::string_view text) { return parse_least(text, kWeights); }

std::optional<float> parse_duration_s(std::string_view text) {
  std::string with_units(text.starts_with("PT") ? text.substr(2) : text);
  const auto colons = std::ranges::count(with_units, ':');
  if (colons > 0) {
    with_units[with_units.find(':')] = 'h';
    std::ranges::replace(with_units, ':', 'm');
    with_units += colons == 1 ? 'm' : 's';
  }
  return parse_least(with_units, kDurations);
}

}  // namespace overland
