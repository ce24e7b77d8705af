#include "terrain/import/osm/osm_data.h"

#include <algorithm>

namespace overland {
namespace {

constexpr std::size_t kMostDryLandPoints = 4000;

bool is_on_dry_land(const Tags& tags) {
  return (tags.has("highway") || tags.is_set("building")) && !tags.is_set("bridge") &&
         !tags.is_set("tunnel") && !tags.is_set("ford") && !tags.is_set("ice_road") && !tags.has("man_made");
}

}  // namespace

OsmData::OsmData(std::vector<OsmFile> files) : files_(std::move(files)), dry_land_(files_.size()) {
  for (const OsmFile& file : files_) {
    bounds_.insert(bounds_.end(), file.bounds.begin(), file.bounds.end());
  }
}

template <class Object>
const Object* OsmData::find(std::vector<Object> OsmFile::* objects, OsmId id, const OsmFile& home) const {
  const Object* found = find_by_id(home.*objects, id);
  // An editor numbers its new objects from -1, so those ids mean nothing in another file.
  for (auto other = files_.begin(); found == nullptr && id > 0 && other != files_.end(); ++other) {
    found = find_by_id((*other).*objects, id);
  }
  return found;
}

const OsmNode* OsmData::find_node(OsmId id, const OsmFile& home) const {
  return find(&OsmFile::nodes, id, home);
}

const OsmWay* OsmData::find_way(OsmId id, const OsmFile& home) const {
  return find(&OsmFile::ways, id, home);
}

WayParts OsmData::parts_of(const OsmWay& way, const OsmFile& home) const {
  WayParts parts;
  SurfaceLine run;
  const auto end_run = [&] {
    if (run.size() > 1) {
      parts.lines.push_back(std::move(run));
    }
    run.clear();
  };
  for (const OsmId id : way.nodes) {
    if (const OsmNode* node = find_node(id, home)) {
      run.push_back(node->position());
      if (run.size() == 1 && !parts.is_whole) {
        parts.cut_ends.push_back(run.back());
      }
      continue;
    }
    if (!run.empty()) {
      parts.cut_ends.push_back(run.back());
    }
    parts.is_whole = false;
    end_run();
  }
  end_run();
  return parts;
}

std::span<const Geocentric> OsmData::dry_land(const OsmFile& home) const {
  std::optional<SurfaceLine>& points = dry_land_[&home - files_.data()];
  if (!points) {
    std::vector<OsmId> ids;
    Tags tags;
    for (const OsmWay& way : home.ways) {
      home.read_tags(way, tags);
      if (is_on_dry_land(tags)) {
        ids.insert(ids.end(), way.nodes.begin(), way.nodes.end());
      }
    }
    points.emplace();
    for (std::size_t i = 0; i < ids.size(); i += 1 + ids.size() / kMostDryLandPoints) {
      if (const OsmNode* node = find_node(ids[i], home)) {
        points->push_back(node->position());
      }
    }
  }
  return *points;
}

}  // namespace overland
