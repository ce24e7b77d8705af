#include "planner/profiles/profile_file.h"

#include <fmt/format.h>

#include <map>
#include <vector>

#include "base/text.h"

namespace overland {
namespace {

constexpr int kFormatVersion = 1;

// Ranges are checked where a request's are.
std::optional<double> any_number(const TomlTable& table, std::string_view key) {
  if (table.has_text(key)) {
    table.fail(key, "give a number, without quotes or a unit");
  }
  const std::vector<double> numbers = table.numbers(key);
  if (table.has(key) && numbers.size() != 1) {
    table.fail(key, "give one number");
  }
  return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

// TOML reads `road.primary = 65` as a table within the table, and `"road.primary" = 65` as one key.
void read_entries(const TomlTable& table, const std::string& prefix, std::map<std::string, double>& entries) {
  for (const std::string& key : table.keys()) {
    if (table.has_table(key)) {
      read_entries(*table.table(key), prefix + key + '.', entries);
    } else if (!entries.emplace(prefix + key, *any_number(table, key)).second) {
      table.fail(key, "is given twice; keep one");
    }
  }
}

std::map<std::string, double> entries_of(const TomlTable& file, std::string_view key) {
  std::map<std::string, double> entries;
  if (const auto table = file.table(key)) {
    read_entries(*table, "", entries);
  }
  return entries;
}

RasterRange read_range(const TomlTable& table) {
  table.allow_only({"value", "min", "max", "speed_kmh", "time_factor", "cost_factor", "closed"});
  const auto value = any_number(table, "value");
  if (value && (table.has("min") || table.has("max"))) {
    table.fail("value", "give either a value, or a min and a max");
  }
  return {.min = value ? value : any_number(table, "min"),
          .max = value ? value : any_number(table, "max"),
          .speed_kmh = any_number(table, "speed_kmh"),
          .time_factor = any_number(table, "time_factor"),
          .cost_factor = any_number(table, "cost_factor"),
          .closed = table.flag("closed").value_or(false)};
}

RasterRule read_raster_rule(const TomlTable& table) {
  table.allow_only({"raster", "ranges", "values_are"});
  if (!table.has("raster")) {
    table.fail("raster", "is missing; give the name of one of the world's rasters");
  }
  RasterRule rule{.raster = *table.text("raster")};
  for (const TomlTable& range : table.tables("ranges")) {
    rule.ranges.push_back(read_range(range));
  }
  if (const auto meaning = table.text("values_are")) {
    const std::map<std::string, RasterValues> meanings{{"speed_kmh", RasterValues::kSpeedKmh},
                                                       {"time_factor", RasterValues::kTimeFactor},
                                                       {"cost_factor", RasterValues::kCostFactor}};
    if (!meanings.contains(*meaning)) {
      table.fail("values_are",
                 fmt::format(R"(got "{}"; give "speed_kmh", "time_factor" or "cost_factor")", *meaning));
    }
    rule.values_are = meanings.at(*meaning);
  }
  return rule;
}

// `known` are the table's other keys.
MobilityOverrides read_overrides(const TomlTable& file, std::vector<std::string_view> known) {
  known.emplace_back("rasters");
  MobilityOverrides given;
  for (const FlagField& field : kFlagFields) {
    known.push_back(field.name);
    given.*field.given = file.flag(field.name);
  }
  for (const NumberField& field : number_fields()) {
    known.push_back(field.name);
    given.*field.given = any_number(file, field.name);
  }
  for (const ListField& field : kListFields) {
    known.push_back(field.name);
    if (file.has(field.name)) {
      given.*field.given = file.texts(field.name);
    }
  }
  for (const TableField& field : kTableFields) {
    known.push_back(field.name);
    given.*field.given = entries_of(file, field.name);
  }
  file.allow_only(known);
  for (const TomlTable& rule : file.tables("rasters")) {
    given.rasters.push_back(read_raster_rule(rule));
  }
  return given;
}

void read_scales(const TomlTable& table, Conditions& conditions) {
  std::vector<std::string_view> known{"time_factor_by_type", "speed_by_surface_kmh"};
  for (const NumberField& field : number_fields()) {
    known.push_back(field.name);
    if (const auto scale = any_number(table, field.name)) {
      conditions.number_scales[std::string(field.name)] = *scale;
    }
  }
  table.allow_only(known);
  for (const auto& [type, scale] : entries_of(table, "time_factor_by_type")) {
    conditions.time_factor_scales[type] = scale;
  }
  for (const auto& [surface, scale] : entries_of(table, "speed_by_surface_kmh")) {
    conditions.surface_speed_scales[folded(surface)] = scale;
  }
}

// Lays a table over the conditions that were inherited.
void read_conditions(const TomlTable& table, Conditions& conditions) {
  conditions.overrides.push_back(read_overrides(table, {"scale", "firm_types", "closed_types"}));
  if (const auto scale = table.table("scale")) {
    read_scales(*scale, conditions);
  }
  if (table.has("firm_types")) {
    conditions.firm_types = table.texts("firm_types");
  }
  if (table.has("closed_types")) {
    conditions.closed_types = table.texts("closed_types");
  }
}

// Inherited conditions are applied afresh, to this profile's own figures.
void read_variants(const TomlTable& file, const WorldNames& names, Profile& profile) {
  const auto tables = file.table("conditions");
  if (tables) {
    for (const std::string& name : tables->keys()) {
      if (name.empty()) {
        tables->fail(name, "has no name; give one, as in [conditions.wet]");
      }
      read_conditions(*tables->table(name), profile.variants[name].conditions);
    }
  }
  for (auto& [name, variant] : profile.variants) {
    auto mobility = in_conditions(profile.mobility, variant.conditions, names);
    if (!mobility) {
      const auto own = tables ? tables->table(name) : std::nullopt;
      own ? own->fail(mobility.error()) : file.fail(mobility.error().inside("conditions." + name));
    }
    variant.mobility = *std::move(mobility);
  }
}

}  // namespace

Profile read_profile(const std::string& name, const TomlTable& file, const Profile* base,
                     const WorldNames& names) {
  file.allow_format_version(kFormatVersion);
  const MobilityOverrides given = read_overrides(
      file, {"format_version", "description", "extends", "metric", "metric_parameters", "conditions"});
  for (const std::string_view key : {"metric", "impassable_types"}) {
    if (base == nullptr && !file.has(key)) {
      file.fail(key, R"(is missing; give it, or start from another profile with, say, extends = "truck")");
    }
  }
  Profile profile = base != nullptr ? *base : Profile();
  profile.name = name;
  profile.description = file.text("description").value_or("");
  if (const auto metric = file.text("metric"); metric && metric != profile.metric) {
    profile.metric = *metric;
    profile.metric_parameters.clear();
  }
  for (const auto& [key, value] : entries_of(file, "metric_parameters")) {
    profile.metric_parameters[key] = value;
  }
  auto mobility = with_overrides(profile.mobility, given, names);
  if (!mobility) {
    file.fail(mobility.error());
  }
  profile.mobility = *std::move(mobility);
  read_variants(file, names, profile);
  return profile;
}

}  // namespace overland
