#pragma once

#include "terrain/gis/vector_file.h"
#include "terrain/import/osm/osm_data.h"

namespace overland {

// Gives shapes to the ways and relations of one file, and mends those that the extract has cut.
class OsmShapes {
 public:
  // Both must outlive it.
  OsmShapes(const OsmData& data, const OsmFile& file) : data_(&data), file_(&file) {}

  // Whether a way is the outline of an area: it is closed, or would be if the extract had not cut it.
  bool is_area(const OsmWay& way, const Tags& tags) const;

  SourceShape line_of(const OsmWay& way, const Tags& tags) const;
  SourceShape area_of(const OsmWay& way, const Tags& tags) const;
  SourceShape lines_of(const OsmRelation& relation) const;
  SourceShape area_of(const OsmRelation& relation, const Tags& tags) const;

 private:
  void continue_to_cut(SourceShape& shape) const;

  const OsmData* data_;
  const OsmFile* file_;
};

}  // namespace overland
