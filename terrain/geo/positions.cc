#include "terrain/geo/positions.h"

#include <fmt/format.h>

#include <GeographicLib/MGRS.hpp>
#include <GeographicLib/UTMUPS.hpp>
#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <vector>

#include "base/text.h"

namespace overland {
namespace {

constexpr std::size_t kMaxLength = 100;
constexpr std::string_view kExamples =
    "give LAT,LON as 42.5,1.52 or 42.5N 1.52E or 42°30'N 1°31'12\"E, or MGRS";

std::string shown(std::string_view text) { return valid_utf8(text.substr(0, kMaxLength)); }

// Upper case, with D, ' and " for every sign of degrees, minutes and seconds that keyboards and editors give.
std::string in_plain_signs(std::string_view text) {
  constexpr auto kSigns = std::to_array<std::pair<std::string_view, char>>(
      {{"°", 'D'},      {"º", 'D'},      {"˚", 'D'},  {"''", '"'}, {"′′", '"'}, {"′", '\''}, {"’", '\''},
       {"‘", '\''},     {"´", '\''},     {"″", '"'},  {"”", '"'},  {"“", '"'},  {"−", '-'},  {"–", '-'},
       {"\u00A0", ' '}, {"\u202F", ' '}, {"\t", ' '}, {"(", ' '},  {")", ' '},  {"[", ' '},  {"]", ' '}});
  std::string plain;
  while (!text.empty()) {
    const auto* const sign =
        std::ranges::find_if(kSigns, [&](const auto& s) { return text.starts_with(s.first); });
    const bool known = sign != kSigns.end();
    plain += known ? sign->second : static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    text.remove_prefix(known ? sign->first.size() : 1);
  }
  return std::string(trimmed(plain));
}

bool is_letter(char c) { return c >= 'A' && c <= 'Z'; }
bool is_hemisphere(char c) { return c == 'N' || c == 'S' || c == 'E' || c == 'W'; }

// Only MGRS has three letters in a row, spaces aside.
bool looks_like_mgrs(std::string text) {
  std::erase(text, ' ');
  const auto first = static_cast<std::size_t>(std::ranges::find_if(text, is_letter) - text.begin());
  return first <= 2 && first + 3 <= text.size() && is_letter(text[first + 1]) && is_letter(text[first + 2]);
}

// Where spaces set the digits apart, one of them must lie between the easting and the northing. Otherwise a
// digit is missing from one, and the reference would silently name a place kilometres away.
bool has_even_digits(std::string_view text) {
  const std::size_t last_letter = text.find_last_not_of("0123456789 ");
  const std::string_view digits =
      trimmed(text.substr(last_letter == std::string_view::npos ? 0 : last_letter + 1));
  const auto count = [](std::string_view part) { return std::ssize(part) - std::ranges::count(part, ' '); };
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] == ' ' && 2 * count(digits.substr(0, i)) == count(digits)) {
      return true;
    }
  }
  return digits.find(' ') == std::string_view::npos;
}

struct Angle {
  double degrees = 0;
  char hemisphere = 0;
};

// Degrees, then perhaps minutes, then perhaps seconds. Only the last may have a fraction.
std::optional<double> parse_degrees(std::string_view text) {
  constexpr std::string_view kUnits = "D'\"";
  double degrees = 0;
  bool whole = true;
  std::size_t unit = 0;
  for (; !text.empty(); ++unit) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto number = parse_number(text.substr(0, end));
    text = trimmed(text.substr(end));
    if (!number || !whole || unit == kUnits.size() || (unit > 0 && *number >= 60)) {
      return std::nullopt;
    }
    if (text.starts_with(kUnits[unit]) || text.starts_with(':')) {
      text = trimmed(text.substr(1));
    }
    degrees += *number / std::pow(60, unit);
    whole = *number == std::floor(*number);
  }
  return unit > 0 ? std::optional(degrees) : std::nullopt;
}

std::optional<Angle> parse_angle(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) {
    return std::nullopt;
  }
  if (const auto number = parse_number(text)) {
    return Angle{.degrees = *number};
  }
  const char first = text.front();
  const char hemisphere = is_hemisphere(first) ? first : (is_hemisphere(text.back()) ? text.back() : '\0');
  if (is_hemisphere(first) || (hemisphere == 0 && (first == '-' || first == '+'))) {
    text.remove_prefix(1);
  } else if (hemisphere != 0) {
    text.remove_suffix(1);
  }
  const auto degrees = parse_degrees(trimmed(text));
  if (!degrees) {
    return std::nullopt;
  }
  return Angle{first == '-' || hemisphere == 'S' || hemisphere == 'W' ? -*degrees : *degrees, hemisphere};
}

using Halves = std::pair<std::string, std::string>;

// At the middle one of an odd number of separators.
std::optional<Halves> split_evenly(const std::string& text, char separator) {
  std::vector<std::size_t> places;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == separator && (separator != ' ' || text[i - 1] != ' ')) {
      places.push_back(i);
    }
  }
  if (places.size() % 2 == 0) {
    return std::nullopt;
  }
  const std::size_t middle = places[places.size() / 2];
  return Halves{text.substr(0, middle), text.substr(middle + 1)};
}

