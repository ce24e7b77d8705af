#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "terrain/features/feature.h"
#include "terrain/report.h"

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

// An attribute that has one of some values, which may have wildcards. "*" is any value, and "" is none.
struct AttributeTest {
  std::string attribute;
  std::vector<std::string> values;
};

// Our name for a tag, then the attribute that holds it in a file.
using AttributeNames = std::vector<std::pair<std::string, std::string>>;

// Says something of the features that pass all its tests. Of the rules that give a type or a kind or leave a
// feature out, the first that matches decides. The others only add tags, and all that match apply.
struct FeatureRule {
  std::string layer;  // May have wildcards. Empty: every layer.
  std::vector<AttributeTest> tests;
  std::string type;          // Such as "road.track".
  std::optional<Kind> kind;  // In place of a type. The class then comes from the tags.
  bool leave_out = false;
  bool modifies = false;  // The feature is a bridge, tunnel or ford drawn on top of the road that it carries.
  // Tags, such as "width" or "bridge", for features that lack them.
  std::vector<std::pair<std::string, std::string>> tags;
  AttributeNames attributes;

  bool decides() const { return !type.empty() || kind || leave_out; }
};

// The rules for a whole family of files, such as MGCP.
struct Schema {
  // It applies to the layers named, and to features that have the attribute. With neither, to everything.
  std::vector<std::string> layers;
  std::string code_attribute;        // Where a feature lacks it, the layer's name stands in for it.
  std::vector<std::string> unknown;  // Values that mean no value.
  AttributeNames attributes;
  std::vector<FeatureRule> rules;
};

struct FeatureSource {
  std::filesystem::path path;
  std::optional<Kind> kind;        // Unset: layers are recognised by a schema, by name or by OSM tags.
  std::string crs;                 // For a file that has none.
  std::vector<FeatureRule> rules;  // Features that none decides are recognised as usual.
  AttributeNames attributes;
  std::shared_ptr<const Schema> schema;  // Unset: whichever built-in one fits.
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
  std::optional<DrivingSide> driving_side;  // Unset: as the roundabouts turn, else right.
};

// Told of each step, such as "reading roads.shp", and how far it has got, from 0 to 1. Called on the loading
// thread, and often.
using LoadProgress = std::function<void(std::string_view step, double fraction)>;

}  // namespace overland
