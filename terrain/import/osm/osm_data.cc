#include "terrain/import/osm/osm_data.h"

#include <algorithm>

#include "terrain/import/areas/bounds.h"

namespace overland {
namespace {

constexpr std::size_t kMostDryLandPoints = 4000;
// A few missing nodes may be damage, and say nothing of a cut.
constexpr std::size_t kLeastCutEnds = 6;

double longest_segment_m(std::span<const SurfaceLine> lines) {
  double longest_m = 0;
  for (const SurfaceLine& line : lines) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      longest_m = std::max(longest_m, distance(line[i - 1], line[i]));
    }
  }
  return longest_m;
}

bool is_on_dry_land(const Tags& tags) {
  return (tags.has("highway") || tags.is_set("building")) && !tags.is_set("bridge") &&
         !tags.is_set("tunnel") && !tags.is_set("ford") && !tags.is_set("ice_road") && !tags.has("man_made");
}

}  // namespace

OsmData::OsmData(std::vector<OsmFile> files) : files_(std::move(files)), dry_land_(files_.size()) {
  for (const OsmFile& file : files_) {
    bounds_.insert(bounds_.end(), file.bounds.begin(), file.bounds.end());
  }
  cuts_ = bounds_;
  for (const OsmFile& file : files_) {
    if (const auto cut = file.bounds.empty() ? undeclared_cut(file) : std::nullopt) {
      cuts_.push_back(*cut);
    }
  }
}

// A file was cut along the box round its nodes if most of the ways that lack nodes stop near that box.
std::optional<Extent> OsmData::undeclared_cut(const OsmFile& file) const {
  std::vector<std::pair<Geocentric, double>> ends;  // Each with how far off its missing node may well be.
  for (const OsmWay& way : file.ways) {
    if (std::ranges::all_of(way.nodes, [&](OsmId id) { return find_node(id, file) != nullptr; })) {
      continue;
    }
    const WayParts parts = parts_of(way, file);
    for (const Geocentric& end : parts.cut_ends) {
      ends.emplace_back(end, std::max(kNearCutM, 2 * longest_segment_m(parts.lines)));
    }
  }
  if (ends.size() < kLeastCutEnds || file.nodes.empty()) {
    return std::nullopt;
  }
  SurfaceLine points(file.nodes.size());
  std::ranges::transform(file.nodes, points.begin(), &OsmNode::position);
  const Extent box = extent_of(points);
  const auto near_edge = std::ranges::count_if(ends, [&](const auto& end) {
    const Extent around = grown(extent_of({&end.first, 1}), end.second);
    return !box.contains(around.south_deg, around.west_deg) ||
           !box.contains(around.north_deg, around.east_deg);
  });
  return 2 * near_edge > std::ssize(ends) ? std::optional(box) : std::nullopt;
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