std::optional<Halves> split(const std::string& text) {
  for (const char separator : {';', '/', ','}) {
    if (auto halves = split_evenly(text, separator)) {
      return halves;
    }
  }
  if (text.empty()) {
    return std::nullopt;
  }
  // A letter starts the second half if one starts the first, and otherwise ends the first.
  const std::size_t letter = text.find_first_of("NSEW", 1);
  if (letter == std::string::npos) {
    return split_evenly(text, ' ');
  }
  const std::size_t end = is_hemisphere(text.front()) ? letter : letter + 1;
  return Halves{text.substr(0, end), text.substr(end)};
}

Expected<Geodetic> position_of(Angle latitude, Angle longitude, std::string_view text) {
  const auto is_east_west = [](Angle a) { return a.hemisphere == 'E' || a.hemisphere == 'W'; };
  const auto is_north_south = [](Angle a) { return a.hemisphere == 'N' || a.hemisphere == 'S'; };
  if (is_east_west(latitude) || is_north_south(longitude)) {
    std::swap(latitude, longitude);
  }
  if (is_east_west(latitude) || is_north_south(longitude)) {
    return bad_input(
        fmt::format("\"{}\" needs one latitude (N or S) and one longitude (E or W)", shown(text)));
  }
  if (std::abs(latitude.degrees) > 90) {
    const bool swapped = std::abs(latitude.degrees) <= 180 && std::abs(longitude.degrees) <= 90;
    return bad_input(fmt::format("latitude {} is not from -90 to 90; {}", latitude.degrees,
                                 swapped ? "latitude and longitude look swapped: give LAT,LON" : kExamples));
  }
  if (longitude.degrees < -180 || longitude.degrees > 360) {
    return bad_input(fmt::format("longitude {} is not from -180 to 360; {}", longitude.degrees, kExamples));
  }
  return Geodetic{.latitude_deg = latitude.degrees, .longitude_deg = std::remainder(longitude.degrees, 360)};
}

}  // namespace

Expected<Geodetic> from_mgrs(std::string_view reference) {
  std::string text = in_plain_signs(reference.substr(0, kMaxLength));
  const bool is_even = has_even_digits(text);
  std::erase(text, ' ');
  std::string cause = "it needs a zone and two letters for its square";
  try {
    int zone = 0;
    int precision = 0;
    bool north = false;
    double x = 0;
    double y = 0;
    GeographicLib::MGRS::Reverse(text, zone, north, x, y, precision);
    Geodetic point;
    GeographicLib::UTMUPS::Reverse(zone, north, x, y, point.latitude_deg, point.longitude_deg);
    if (!is_even) {
      cause = "its easting and northing need the same number of digits";
    } else if (precision >= 0) {
      return point;
    }
  } catch (const GeographicLib::GeographicErr& error) {
    cause = valid_utf8(error.what());
  }
  return bad_input(
      fmt::format("\"{}\" is not an MGRS reference such as 31T CH 78400 06400: {}", shown(reference), cause));
}

std::string to_mgrs(Geodetic position) {
  constexpr int kDigits = 5;
  int zone = 0;
  bool north = false;
  double x = 0;
  double y = 0;
  GeographicLib::UTMUPS::Forward(position.latitude_deg, position.longitude_deg, zone, north, x, y);
  std::string text;
  GeographicLib::MGRS::Forward(zone, north, x, y, position.latitude_deg, kDigits, text);
  const std::size_t northing = text.size() - kDigits;
  const std::size_t easting = northing - kDigits;
  return text.insert(northing, 1, ' ').insert(easting, 1, ' ').insert(easting - 2, 1, ' ');
}

Expected<Geodetic> parse_position(std::string_view text) {
  const std::string plain = text.size() > kMaxLength ? "" : in_plain_signs(text);
  if (looks_like_mgrs(plain) && plain.find_first_of("0123456789") != std::string::npos) {
    return from_mgrs(text);
  }
  if (auto halves = split(plain)) {
    std::ranges::replace(halves->first, ',', '.');
    std::ranges::replace(halves->second, ',', '.');
    const auto first = parse_angle(halves->first);
    const auto second = parse_angle(halves->second);
    if (first && second) {
      return position_of(*first, *second, text);
    }
  }
  return bad_input(fmt::format("\"{}\" is not a position; {}", shown(text), kExamples));
}

std::optional<std::string> looks_swapped(Geodetic position, const Extent& extent) {
  const auto [latitude_deg, longitude_deg, height_m] = position;
  if (extent.contains(latitude_deg, longitude_deg) || !extent.contains(longitude_deg, latitude_deg)) {
    return std::nullopt;
  }
  return fmt::format(
      "latitude and longitude look swapped: {0:.7g},{1:.7g} is off the terrain, but "
      "{1:.7g},{0:.7g} is on it",
      latitude_deg, longitude_deg);
}

}  // namespace overland
