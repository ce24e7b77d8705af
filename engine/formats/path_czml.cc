#include "engine/formats/path_czml.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <numbers>
#include <optional>

#include "base/error.h"

namespace overland {
namespace {

constexpr double kYear1S = -62'135'596'800;
constexpr double kYear10000S = 253'402'300'800;

// How every entity is drawn. With no lead or trail time, its whole path shows.
constexpr std::string_view kStyle =
    R"("point":{"pixelSize":10,"color":{"rgba":[37,99,235,255]},"outlineWidth":2,)"
    R"("outlineColor":{"rgba":[255,255,255,255]}},)"
    R"("path":{"width":2,"material":{"solidColor":{"color":{"rgba":[37,99,235,255]}}}})";

// On the scenario's clock, in whole seconds.
struct Period {
  double from_s = 0;
  double until_s = 0;
};

// ISO 8601, to the millisecond.
std::string date_of(double clock_s) {
  const double clock_ms = std::floor(clock_s * 1000);
  const double whole_s = std::floor(clock_ms / 1000);
  if (std::isnan(whole_s) || whole_s < kYear1S || whole_s >= kYear10000S) {
    throw Failure(ErrorKind::kBadInput,
                  fmt::format("CZML has no date for {} s after 1970; give a smaller depart_at_s", clock_s));
  }
  const std::tm date = fmt::gmtime(static_cast<std::time_t>(whole_s));
  return fmt::format("{:04}-{:%m-%dT%H:%M:%S}.{:03.0f}Z", date.tm_year + 1900, date,
                     clock_ms - whole_s * 1000);
}

std::optional<Period> period_of(std::span<const NamedPath> paths) {
  std::optional<Period> all;
  for (const auto& [name, path] : paths) {
    if (!path.points().empty()) {
      const Period own{std::floor(path.depart_at_s()),
                       std::floor(path.depart_at_s() + path.points().rbegin()->time_s()) + 1};
      all = all ? Period{std::min(all->from_s, own.from_s), std::max(all->until_s, own.until_s)} : own;
    }
  }
  return all;
}

// X, Y, Z and W of the rotation from a model's axes to the Earth's. Cesium's models have X forward and Z up,
// and DIS has Z down, so the roll gains half a turn.
std::array<double, 4> quaternion_of(const v1::Orientation& angles) {
  const double half_roll_rad = (angles.phi_rad() + std::numbers::pi) / 2;
  const double cos_x = std::cos(half_roll_rad);
  const double sin_x = std::sin(half_roll_rad);
  const double cos_y = std::cos(angles.theta_rad() / 2);
  const double sin_y = std::sin(angles.theta_rad() / 2);
  const double cos_z = std::cos(angles.psi_rad() / 2);
  const double sin_z = std::sin(angles.psi_rad() / 2);
  return {sin_x * cos_y * cos_z - cos_x * sin_y * sin_z, cos_x * sin_y * cos_z + sin_x * cos_y * sin_z,
          cos_x * cos_y * sin_z - sin_x * sin_y * cos_z, cos_x * cos_y * cos_z + sin_x * sin_y * sin_z};
}

// The name goes only where Cesium shows plain text: a packet's `description` would be read as HTML. Every
// entity counts from one epoch, so a leap second cannot come between them.
std::string entity_packet(std::size_t index, const NamedPath& named, const Period& period) {
  const v1::Path& path = named.path;
  std::vector<std::string> places;
  std::vector<std::string> rotations;
  for (const v1::PathPoint& point : path.points()) {
    const double time_s = path.depart_at_s() - period.from_s + point.time_s();
    const v1::Geocentric& place = point.geocentric();
    places.push_back(fmt::format("{:.3f},{:.3f},{:.3f},{:.3f}", time_s, place.x(), place.y(), place.z()));
    rotations.push_back(
        fmt::format("{:.3f},{:.6f}", time_s, fmt::join(quaternion_of(point.orientation()), ",")));
  }
  const std::string sampling =
      fmt::format(R"("epoch":"{}","backwardExtrapolationType":"HOLD","forwardExtrapolationType":"HOLD")",
                  date_of(period.from_s));
  return fmt::format(R"({{"id":"path-{0}","name":{1},"availability":"{2}/{3}",{4},)"
                     R"("label":{{"text":{1},"font":"13px sans-serif","style":"FILL_AND_OUTLINE",)"
                     R"("pixelOffset":{{"cartesian2":[0,-18]}}}},)"
                     R"("position":{{{5},"cartesian":[{6}]}},"orientation":{{{5},"unitQuaternion":[{7}]}}}})",
                     index, json_string(named.name), date_of(path.depart_at_s() + path.points(0).time_s()),
                     date_of(period.until_s), kStyle, sampling, fmt::join(places, ","),
                     fmt::join(rotations, ","));
}

}  // namespace

std::string czml_of(std::span<const NamedPath> paths) {
  std::string text = R"([{"id":"document","name":"Overland","version":"1.0")";
  const std::optional<Period> period = period_of(paths);
  if (!period) {
    return text + "}]\n";
  }
  text += fmt::format(
      R"(,"clock":{{"interval":"{0}/{1}","currentTime":"{0}","multiplier":10,"range":"CLAMPED"}}}})",
      date_of(period->from_s), date_of(period->until_s));
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (!paths[i].path.points().empty()) {
      text += ",\n" + entity_packet(i, paths[i], *period);
    }
  }
  return text + "]\n";
}

}  // namespace overland
