#include "tests/terrain/osm_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace overland::test {
namespace {

std::string tag_elements(const std::string& tags) {
  std::istringstream words(tags);
  std::string elements;
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    elements += fmt::format(R"(<tag k="{}" v="{}"/>)", word.substr(0, equals), word.substr(equals + 1));
  }
  return elements;
}

}  // namespace

Places rectangle(double west, double south, double east, double north) {
  return {{west, south}, {east, south}, {east, north}, {west, north}, {west, south}};
}

int OsmMap::node(PlanePoint place, std::string_view tags) {
  const int id = node_ids.try_emplace({place.x, place.y}, node_ids.size() + 1).first->second;
  nodes[id].place = place;
  nodes[id].tags.append(" ").append(tags);
  return id;
}

int OsmMap::way(const Places& places, std::string_view tags) {
  const int id = ways.empty() ? 1 : ways.rbegin()->first + 1;
  ways[id].tags = tags;
  for (const PlanePoint& place : places) {
    ways[id].nodes.push_back(node(place));
  }
  return id;
}

int OsmMap::relation(std::vector<Member> members, std::string_view tags) {
  const int id = static_cast<int>(relations.size()) + 1;
  relations[id] = {std::move(members), std::string(tags)};
  return id;
}

OsmMap OsmMap::cut(const PlaneBox& box, bool complete_ways) const {
  OsmMap part = *this;
  part.bounds = box;
  std::erase_if(part.nodes,
                [&](const auto& entry) { return !box.overlaps({entry.second.place, entry.second.place}); });
  std::erase_if(part.ways, [&](const auto& entry) {
    return std::ranges::none_of(entry.second.nodes, [&](int id) { return part.nodes.contains(id); });
  });
  std::erase_if(part.relations, [&](const auto& entry) {
    return std::ranges::none_of(entry.second.members, [&](const Member& member) {
      return member.type == "way" && part.ways.contains(member.id);
    });
  });
  if (complete_ways) {
    for (const auto& [way_id, kept] : part.ways) {
      for (const int id : kept.nodes) {
        part.nodes[id] = nodes.at(id);
      }
    }
  }
  return part;
}

std::vector<std::string> OsmMap::elements() const {
  std::vector<std::string> all;
  for (const auto& [id, object] : nodes) {
    const Geodetic place = to_geodetic(on_ellipsoid(object.place));
    all.push_back(fmt::format(R"(<node id="{}" lat="{:.7f}" lon="{:.7f}">{}</node>)", id, place.latitude_deg,
                              place.longitude_deg, tag_elements(object.tags)));
  }
  for (const auto& [id, object] : ways) {
    all.push_back(fmt::format(R"(<way id="{}"><nd ref="{}"/>{}</way>)", id,
                              fmt::join(object.nodes, R"("/><nd ref=")"), tag_elements(object.tags)));
  }
  for (const auto& [id, object] : relations) {
    std::string members;
    for (const Member& member : object.members) {
      members +=
          fmt::format(R"(<member type="{}" ref="{}" role="{}"/>)", member.type, member.id, member.role);
    }
    all.push_back(
        fmt::format(R"(<relation id="{}">{}{}</relation>)", id, members, tag_elements(object.tags)));
  }
  return all;
}

std::string OsmMap::xml(const std::vector<std::string>& objects) const {
  std::string head;
  if (bounds) {
    const Geodetic min = to_geodetic(on_ellipsoid(bounds->min));
    const Geodetic max = to_geodetic(on_ellipsoid(bounds->max));
    head = fmt::format(R"(<bounds minlat="{:.7f}" minlon="{:.7f}" maxlat="{:.7f}" maxlon="{:.7f}"/>)",
                       min.latitude_deg, min.longitude_deg, max.latitude_deg, max.longitude_deg);
  }
  return fmt::format("<osm version=\"0.6\">{}\n{}\n</osm>\n", head, fmt::join(objects, "\n"));
}

WorldPtr OsmMap::world(const Dem& dem) const { return world_of_osm(xml(), dem); }

WorldPtr world_of_osm(const std::string& xml, const Dem& dem) {
  const Files files;
  return load({.elevation = {{files.dem("dem.tif", dem)}}, .features = {{files.write("map.osm", xml)}}});
}

}  // namespace overland::test
