#include "terrain/import/osm/osm_records.h"

#include <array>
#include <map>
#include <set>

#include "terrain/import/osm/osm_shapes.h"

namespace overland {
namespace {

// The keys that say what an area is.
constexpr std::array kAreaKeys{"building", "natural", "landuse", "landcover", "waterway",
                               "water",    "leisure", "amenity", "boundary",  "man_made",
                               "military", "aeroway", "place"};

// Empty if the tags do not say.
std::string what_area_is(const Tags& tags) {
  std::string what;
  for (const char* key : kAreaKeys) {
    if (tags.has(key)) {
      what.append(key).append("=").append(tags.text(key)).append(";");
    }
  }
  return what;
}

class RecordMaker {
 public:
  RecordMaker(const OsmData& data, const OsmFile& file, const std::function<void(Record&)>& visit)
      : file_(&file), shapes_(data, file), visit_(&visit) {}

  void visit_all() {
    for (const OsmRelation& relation : file_->relations) {
      find_shared_tags(relation);
    }
    for (const OsmNode& node : file_->nodes) {
      if (node.tags != 0) {
        file_->read_tags(node, record_.tags);
        visit("points", 0, node.id, [&] { return SourceShape{.points = {node.position()}}; });
      }
    }
    for (const OsmWay& way : file_->ways) {
      record_.progress =
          static_cast<double>(&way - file_->ways.data()) / static_cast<double>(file_->ways.size());
      if (way.tags != 0) {
        visit_way(way);
      }
    }
    for (const OsmRelation& relation : file_->relations) {
      visit_relation(relation);
    }
  }

 private:
  // Until 2017 a multipolygon's tags could be on its outer way. Wherever a member repeats its area's tags it
  // is only an outline: as an area of its own it would fill the holes.
  void find_shared_tags(const OsmRelation& relation) {
    Tags tags;
    file_->read_tags(relation, tags);
    if (!tags.is("type", {"multipolygon"}) || tags.has("highway")) {
      return;
    }
    std::string what = what_area_is(tags);
    std::vector<std::pair<OsmId, std::string>> members;
    for (const OsmMember& member : relation.members) {
      const OsmWay* way = member.is_way ? find_by_id(file_->ways, member.id) : nullptr;
      if (way == nullptr) {
        continue;
      }
      file_->read_tags(*way, tags);
      members.emplace_back(way->id, what_area_is(tags));
      if (what.empty() && member.role != "inner" && !tags.is("natural", {"coastline", "cliff"}) &&
          says_what_area_is(tags)) {
        what = members.back().second;
        tag_lenders_[relation.id] = way;
      }
    }
    for (const auto& [id, what_member_is] : members) {
      if (!what.empty() && what_member_is == what) {
        outlines_.insert(id);
      }
    }
  }

  // A river or a road may bound an area, but does not say what the area is.
  static bool says_what_area_is(const Tags& tags) {
    return !what_area_is(tags).empty() &&
           (!tags.has("waterway") || tags.is("waterway", {"riverbank", "dock"}));
  }

  void visit_way(const OsmWay& way) {
    Tags& tags = record_.tags;
    file_->read_tags(way, tags);
    if (outlines_.contains(way.id) && !tags.is("natural", {"coastline"})) {
      for (const char* key : kAreaKeys) {
        tags.replace(key, "");
      }
    }
    if (shapes_.is_area(way, tags)) {
      tags.add("osm_way_id", std::to_string(way.id));
      visit("multipolygons", 2, way.id, [&] { return shapes_.area_of(way, tags); });
    } else {
      visit("lines", 1, way.id, [&] { return shapes_.line_of(way, tags); });
    }
  }

  void visit_relation(const OsmRelation& relation) {
    Tags& tags = record_.tags;
    const auto lender = tag_lenders_.find(relation.id);
    file_->read_tags(relation, tags);
    if (lender != tag_lenders_.end()) {
      const std::string name(tags.text("name"));
      file_->read_tags(*lender->second, tags);
      tags.add("name", name);
      tags.replace("type", "multipolygon");
      tags.replace("barrier", "");  // Those two stay with the way.
      tags.replace("highway", "");
    }
    if (tags.is("type", {"multipolygon", "boundary"})) {
      visit("multipolygons", 2, relation.id, [&] { return shapes_.area_of(relation, tags); });
    } else if (!tags.word("type").starts_with("restriction")) {
      visit(tags.is("type", {"route", "multilinestring"}) ? "multilinestrings" : "other_relations", 1,
            relation.id, [&] { return shapes_.lines_of(relation); });
    }
  }

  void visit(std::string_view layer, int dimension, OsmId id, std::function<SourceShape()> shape) {
    if (!record_.tags.has("osm_way_id")) {
      record_.tags.replace("osm_id", std::to_string(id));
    }
    record_.layer = layer;
    record_.number = id;
    record_.dimension = dimension;
    record_.shape = std::move(shape);
    (*visit_)(record_);
  }

  const OsmFile* file_;
  OsmShapes shapes_;
  const std::function<void(Record&)>* visit_;
  Record record_{.is_osm = true};
  std::map<OsmId, const OsmWay*> tag_lenders_;  // By relation.
  std::set<OsmId> outlines_;
};

}  // namespace

void visit_osm_records(const OsmData& data, const OsmFile& file, const std::function<void(Record&)>& visit) {
  RecordMaker(data, file, visit).visit_all();
}

}  // namespace overland
