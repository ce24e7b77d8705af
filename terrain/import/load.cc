#include "terrain/import/load.h"

#include <fmt/format.h>

#include <array>

#include "terrain/import/census.h"
#include "terrain/import/load_rasters.h"
#include "terrain/import/loading.h"
#include "terrain/import/noding.h"
#include "terrain/import/pieces.h"
#include "terrain/import/point_restrictions.h"
#include "terrain/import/reading.h"
#include "terrain/world_parts.h"

namespace overland {
namespace {

void add_content(const Draft& draft, Digest& digest) {
  for (const Feature& f : draft.features) {
    for (const std::string* text : {&draft.type_names[f.type], &f.surface, &f.id, &f.name}) {
      digest.add(*text);
    }
    const std::array numbers{static_cast<float>(f.level), static_cast<float>(f.oneway),
                             f.ford ? 1.0F : 0.0F,        f.width_m.value_or(-1),
                             f.depth_m.value_or(-1),      f.max_speed_mps.value_or(-1),
                             f.max_weight_t.value_or(-1)};
    digest.add_bytes(std::as_bytes(std::span(numbers)));
  }
  for (const DraftLine& line : draft.lines) {
    digest.add(line.feature);
    digest.add(line.storey);
    digest.add_bytes(std::as_bytes(std::span(line.points)));
  }
  for (std::size_t i = 0; i < draft.pieces.size(); ++i) {
    digest.add(draft.pieces[i].feature);
    digest.add_bytes(std::as_bytes(draft.pieces[i].vertices));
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
  Draft draft = read_features(sources.features, loading);
  loading.progress("joining lines", 0);
  for (DraftLine& line : draft.lines) {
    line.points = densified(line.points);
  }
  loading.make_room(bytes_to_join_and_index(draft));
  apply_point_restrictions(draft);
  add_content(draft, loading.content);
  loading.content.add(sources.join_distance_m);
  parts.network = make_network(draft, sources.join_distance_m, loading.report.roads);

  loading.progress("indexing features", 0);
  const PieceCutter cutter(loading.terrain);
  for (const DraftLine& line : draft.lines) {
    cutter.add_line(line.feature, draft.features[line.feature], line.points, draft.pieces);
  }
  draft.lines = {};
  parts.features = Features(std::move(draft.features), std::move(draft.type_names), std::move(draft.pieces));
  for (const auto& [key, count] : draft.left_out) {
    loading.report.left_out.push_back({key.first, key.second, count});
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
  describe_roads(parts->features, parts->network, loading.report.roads);
  parts->report = std::move(loading.report);
  parts->version = fmt::format("{:016x}", loading.content.value());
  return std::make_shared<const World>(parts);
}

}  // namespace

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
