#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/geo/coordinates.h"
#include "terrain/geo/extent.h"
#include "terrain/gis/byte_stream.h"
#include "terrain/gis/tags.h"
#include "terrain/import/draft/sources.h"

namespace overland {

using OsmId = std::int64_t;

struct OsmObject {
  OsmId id = 0;
  std::uint32_t version : 31 = 0;
  std::uint32_t is_deleted : 1 = 0;
  std::uint32_t tags = 0;  // Into OsmFile::tag_starts. Zero if it has none.
};

struct OsmNode : OsmObject {
  std::int32_t longitude = 0;  // In ten-millionths of a degree.
  std::int32_t latitude = 0;

  Geocentric position() const { return to_surface({latitude / 1e7, longitude / 1e7}); }
};

struct OsmWay : OsmObject {
  std::vector<OsmId> nodes;

  bool is_closed() const { return nodes.size() > 2 && nodes.front() == nodes.back(); }
};

struct OsmMember {
  OsmId id = 0;
  bool is_way = false;  // Else a node. Members that are relations are not kept.
  std::string role;
};

struct OsmRelation : OsmObject {
  std::vector<OsmMember> members;
};

// The objects of an OpenStreetMap file, sorted by id. Each is there once, in its newest version, unless that
// deletes it.
struct OsmFile {
  std::string name;
  std::vector<Extent> bounds;
  std::vector<OsmNode> nodes;
  std::vector<OsmWay> ways;
  std::vector<OsmRelation> relations;
  std::string tag_text;                       // Keys and values, each ended by a zero byte.
  std::vector<std::size_t> tag_starts{0, 0};  // With an end.

  // Replaces what `tags` holds.
  void read_tags(const OsmObject& object, Tags& tags) const;
};

// Throws Failure.
OsmFile read_osm_file(const DataFile& file, OsmFormat format, const LoadProgress& progress);

}  // namespace overland
