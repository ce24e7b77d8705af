#pragma once

#include <optional>
#include <span>
#include <vector>

#include "terrain/gis/vector_file.h"
#include "terrain/import/osm/osm_file.h"

namespace overland {

// The runs of a way between the nodes that it lacks.
struct WayParts {
  std::vector<SurfaceLine> lines;
  std::vector<Geocentric> cut_ends;  // The ends of those that lie beside a missing node.
  bool is_whole = true;
};

// All the OpenStreetMap files of a world. What one lacks is looked for in the others, so that neighbouring
// extracts complete each other's lakes and roads. Serves one thread at a time.
class OsmData {
 public:
  explicit OsmData(std::vector<OsmFile> files);

  const OsmFile& file(std::size_t index) const { return files_[index]; }
  // The boxes that the files declare.
  std::span<const Extent> bounds() const { return bounds_; }
  // The boxes along which the files were cut: those declared, and those that the missing nodes show.
  std::span<const Extent> cuts() const { return cuts_; }

  // These look first in `home`. Null if no file has the object.
  const OsmNode* find_node(OsmId id, const OsmFile& home) const;
  const OsmWay* find_way(OsmId id, const OsmFile& home) const;

  WayParts parts_of(const OsmWay& way, const OsmFile& home) const;

  // A few thousand points of a file's roads and buildings.
  std::span<const Geocentric> dry_land(const OsmFile& home) const;

 private:
  template <class Object>
  const Object* find(std::vector<Object> OsmFile::* objects, OsmId id, const OsmFile& home) const;

  std::optional<Extent> undeclared_cut(const OsmFile& file) const;

  std::vector<OsmFile> files_;
  std::vector<Extent> bounds_;
  std::vector<Extent> cuts_;
  mutable std::vector<std::optional<SurfaceLine>> dry_land_;  // For each file, on first use.
};

// Null if it is not there.
template <class Object>
const Object* find_by_id(const std::vector<Object>& sorted, OsmId id) {
  const auto found = std::ranges::lower_bound(sorted, id, {}, &Object::id);
  return found != sorted.end() && found->id == id ? &*found : nullptr;
}

}  // namespace overland
