#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "terrain/features/feature.h"
#include "terrain/world.h"

namespace overland {

enum class VerticalDatum : std::uint8_t { kEgm96, kEllipsoid };

constexpr int kMaxFillVoidsCells = 64;

struct ElevationSource {
  std::filesystem::path path;                   // A file or a folder.
  std::string crs;                              // For a file that has none.
  std::optional<VerticalDatum> vertical_datum;  // Unset: what the file declares, else EGM96.
  std::filesystem::path geoid;                  // A grid of the geoid's heights, in place of any datum.
  std::optional<double> metres_per_unit;        // Unset: what the file declares, else 1.
  std::optional<double> nodata;                 // A stored value that means void, besides the file's own.
  int fill_voids_cells = 0;                     // Voids up to this many cells across are filled.
};

// An attribute that has one of some values. "*" is any value, and "" is none.
struct AttributeTest {
  std::string attribute;
  std::vector<std::string> values;
};

// Gives a type to the features that pass all its tests.
struct FeatureRule {
  std::string layer;  // Empty: every layer.
  std::vector<AttributeTest> tests;
  std::string type;  // Such as "road.track". Empty: they are left out.
  // Tags, such as "width" or "bridge", for features that lack them.
  std::vector<std::pair<std::string, std::string>> tags;
};

struct FeatureSource {
  std::filesystem::path path;
  std::optional<Kind> kind;        // Unset: layers are recognised by name or by OSM tags.
  std::string crs;                 // For a file that has none.
  std::vector<FeatureRule> rules;  // The first that matches applies. Other features are recognised as usual.
  // Our name for a tag, then the attribute that holds it in this file.
  std::vector<std::pair<std::string, std::string>> attributes;
};

struct RasterSource {
  std::string name;
  std::filesystem::path path;  // A file or a folder.
  std::string crs;             // For a file that has none.
};

// Where a world comes from.
struct WorldSources {
  std::vector<ElevationSource> elevation;
  std::vector<FeatureSource> features;
  std::vector<RasterSource> rasters;
  double join_distance_m = 5;  // A dead end this near another line of its kind is joined to it. At most 10.
};

// Holds the pages of elevation and rasters last used, within a budget. Worlds may share one.
class PageCache;
constexpr std::size_t kDefaultElevationCacheMb = 512;
std::shared_ptr<PageCache> make_page_cache(std::size_t budget_mb = kDefaultElevationCacheMb);
std::size_t bytes_held(const PageCache& cache);

// Told of each step, such as "reading roads.shp", and how far it has got, from 0 to 1. Called on the loading
// thread, and often.
using LoadProgress = std::function<void(std::string_view step, double fraction)>;

struct LoadOptions {
  std::shared_ptr<PageCache> cache;  // Unset: one of its own, with the default budget.
  LoadProgress progress;
  // Told about how much more memory the load will take, before the steps that take it with no report of
  // progress. It may throw Failure to end the load.
  std::function<void(std::size_t bytes)> make_room;
};

// Vector files are read whole. Elevation and raster files are read as plans need them, so they must stay in
// place for as long as the world lives.
Expected<std::shared_ptr<const World>> load_world(const WorldSources& sources,
                                                  const LoadOptions& options = {});

}  // namespace overland
