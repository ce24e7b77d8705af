#include "terrain/import/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "terrain/import/layer_tally.h"
#include "terrain/import/meaning.h"
#include "terrain/import/pieces.h"

namespace overland {
namespace {

// A road may leave the elevation and come back.
constexpr double kKeptBeyondTerrainM = 1000;

Box box_of(const SourceShape& shape) {
  std::vector<Geocentric> corners = shape.points;
  const auto add = [&](const SurfaceLine& line) {
    const Box box = Box::around(line);
    if (!line.empty()) {
      corners.insert(corners.end(), {box.min, box.max});
    }
  };
  std::ranges::for_each(shape.lines, add);
  for (const auto& rings : shape.polygons) {
    std::ranges::for_each(rings, add);
  }
  return Box::around(corners);
}

Geocentric first_point(const SourceShape& shape) {
  if (!shape.points.empty()) {
    return shape.points.front();
  }
  return shape.lines.empty() ? box_of(shape).centre() : shape.lines.front().front();
}

// Empty if the record does not say which OSM object it is.
std::string osm_id_of(const Record& record) {
  const Tags& tags = record.tags;
  for (const std::string_view id : {tags.text("@id"), tags.text("id")}) {
    if (id.starts_with("way/") || id.starts_with("node/") || id.starts_with("relation/")) {
      return std::string(id);
    }
  }
  if (!tags.text("osm_way_id").empty()) {
    return fmt::format("way/{}", tags.text("osm_way_id"));
  }
  if (tags.text("osm_id").empty()) {
    return {};
  }
  // In a converted file, an area's number could be a way's or a relation's.
  const bool is_relation = record.layer.starts_with("multi") || record.layer == "other_relations";
  if (record.dimension == 2 && !is_relation) {
    return {};
  }
  return fmt::format("{}/{}", is_relation ? "relation" : (record.dimension == 0 ? "node" : "way"),
                     tags.text("osm_id"));
}

// A road round a square, or a fence round a field, is its outline.
bool is_outline(Kind kind, const Record& record, bool has_other_types) {
  if (kind == Kind::kRoad || kind == Kind::kGate) {
    return true;
  }
  if (kind == Kind::kWater) {
    return record.tags.word("natural") == "coastline";
  }
  const bool by_osm_custom = record.is_osm || has_other_types;
  return kind == Kind::kBarrier && by_osm_custom && (has_other_types || !record.tags.is_set("area"));
}

std::vector<SurfaceLine> lines_of(const SourceShape& shape, bool with_outlines) {
  std::vector<SurfaceLine> lines = shape.lines;
  for (const auto& rings : shape.polygons) {
    if (with_outlines) {
      lines.insert(lines.end(), rings.begin(), rings.end());
    }
  }
  for (SurfaceLine& line : lines) {
    line.erase(std::unique(line.begin(), line.end()), line.end());
  }
  std::erase_if(lines, [](const SurfaceLine& line) { return line.size() < 2; });
  return lines;
}

class Reader {
 public:
  explicit Reader(Loading& loading) : loading_(&loading), cutter_(loading.terrain) {}

  void read(const FeatureSource& source) {
    source_ = &source;
    tallies_.clear();
    used_attributes_.clear();
    for (const DataFile& file : find_data_files(source.path, DataKind::kVector)) {
      file_ = file.name;
      ++file_count_;
      const std::string step = "reading " + file.name;
      read_vector_file(file, source.crs, loading_->systems, [&](Record& record) {
        LayerTally& tally = tally_of(record.layer);
        if (tally.records++ % 1024 == 0) {
          loading_->progress(step, record.progress);
        }
        tally.is_osm = record.is_osm;
        take(record, tally);
      });
    }
    if (tallies_.empty()) {
      loading_->warn(source.path.string(), "holds no features");
    }
    warn_of_unused(source);
    judge_layers(tallies_, *loading_);
  }

  Draft finish() { return std::move(draft_); }

 private:
  void warn_of_unused(const FeatureSource& source) {
    for (std::size_t i = 0; i < source.rules.size(); ++i) {
      if (used_rules_.contains(&source.rules[i])) {
        continue;
      }
      loading_->warn(source.path.string(),
                     fmt::format("rule {} matches no feature; check its layer and where", i + 1));
    }
    for (const auto& [ours, theirs] : source.attributes) {
      if (!used_attributes_.contains(theirs)) {
        loading_->warn(source.path.string(),
                       fmt::format("no feature has a value for \"{}\"; check attributes.{}", theirs, ours));
      }
    }
  }

  LayerTally& tally_of(std::string_view layer) {
    const auto [found, is_new] = tallies_.try_emplace({file_, std::string(layer)});
    for (int copy = 1; is_new && found->second.id_prefix.empty(); ++copy) {
      const std::string prefix = copy == 1 ? fmt::format("{}/", layer) : fmt::format("{}~{}/", layer, copy);
      if (id_prefixes_.insert(prefix).second) {
        found->second.id_prefix = prefix;
      }
    }
    return found->second;
  }

  void leave_out(const std::string& reason) { ++draft_.left_out[{file_, reason}]; }

  std::string id_of(const Record& record, const LayerTally& tally) const {
    const bool named =
        std::ranges::any_of(source_->attributes, [](const auto& pair) { return pair.first == "id"; });
    if (named && !record.tags.text("id").empty()) {
      return tally.id_prefix + std::string(record.tags.text("id"));
    }
    if (std::string id = osm_id_of(record); !id.empty()) {
      return id;
    }
    const std::string_view number = record.tags.text("osm_id");
    return tally.id_prefix + (number.empty() ? std::to_string(record.number) : std::string(number));
  }

