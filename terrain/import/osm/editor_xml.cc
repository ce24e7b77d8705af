#include "terrain/import/osm/editor_xml.h"

#include <string_view>

namespace overland {
namespace {

constexpr auto kNowhere = std::string::npos;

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

}  // namespace

void standardise_osm_xml(std::string& text) {
  hide_deleted_objects(text);
  add_missing_version(text);
}

}  // namespace overland
