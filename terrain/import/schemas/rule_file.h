#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/toml_table.h"
#include "terrain/import/draft/sources.h"

namespace overland {

// The parts of TOML that world files and schemas share, which docs/schemas.md describes. All throw Failure.

// One of some words, or its plural.
std::optional<std::string> read_choice(const TomlTable& table, std::string_view key,
                                       std::span<const std::string_view> choices);
// Empty if the table has no `crs`.
std::string read_crs_key(const TomlTable& table);
std::optional<Kind> read_kind(const TomlTable& table);
AttributeNames read_attribute_names(const TomlTable& table);
std::vector<FeatureRule> read_rules(const TomlTable& table);

// Gives a source the table's `schema`, if it has one: a built-in one's name, or a file. A source with no CRS
// takes the schema's.
void read_schema_key(const TomlTable& table, FeatureSource& source);

// The files of schemas/, in the order in which they are tried.
std::span<const Schema> built_in_schemas();

// What a file with no coordinate system is taken to be in: the source's, else that of its schema. May be
// empty.
std::string default_crs(const FeatureSource& source, const std::filesystem::path& file);

// A raster product whose cells are classes of land cover.
struct LandCoverSchema {
  std::vector<std::string> files;  // Names, with wildcards.
  std::vector<std::string> except_files;
  std::vector<std::pair<float, std::string>> classes;  // A cell's value, and its type.
};
const LandCoverSchema& world_cover_schema();

}  // namespace overland
