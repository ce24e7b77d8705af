#include "terrain/import/load.h"

#include <fmt/format.h>

#include <algorithm>

#include "terrain/import/areas/unmapped.h"
#include "terrain/import/census.h"
#include "terrain/import/draft/loading.h"
#include "terrain/import/draft/pieces.h"
#include "terrain/import/network/driving_side.h"
#include "terrain/import/network/modifiers.h"
#include "terrain/import/network/noding.h"
#include "terrain/import/network/turns.h"
#include "terrain/import/rasters/load_rasters.h"
#include "terrain/import/reading.h"
#include "terrain/import/schemas/meaning.h"
#include "terrain/import/schemas/rule_file.h"
#include "terrain/import/version.h"
#include "terrain/world_parts.h"

namespace overland {
namespace {

constexpr double kMostWithoutFeatures = 1.0 / 3;

void add_land_cover(std::span<const RasterFileSource> files, Loading& loading, Draft& draft,
                    WorldParts& parts) {
  LandCoverRaster cover{.raster = parts.rasters.size()};
  for (const auto& [value, type] : world_cover_schema().classes) {
    cover.classes.emplace_back(value, Feature{.type = draft.add_type(type), .kind = kind_of(type)});
  }
  std::string name = "worldcover";
  while (std::ranges::count(parts.raster_names, name) > 0) {
    name += '~';
  }
  parts.rasters.push_back(load_land_cover(files, loading));
  parts.raster_names.push_back(name);
  parts.land_cover = std::move(cover);
}

void join_lines(const WorldSources& sources, Draft& draft, Loading& loading, WorldParts& parts) {
  loading.progress("joining lines", 0);
  RoadReport& roads = loading.report.roads;
  choose_driving_side(sources.driving_side, draft, roads);
  for (DraftLine& line : draft.lines) {
    line.points = densified(line.points);
  }
  apply_modifiers(draft);
  add_to_version(draft, loading.content);
  loading.content.add(sources.join_distance_m);
  loading.content.add(static_cast<int>(roads.driving_side));
  parts.network = make_network(draft, sources.join_distance_m, roads);
}

Features index_features(Draft& draft, const Loading& loading) {
  loading.progress("indexing features", 0);
  const PieceCutter cutter(loading.terrain);
  for (const DraftLine& line : draft.lines) {
    const Feature& feature = draft.features[line.feature];
    cutter.add_line(line.feature, feature, draft.type_names[feature.type], line.points, draft.pieces);
  }
  draft.lines = {};
  return {std::move(draft.features), std::move(draft.type_names), std::move(draft.pieces)};
}

void warn_of_bare_ground(const WorldSources& sources, std::span<const Extent> mapped, const WorldParts& parts,
                         Loading& loading) {
  if (parts.features.all().empty() || (parts.land_cover && mapped.empty())) {
    return;
  }
  if (const double share = share_without_features(mapped, parts.features, loading);
      share > kMostWithoutFeatures) {
    loading.warn(
        sources.features.front().path.string(),
        fmt::format(
            "about {:.0f}% of the elevation has no features over it. {}", 100 * share,
            mapped.empty()
                ? "Routes take that for open ground; give features that cover it, or crop the elevation"
                : "Routes avoid what lies outside the extract's bounds; give a larger extract to use it"));
  }
}

// The most that the rest of a load adds to its draft, as measured on maps of towns and of countryside.
std::size_t bytes_to_join_and_index(const Draft& draft) {
  constexpr std::size_t kBytesPerLinePoint = 200;
  constexpr std::size_t kBytesPerPiece = 150;
  std::size_t points = 0;
  for (const DraftLine& line : draft.lines) {
    points += line.points.size();
  }
  return points * kBytesPerLinePoint + (draft.lines.size() + draft.pieces.size()) * kBytesPerPiece;
}

void load_features(const WorldSources& sources, Loading& loading, WorldParts& parts) {
  const FeatureFiles files = find_feature_files(sources.features, loading);
  Draft draft;
  const std::vector<Extent> mapped = read_features(sources.features, files, *parts.elevation, loading, draft);
  add_unmapped_ground(mapped, loading, draft);
  if (!files.land_cover.empty()) {
    add_land_cover(files.land_cover, loading, draft, parts);
  }
  loading.make_room(bytes_to_join_and_index(draft));
  join_lines(sources, draft, loading, parts);
  parts.features = index_features(draft, loading);
  parts.turn_restrictions = resolve_turns(draft.turns, parts.features, parts.network, draft.left_out);
  warn_of_bare_ground(sources, mapped, parts, loading);
  for (const auto& [key, count] : draft.left_out) {
    loading.report.left_out.push_back({key.first, key.second, count});
  }
  for (const auto& [key, count] : draft.repairs) {
    loading.report.repairs.push_back({key.first, key.second, count});
  }
}

std::shared_ptr<const World> load(const WorldSources& sources, Loading& loading) {
  const auto parts = std::make_shared<WorldParts>();
  parts->elevation = load_elevation(sources.elevation, loading);
  for (const RasterSource& raster : sources.rasters) {
    parts->rasters.push_back(load_raster(raster, loading));
    parts->raster_names.push_back(raster.name);
  }
  load_features(sources, loading, *parts);
  loading.report.types = count_types(parts->features, parts->network);
  describe_roads(parts->features, parts->network, parts->turn_restrictions, loading.report.roads);
  std::ranges::copy(loading.systems.warnings(), std::back_inserter(loading.report.warnings));
  parts->report = std::move(loading.report);
  parts->version = fmt::format("{:016x}", loading.content.value());
  return std::make_shared<const World>(parts);
}

}  // namespace

std::shared_ptr<PageCache> make_page_cache(std::size_t budget_mb) {
  return std::make_shared<PageCache>(budget_mb << 20U);
}

std::size_t bytes_held(const PageCache& cache) { return cache.bytes_held(); }

Expected<std::shared_ptr<const World>> load_world(const WorldSources& sources, const LoadOptions& options) {
  Loading loading{.cache = options.cache ? options.cache : make_page_cache(),
                  .progress = options.progress ? options.progress : [](std::string_view, double) {},
                  .make_room = options.make_room ? options.make_room : [](std::size_t) {}};
  try {
    return load(sources, loading);
  } catch (const Failure& failure) {
    return tl::unexpected(failure.error());
  }
}

}  // namespace overland
