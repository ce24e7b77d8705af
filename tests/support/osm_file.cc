#include "tests/support/osm_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace overland::test {
namespace {

std::string text_of(const Tags& tags) {
  std::string text;
  for (const auto& [key, value] : tags) {
    text += fmt::format(R"(<tag k="{}" v="{}"/>)", key, value);
  }
  return text;
}

Tags tags_of(const Shape& shape) {
  const std::map<std::string, std::string> keys{{"road", "highway"}, {"river", "waterway"}};
  const std::size_t dot = shape.type.find('.');
  Tags tags = shape.tags;
  tags[keys.contains(shape.kind()) ? keys.at(shape.kind()) : shape.kind()] =
      dot == std::string::npos ? "yes" : shape.type.substr(dot + 1);
  return tags;
}

}  // namespace

std::string osm_text(const Ground& ground, const std::vector<Shape>& shapes, const OsmExtras& extras) {
  std::vector<std::pair<PlanePoint, Tags>> nodes = extras.nodes;
  const auto id_of = [&](PlanePoint place) {
    const auto index = std::ranges::find(nodes, place, &std::pair<PlanePoint, Tags>::first) - nodes.begin();
    if (index == std::ssize(nodes)) {
      nodes.emplace_back(place, Tags{});
    }
    return index + 1;
  };
  std::string rest;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    rest += fmt::format(R"(<way id="{}"><nd ref="{}"/>)", i + 1, id_of(shapes[i].runs.front().front()));
    for (const PlaneSegment& edge : shapes[i].edges()) {
      rest += fmt::format(R"(<nd ref="{}"/>)", id_of(edge.to));
    }
    rest += text_of(tags_of(shapes[i])) + "</way>\n";
  }
  constexpr auto kMember = R"(<member type="{}" ref="{}" role="{}"/>)";
  for (std::size_t i = 0; i < extras.restrictions.size(); ++i) {
    const Restriction& turn = extras.restrictions[i];
    rest += fmt::format(R"(<relation id="{}">)", i + 1) + fmt::format(kMember, "way", turn.from_way, "from");
    rest += turn.via_ways.empty() ? fmt::format(kMember, "node", id_of(turn.via_node), "via") : "";
    for (const int way : turn.via_ways) {
      rest += fmt::format(kMember, "way", way, "via");
    }
    rest += fmt::format(kMember, "way", turn.to_way, "to") + text_of({{"type", "restriction"}}) +
            text_of(turn.tags) + "</relation>\n";
  }
  std::string text = R"(<osm version="0.6">)";
  if (extras.bounds) {
    const Geodetic least = ground.to_earth(extras.bounds->min);
    const Geodetic most = ground.to_earth(extras.bounds->max);
    text += fmt::format(R"(<bounds minlat="{:.7f}" minlon="{:.7f}" maxlat="{:.7f}" maxlon="{:.7f}"/>)",
                        least.latitude_deg, least.longitude_deg, most.latitude_deg, most.longitude_deg);
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Geodetic place = ground.to_earth(nodes[i].first);
    text += fmt::format(R"(<node id="{}" lat="{:.7f}" lon="{:.7f}">{}</node>)", i + 1, place.latitude_deg,
                        place.longitude_deg, text_of(nodes[i].second));
  }
  return text + rest + "</osm>\n";
}

}  // namespace overland::test
