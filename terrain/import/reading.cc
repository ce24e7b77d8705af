#include "terrain/import/reading.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "terrain/gis/shapefile.h"
#include "terrain/import/areas/bounds.h"
#include "terrain/import/draft_builder.h"
#include "terrain/import/layer_tally.h"
#include "terrain/import/osm/osm_records.h"
#include "terrain/import/osm/osm_turns.h"
#include "terrain/import/schemas/feature_tags.h"
#include "terrain/import/schemas/rule_file.h"

namespace overland {
namespace {

// A road may leave the elevation and come back.
constexpr double kKeptBeyondTerrainM = 1000;
constexpr double kMappedBeyondRoadsM = 100;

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

std::vector<OsmFile> read_osm_files(const FeatureFiles& files, const Loading& loading) {
  std::vector<OsmFile> read;
  for (const auto& source : files.by_source) {
    for (const auto& [file, osm_format] : source) {
      if (osm_format) {
        read.push_back(read_osm_file(file, *osm_format, loading.progress));
      }
    }
  }
  return read;
}

class Reader {
 public:
  Reader(const OsmData& osm, Loading& loading, Draft& draft)
      : osm_(&osm),
        loading_(&loading),
        draft_(&draft),
        builder_(draft, loading),
        mapped_(osm.bounds().begin(), osm.bounds().end()) {}

  void read(const FeatureSource& source, std::span<const FeatureFile> files) {
    source_ = &source;
    tallies_.clear();
    used_attributes_.clear();
    for (const FeatureFile& file : files) {
      read(file);
    }
    if (tallies_.empty() && !files.empty()) {
      loading_->warn(source.path.string(), "holds no features");
    }
    warn_of_unused(source);
    judge_layers(tallies_, *loading_);
  }

  std::vector<Extent> finish(const Mosaic& elevation) {
    builder_.add_sea(osm_->cuts(), elevation);
    return std::move(mapped_);
  }

 private:
  void read(const FeatureFile& found) {
    file_ = found.file.name;
    ++file_count_;
    const std::string step = (found.osm_format ? "assembling " : "reading ") + file_;
    const auto visit = [&](Record& record) {
      LayerTally& tally = tally_of(record.layer);
      if (tally.records++ % 1024 == 0) {
        loading_->progress(step, record.progress);
      }
      tally.is_osm = record.is_osm;
      take(record, tally);
    };
    const std::size_t lines_before = draft_->lines.size();
    const OsmFile* osm_file = found.osm_format ? &osm_->file(osm_count_++) : nullptr;
    if (osm_file != nullptr) {
      visit_osm_records(*osm_, *osm_file, visit);
      read_osm_turns(*osm_, *osm_file, loading_->terrain, *draft_);
    } else {
      if (const auto warning = check_shapefile_attributes(found.file)) {
        loading_->warn(file_, *warning);
      }
      read_vector_file(found.file, default_crs(*source_, file_), loading_->systems, visit);
    }
    if (!osm_->bounds().empty() && (osm_file == nullptr || osm_file->bounds.empty())) {
      note_mapped(std::span(draft_->lines).subspan(lines_before));
    }
  }

  // A file of roads is a map of its area. One of minefields or rivers alone is not.
  void note_mapped(std::span<const DraftLine> lines) {
    SurfaceLine points;
    for (const DraftLine& line : lines) {
      if (const Feature& feature = draft_->features[line.feature];
          feature.kind == Kind::kRoad && !feature.is_ferry()) {
        points.insert(points.end(), line.points.begin(), line.points.end());
      }
    }
    if (!points.empty()) {
      mapped_.push_back(grown(extent_of(points), kMappedBeyondRoadsM));
    }
  }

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

  void leave_out(const std::string& reason) { ++draft_->left_out[{file_, reason}]; }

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
      if (record.tags.has(folded(theirs))) {
        used_attributes_.insert(theirs);
      }
    }
    const Meaning meaning = meaning_of(record, *source_);
    used_rules_.insert(meaning.rules.begin(), meaning.rules.end());
    const bool is_usable_point = record.dimension == 0 && (meaning.is_unknown || !meaning.types.empty());
    if (is_usable_point && record.tags.is_set("noexit")) {
      std::ranges::copy(record.shape().points, std::back_inserter(draft_->true_dead_ends));
    }
    const auto modifier = is_usable_point ? point_modifier_of(record, meaning.modifies) : std::nullopt;
    if (meaning.types.empty() && !modifier) {
      tally.unknown += meaning.is_unknown ? 1 : 0;
      return leave_out(meaning.why_none);
    }
    if (record.dimension < 0) {
      return leave_out("no geometry, or one that cannot be read");
    }
    const SourceShape shape = record.shape();
    if (!is_wanted(shape, DraftBuilder::is_coastline(record, meaning), tally)) {
      return;
    }
    const std::string id = id_of(record, tally);
    if (is_repeat(id, shape)) {
      return leave_out("already read from another file");
    }
    note_unread_quantities(record.tags, tally);
    const KeptRecord kept{record, meaning, shape, id, file_};
    if (modifier) {
      return builder_.add_points(kept, *modifier);
    }
    builder_.add(kept);
  }

  static void note_unread_quantities(const Tags& tags, LayerTally& tally) {
    for (const std::string_view key : unread_quantities(tags)) {
      LayerTally::Unread& unread = tally.unread[key];
      if (unread.count++ == 0) {
        unread.example = tags.text(key);
      }
    }
  }

  // The coastline is kept wherever it is, since it may lead from one tile of the elevation to another.
  bool is_wanted(const SourceShape& shape, bool is_coastline, LayerTally& tally) {
    if (shape.off_earth) {
      ++tally.elsewhere;
      leave_out("coordinates that are no place in the file's coordinate system");
      return false;
    }
    if (shape.points.empty() && shape.lines.empty() && shape.polygons.empty() &&
        shape.known_outline.empty()) {
      leave_out("too few of its nodes or members are in the file");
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
    const bool wanted = is_coastline || loading_->terrain.overlaps(box.grown(kKeptBeyondTerrainM));
    if (!wanted) {
      leave_out("away from the elevation");
    }
    return wanted;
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

  const OsmData* osm_;
  Loading* loading_;
  Draft* draft_;
  DraftBuilder builder_;
  std::vector<Extent> mapped_;
  std::set<std::string> id_prefixes_{"way/", "node/", "relation/"};
  std::unordered_map<std::uint64_t, int> first_file_;
  int file_count_ = 0;
  std::size_t osm_count_ = 0;

  const FeatureSource* source_ = nullptr;
  std::set<const FeatureRule*> used_rules_;
  std::set<std::string_view> used_attributes_;
  std::string file_;
  LayerTallies tallies_;
};

}  // namespace

std::vector<Extent> read_features(std::span<const FeatureSource> sources, const FeatureFiles& files,
                                  const Mosaic& elevation, Loading& loading, Draft& draft) {
  const OsmData osm(read_osm_files(files, loading));
  Reader reader(osm, loading, draft);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    reader.read(sources[i], files.by_source[i]);
  }
  return reader.finish(elevation);
}

}  // namespace overland