  void take(Record& record, LayerTally& tally) {
    for (const auto& [ours, theirs] : source_->attributes) {
      if (!record.tags.text(folded(theirs)).empty()) {
        used_attributes_.insert(theirs);
      }
    }
    const Meaning meaning = meaning_of(record, *source_);
    used_rules_.insert(meaning.rule);
    const bool is_restriction =
        record.dimension == 0 && (meaning.is_unknown || !meaning.types.empty()) &&
        (gate_width_m(record) || is_ford(record) || !record.tags.text("maxweight").empty());
    if (meaning.types.empty() && !is_restriction) {
      tally.unknown += meaning.is_unknown ? 1 : 0;
      return leave_out(meaning.why_none);
    }
    if (record.dimension < 0) {
      return leave_out("no geometry, or one that cannot be read");
    }
    const SourceShape shape = record.shape();
    if (!is_near_terrain(shape, tally)) {
      return;
    }
    const std::string id = id_of(record, tally);
    if (is_repeat(id, shape)) {
      return leave_out("already read from another file");
    }
    if (is_restriction) {
      return add_restrictions(record, shape, id);
    }
    for (const std::string& type : meaning.types) {
      add(record, shape, type, id, meaning.types.size() > 1);
    }
  }

  bool is_near_terrain(const SourceShape& shape, LayerTally& tally) {
    if (shape.off_earth) {
      ++tally.elsewhere;
      leave_out("coordinates that are no place in the file's coordinate system");
      return false;
    }
    const Box box = box_of(shape).with_bulge();
    if (loading_->terrain.overlaps(box)) {
      ++tally.on_terrain;
      return true;
    }
    ++tally.elsewhere;
    if (!tally.stray) {
      tally.stray = to_geodetic(first_point(shape));
    }
    const bool near = loading_->terrain.overlaps(box.grown(kKeptBeyondTerrainM));
    if (!near) {
      leave_out("away from the elevation");
    }
    return near;
  }

  // Neighbouring extracts both hold the ways that cross their border.
  bool is_repeat(const std::string& id, const SourceShape& shape) {
    if (!id.starts_with("way/") && !id.starts_with("node/") && !id.starts_with("relation/")) {
      return false;
    }
    Digest digest;
    digest.add(id);
    const Box box = box_of(shape);
    digest.add_bytes(std::as_bytes(std::span(&box, 1)));
    return first_file_.try_emplace(digest.value(), file_count_).first->second != file_count_;
  }

  Feature read_feature(Kind kind, const Record& record, const std::string& id) {
    Feature feature = feature_of(kind, record.tags);
    feature.id = id;
    for (const std::string_view key : unread_quantities(feature, record.tags)) {
      LayerTally::Unread& unread = tally_of(record.layer).unread[key];
      if (unread.count++ == 0) {
        unread.example = record.tags.text(key);
      }
    }
    return feature;
  }

  void add_restrictions(const Record& record, const SourceShape& shape, const std::string& id) {
    Feature feature = read_feature(Kind::kRoad, record, id);
    feature.ford = is_ford(record);
    for (const Geocentric& point : shape.points) {
      if (const auto width_m = gate_width_m(record)) {
        draft_.restrictions.push_back({point, width_m, feature, file_});
      }
      if (feature.ford || feature.max_weight_t) {
        draft_.restrictions.push_back({point, std::nullopt, feature, file_});
      }
    }
  }

  void add(const Record& record, const SourceShape& shape, const std::string& type, const std::string& id,
           bool has_other_types) {
    const Kind kind = kind_of(type);
    if (record.dimension == 0) {
      return leave_out("a point, which has no extent");
    }
    if (kind == Kind::kBarrier && record.dimension == 1 && gate_width_m(record)) {
      return leave_out("a gate drawn as a line, left as a gap");
    }
    if (box_of(shape).radius_m() > kMaxFeatureRadiusM) {
      return leave_out("over 4,000 km across; clip it");
    }
    Feature feature = read_feature(kind, record, id);
    const auto index = static_cast<FeatureIndex>(draft_.features.size());
    const bool outline = is_outline(kind, record, has_other_types);
    const bool in_culvert = kind == Kind::kRiver && feature.level == Level::kTunnel;
    const bool has_area = !outline && !shape.polygons.empty() &&
                          (in_culvert || cutter_.add_area(index, shape.polygons, draft_.pieces));
    std::vector<SurfaceLine> lines = lines_of(shape, outline);
    if (!has_area && lines.empty()) {
      return leave_out("a shape with no length or area");
    }
    const auto storey =
        static_cast<int>(std::clamp(parse_number(record.tags.text("layer")).value_or(0), -9.0, 9.0));
    for (SurfaceLine& line : lines) {
      draft_.lines.push_back({index, storey, std::move(line)});
    }
    draft_.add(std::move(feature), type);
  }

  Loading* loading_;
  PieceCutter cutter_;
  Draft draft_;
  std::set<std::string> id_prefixes_{"way/", "node/", "relation/"};
  std::unordered_map<std::uint64_t, int> first_file_;
  int file_count_ = 0;

  const FeatureSource* source_ = nullptr;
  std::set<const FeatureRule*> used_rules_;
  std::set<std::string_view> used_attributes_;
  std::string file_;
  LayerTallies tallies_;
};

}  // namespace

Draft read_features(std::span<const FeatureSource> sources, Loading& loading) {
  Reader reader(loading);
  for (const FeatureSource& source : sources) {
    reader.read(source);
  }
  return reader.finish();
}

}  // namespace overland
