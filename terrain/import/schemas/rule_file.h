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
std::optional<Kind> read_kind(const TomlTable& table);
AttributeNames read_attribute_names(const TomlTable& table);
std::vector<FeatureRule> read_rules(const TomlTable& table);

// The table's `schema`: a built-in one's name, or a file. Null if it has none.
std::shared_ptr<const Schema> read_schema_key(const TomlTable& table);

// The files of schemas/, in the order in which they are tried.
std::span<const Schema> built_in_schemas();

// A raster product whose cells are classes of land cover.
struct LandCoverSchema {
  std::vector<std::string> files;  // Names, with wildcards.
  std::vector<std::string> except_files;
  std::vector<std::pair<float, std::string>> classes;  // A cell's value, and its type.
};
const LandCoverSchema& world_cover_schema();

}  // namespace overland
