#include "terrain/gis/projected.h"

#include <fmt/format.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>

#include "base/lru_cache.h"
#include "base/text.h"
#include "terrain/gis/crs.h"
#include "terrain/gis/gdal_access.h"

namespace overland {
namespace {

constexpr std::size_t kMaxCrsLength = 8192;
constexpr std::size_t kKeptCrsCount = 128;  // Every UTM zone, and a few more.

bool has_only(std::string_view text, std::string_view signs) {
  return std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || signs.find(c) != std::string_view::npos;
  });
}

bool is_code(std::string_view text) {
  constexpr std::array<std::string_view, 7> kAuthorities{
      "epsg:", "esri:", "ignf:", "ogc:", "crs:", "wgs84", "urn:ogc:def:crs:"};
  const auto starts = [&](std::string_view authority) { return text.starts_with(authority); };
  return has_only(text, ":+._") && (parse_number(text) || std::ranges::any_of(kAuthorities, starts));
}

// Only keys that take a number or a built-in name.
bool is_plain_proj_string(const std::string& text) {
  constexpr std::array<std::string_view, 33> kKeys{
      "proj",  "zone",  "south",   "north",   "datum",   "ellps", "units", "to_meter", "lat_0",
      "lat_1", "lat_2", "lat_ts",  "lon_0",   "lon_1",   "lon_2", "lonc",  "alpha",    "gamma",
      "k",     "k_0",   "x_0",     "y_0",     "a",       "b",     "rf",    "f",        "r",
      "pm",    "axis",  "towgs84", "no_defs", "no_uoff", "type"};
  if (!text.starts_with("+proj=") || !has_only(text, "+-=._, ")) {
    return false;
  }
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (!word.starts_with('+') || std::ranges::count(word, '=') > 1) {
      return false;
    }
    if (std::ranges::find(kKeys, word.substr(1, word.find('=') - 1)) == kKeys.end()) {
      return false;
    }
  }
  return true;
}

// WKT can name a grid file, or carry a PROJ string, in several ways. Each needs one of these marks.
bool is_plain_wkt(std::string_view text) {
  constexpr std::array<std::string_view, 7> kStarts{"projcs[",  "geogcs[",   "projcrs[",    "geogcrs[",
                                                    "geodcrs[", "compd_cs[", "compoundcrs["};
  constexpr std::array<std::string_view, 8> kMarks{"=",        "file",       "extension", "remark",
                                                   "boundcrs", "geoidmodel", "proj ",     "proj-"};
  return std::ranges::any_of(kStarts, [&](std::string_view start) { return text.starts_with(start); }) &&
         std::ranges::none_of(
             kMarks, [&](std::string_view restriction) { return text.find(restriction) != text.npos; });
}

std::shared_ptr<const Crs> make_crs(const std::string& text) {
  std::string lower = text;
  for (char& c : lower) {
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  if (!is_code(lower) && !is_plain_proj_string(lower) && !is_plain_wkt(lower)) {
    throw Failure(ErrorKind::kBadInput,
                  "give a code such as EPSG:32631, or a PROJ string or WKT that names no file or grid");
  }
  const GdalErrors quiet;
  OGRSpatialReference reference;
  read_crs(text, reference);
  return std::make_shared<const Crs>(reference);
}

class RecentCrs {
 public:
  std::shared_ptr<const Crs> get(const std::string& text) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto* kept = systems_.find(text)) {
        return *kept;
      }
    }
    auto crs = make_crs(text);
    const std::scoped_lock lock(mutex_);
    systems_.insert(text, crs, 1);
    systems_.trim();
    return crs;
  }

 private:
  std::mutex mutex_;
  LruCache<std::string, std::shared_ptr<const Crs>> systems_{kKeptCrsCount};  // Each counts as one byte.
};

std::shared_ptr<const Crs> find_crs(std::string_view text) {
  if (text.size() > kMaxCrsLength) {
    throw Failure(ErrorKind::kBadInput, fmt::format("a CRS is at most {} characters long", kMaxCrsLength));
  }
  // Never destroyed: PROJ's own state may be gone by the time that static objects are.
  static auto* const recent = new RecentCrs;
  return recent->get(std::string(trimmed(text)));
}

}  // namespace

Expected<Geodetic> from_projected(double x, double y, std::string_view crs) {
  try {
    const auto system = find_crs(crs);
    Geodetic point{.latitude_deg = y, .longitude_deg = x};
    system->to_lon_lat({&point.longitude_deg, 1}, {&point.latitude_deg, 1});
    if (std::isnan(point.latitude_deg)) {
      return bad_input(
          fmt::format("({}, {}) is not a place in {}; give the easting first", x, y, system->name()));
    }
    point.longitude_deg = std::remainder(point.longitude_deg, 360);
    return point;
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

Expected<void> check_crs(std::string_view crs) {
  try {
    find_crs(crs);
    return {};
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace overland
