#include "terrain/import/schemas/rule_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/embedded_file.h"
#include "base/text.h"
#include "terrain/gis/projected.h"
#include "terrain/import/schemas/meaning.h"
#include "terrain/import/schemas/rule_matching.h"

namespace overland {
namespace {

constexpr int kSchemaFormatVersion = 1;
constexpr auto kBuiltInSchemas = std::to_array<std::string_view>({"geofabrik", "mgcp", "tds"});
constexpr auto kKinds = std::to_array<std::string_view>(
    {"road", "river", "water", "building", "barrier", "landcover", "railway"});
constexpr auto kTags = std::to_array<std::string_view>(
    {"id",        "name",     "class",     "building",    "width",   "depth",       "bridge",
     "tunnel",    "layer",    "oneway",    "ford",        "surface", "maxspeed",    "maxweight",
     "maxheight", "maxwidth", "maxlength", "maxaxleload", "mlc",     "mlc:wheeled", "mlc:tracked",
     "access",    "lanes",    "tracktype", "smoothness",  "duration"});

std::string read_type(const TomlTable& rule) {
  if (!rule.has("type")) {
    return {};
  }
  const std::string type = folded(rule.text("type").value_or(""));
  const std::string_view kind = kind_name_of(type);
  if (kind.empty() || type.ends_with('.') || kind == "ground") {
    rule.fail("type", R"(give a kind, or a kind and class such as "road.track")");
  }
  // Any other word is a kind of the user's own, but "roads" or "rivers" is surely a slip.
  if (kind.ends_with('s') && kind_of(kind.substr(0, kind.size() - 1)) <= Kind::kGate) {
    rule.fail("type", fmt::format("got \"{}\"; write \"{}\"", kind, kind.substr(0, kind.size() - 1)));
  }
  return type;
}

std::vector<std::pair<std::string, std::string>> read_tags(const TomlTable& rule) {
  std::vector<std::pair<std::string, std::string>> tags;
  for (const auto& [key, tag] :
       {std::pair("width_m", "width"), std::pair("depth_m", "depth"), std::pair("max_speed_kmh", "maxspeed"),
        std::pair("max_weight_t", "maxweight")}) {
    if (const auto value = rule.number(key, 0.001, 10'000)) {
      tags.emplace_back(tag, fmt::to_string(*value));
    }
  }
  for (const char* key : {"bridge", "tunnel", "oneway", "ford"}) {
    if (const auto value = rule.flag(key)) {
      tags.emplace_back(key, *value ? "yes" : "no");
    }
  }
  if (const auto surface = rule.text("surface")) {
    tags.emplace_back("surface", *surface);
  }
  if (const auto others = rule.table("tags")) {
    for (const std::string& key : others->keys()) {
      tags.emplace_back(folded(key), fmt::to_string(fmt::join(others->values(key), ";")));
    }
  }
  return tags;
}

FeatureRule read_rule(const TomlTable& table) {
  table.allow_only({"layer", "where", "type", "kind", "leave_out", "modifies", "width_m", "depth_m",
                    "max_speed_kmh", "max_weight_t", "bridge", "tunnel", "oneway", "ford", "surface", "tags",
                    "attributes"});
  FeatureRule rule{.layer = table.text("layer").value_or(""),
                   .type = read_type(table),
                   .kind = read_kind(table),
                   .leave_out = table.flag("leave_out").value_or(false),
                   .modifies = table.flag("modifies").value_or(false),
                   .tags = read_tags(table),
                   .attributes = read_attribute_names(table)};
  const auto decisions =
      std::ranges::count(std::array{!rule.type.empty(), rule.kind.has_value(), rule.leave_out}, true);
  if (decisions > 1 || (decisions == 0 && rule.tags.empty() && rule.attributes.empty())) {
    table.fail("type", R"(give either a type, such as "road.track", or a kind, or leave_out = true)");
  }
  if (const Kind kind = rule.kind.value_or(kind_of(rule.type));
      rule.modifies && kind != Kind::kRoad && kind != Kind::kRailway) {
    table.fail("modifies", "only a road or railway can be modified; give one as the rule's type");
  }
  if (const auto where = table.table("where")) {
    for (const std::string& key : where->keys()) {
      rule.tests.push_back({key, where->values(key)});
    }
  }
  return rule;
}

Schema read_schema(const TomlTable& file) {
  file.allow_format_version(kSchemaFormatVersion);
  file.allow_only({"format_version", "layers", "code_attribute", "crs", "unknown", "attributes", "rules"});
  if (!file.has("rules")) {
    file.fail("rules", "is missing; a schema needs at least one rule");
  }
  return {.layers = file.texts("layers"),
          .code_attribute = folded(file.text("code_attribute").value_or("")),
          .unknown = file.values("unknown"),
          .attributes = read_attribute_names(file),
          .rules = read_rules(file)};
}

TomlTable built_in_file(std::string_view name) {
  const std::string file = fmt::format("{}.toml", name);
  return TomlTable::parse(std::ranges::find(schema_files(), file, &EmbeddedFile::name)->content, file);
}

}  // namespace

std::optional<std::string> read_choice(const TomlTable& table, std::string_view key,
                                       std::span<const std::string_view> choices) {
  const auto text = table.text(key);
  if (!text) {
    return std::nullopt;
  }
  const std::string word = folded(*text);
  for (const std::string_view known : choices) {
    if (word == known || word == std::string(known) + "s") {
      return std::string(known);
    }
  }
  table.fail(key, fmt::format("got \"{}\"; give one of {}", *text, fmt::join(choices, ", ")));
}

std::string read_crs_key(const TomlTable& table) {
  const auto crs = table.text("crs");
  if (crs) {
    if (const auto checked = check_crs(*crs); !checked) {
      table.fail("crs", checked.error().message);
    }
  }
  return crs.value_or("");
}

std::optional<Kind> read_kind(const TomlTable& table) {
  const auto kind = read_choice(table, "kind", kKinds);
  return kind ? std::optional(kind_of(*kind)) : std::nullopt;
}

AttributeNames read_attribute_names(const TomlTable& table) {
  AttributeNames names;
  if (const auto attributes = table.table("attributes")) {
    attributes->allow_only(kTags);
    for (const std::string& ours : attributes->keys()) {
      for (const std::string& theirs : attributes->texts(ours)) {
        names.emplace_back(ours, theirs);
      }
    }
  }
  return names;
}

std::vector<FeatureRule> read_rules(const TomlTable& table) {
  std::vector<FeatureRule> rules;
  std::ranges::transform(table.tables("rules"), std::back_inserter(rules), read_rule);
  return rules;
}

void read_schema_key(const TomlTable& table, FeatureSource& source) {
  const auto name = table.text("schema");
  if (!name) {
    return;
  }
  const bool is_file = folded(*name).ends_with(".toml");
  if (!is_file && std::ranges::count(kBuiltInSchemas, folded(*name)) == 0) {
    table.fail("schema", fmt::format("got \"{}\"; give a .toml file, or one of {}", *name,
                                     fmt::join(kBuiltInSchemas, ", ")));
  }
  const TomlTable file =
      is_file ? TomlTable::read(table.path("schema").value_or("")) : built_in_file(folded(*name));
  source.schema = std::make_shared<const Schema>(read_schema(file));
  if (source.crs.empty()) {
    source.crs = read_crs_key(file);
  }
}

std::span<const Schema> built_in_schemas() {
  static const std::vector<Schema> schemas = [] {
    std::vector<Schema> all;
    all.reserve(kBuiltInSchemas.size());
    for (const std::string_view name : kBuiltInSchemas) {
      all.push_back(read_schema(built_in_file(name)));
    }
    return all;
  }();
  return schemas;
}

std::string default_crs(const FeatureSource& source, const std::filesystem::path& file) {
  if (source.crs.empty() && !source.schema) {
    for (std::size_t i = 0; i < kBuiltInSchemas.size(); ++i) {
      if (matches_any(built_in_schemas()[i].layers, file.stem().string())) {
        return built_in_file(kBuiltInSchemas[i]).text("crs").value_or("");
      }
    }
  }
  return source.crs;
}

const LandCoverSchema& world_cover_schema() {
  static const LandCoverSchema schema = [] {
    const TomlTable file = built_in_file("worldcover");
    LandCoverSchema read{.files = file.texts("files"), .except_files = file.texts("except_files")};
    for (const TomlTable& entry : file.tables("classes")) {
      read.classes.emplace_back(entry.number("value", 0, 255).value_or(0), read_type(entry));
    }
    return read;
  }();
  return schema;
}

}  // namespace overland
