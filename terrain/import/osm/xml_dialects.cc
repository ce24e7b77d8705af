#include "terrain/import/osm/xml_dialects.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "base/text.h"

namespace overland {
namespace {

constexpr auto kNowhere = std::string::npos;
constexpr std::int64_t kUnitsPerDegree = 10'000'000;
constexpr std::int64_t kLongitudeUnits = 360 * kUnitsPerDegree + 1;
// Below the negative ids that editors give.
constexpr std::int64_t kFirstVertexId = -(std::int64_t{1} << 40U);

void hide_deleted_objects(std::string& text) {
  constexpr std::string_view kHidden = R"(visible="false")";  // As long as what it replaces.
  for (std::size_t at = text.find("action="); at != kNowhere; at = text.find("action=", at + 1)) {
    const std::string_view attribute = std::string_view(text).substr(at, kHidden.size());
    const std::size_t start = text.rfind('<', at);
    if ((attribute != R"(action="delete")" && attribute != "action='delete'") || start == kNowhere) {
      continue;
    }
    const std::string_view element = std::string_view(text).substr(start, text.find('<', at) - start);
    if (!element.starts_with("<node") && !element.starts_with("<way") && !element.starts_with("<relation")) {
      continue;
    }
    // An attribute may appear only once, and one of another name is ignored.
    if (const std::size_t visible = element.find("visible="); visible != kNowhere) {
      text[start + visible] = '_';
    }
    text.replace(at, kHidden.size(), kHidden);
  }
}

void add_missing_version(std::string& text) {
  constexpr std::string_view kRoot = "<osm";
  const std::size_t root = text.find(kRoot);
  if (root != kNowhere && text.find_first_of("> \t\r\n", root) == root + kRoot.size() &&
      text.find("version", root) > text.find('>', root)) {
    text.insert(root + kRoot.size(), R"( version="0.6")");
  }
}

std::optional<double> number_in(std::string_view element, std::string_view name_and_equals) {
  const std::size_t at = element.find(name_and_equals);
  if (at == kNowhere) {
    return std::nullopt;
  }
  const std::string_view rest = element.substr(std::min(at + name_and_equals.size() + 1, element.size()));
  return parse_number(rest.substr(0, rest.find_first_of("\"'")));
}

std::int64_t id_of_vertex(std::string_view element) {
  const double latitude_deg = number_in(element, "lat=").value_or(HUGE_VAL);
  const double longitude_deg = number_in(element, "lon=").value_or(HUGE_VAL);
  if (std::abs(latitude_deg) > 90 || std::abs(longitude_deg) > 180) {
    return 0;
  }
  return kFirstVertexId - std::llround((latitude_deg + 90) * kUnitsPerDegree) * kLongitudeUnits -
         std::llround((longitude_deg + 180) * kUnitsPerDegree);
}

// Empty if the element, with the text that follows it, can stay as it is.
std::optional<std::string> without_geometry(std::string_view element) {
  if (element.starts_with("<nd") && element.find("ref") == kNowhere) {
    return fmt::format(R"(<member type="node" ref="{}" role="{}"/>)", id_of_vertex(element), kVertexRole);
  }
  if (element.starts_with("<member")) {
    const std::size_t end = element.rfind('>');
    if (end != kNowhere && element[end - 1] != '/') {
      return std::string(element.substr(0, end)) + "/>";
    }
  }
  if (element.starts_with("<center")) {
    return "<bounds/>";
  }
  return element.starts_with("</member") || element.starts_with("</center") ? std::optional("")
                                                                            : std::nullopt;
}

void rewrite_overpass_elements(std::string& text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = text.find('<'), next = 0; at != kNowhere; at = next) {
    next = text.find('<', at + 1);
    const std::string_view element = std::string_view(text).substr(at, next - at);
    if (element.starts_with("<remark") && element.find("runtime error") != kNowhere) {
      throw std::runtime_error(
          fmt::format("Overpass says: {}", trimmed(element.substr(element.find('>') + 1))));
    }
    if (const auto rewritten = without_geometry(element)) {
      result.append(text, copied, at - copied).append(*rewritten);
      copied = at + element.size();
    }
  }
  if (copied > 0) {
    text = result.append(text, copied);
  }
}

}  // namespace

void standardise_osm_xml(std::string& text) {
  hide_deleted_objects(text);
  add_missing_version(text);
  rewrite_overpass_elements(text);
}

VertexPlace place_of_vertex(std::int64_t id) {
  const std::int64_t units = kFirstVertexId - std::min(id, kFirstVertexId);
  return {static_cast<std::int32_t>(units % kLongitudeUnits - 180 * kUnitsPerDegree),
          static_cast<std::int32_t>(std::min(units / kLongitudeUnits, 180 * kUnitsPerDegree) -
                                    90 * kUnitsPerDegree)};
}

}  // namespace overland
