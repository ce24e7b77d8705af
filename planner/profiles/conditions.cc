#include "planner/profiles/conditions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "planner/model/type_names.h"
#include "terrain/features/feature.h"

namespace overland {
namespace {

constexpr double kLeastScale = 0.01;
constexpr double kMostScale = 100;

void check_scales(const std::map<std::string, double>& scales, const std::string& table) {
  for (const auto& [key, scale] : scales) {
    if (std::isnan(scale) || scale < kLeastScale || scale > kMostScale) {
      throw Failure(Error::in_field(
          table + key, fmt::format("got {}; give a factor of {} to {}", scale, kLeastScale, kMostScale)));
    }
  }
}

void check_type(const std::string& field, std::string_view type, const WorldNames& names) {
  if (!is_known_type(type, names.types)) {
    const std::string quoted = fmt::format("{:.80}", type);
    throw Failure(Error::in_field(field, fmt::format(R"(unknown type "{}"; the nearest valid one is "{}")",
                                                     quoted, nearest_type(quoted, names.types))));
  }
}

void check(const Conditions& conditions, const WorldNames& names) {
  check_scales(conditions.number_scales, "scale.");
  check_scales(conditions.time_factor_scales, "scale.time_factor_by_type.");
  check_scales(conditions.surface_speed_scales, "scale.speed_by_surface_kmh.");
  for (const auto& [type, scale] : conditions.time_factor_scales) {
    if (type != kOpenGround) {
      check_type("scale.time_factor_by_type", type, names);
    }
  }
  for (const std::string& type : conditions.closed_types) {
    check_type("closed_types", type, names);
  }
  for (const std::string& type : conditions.firm_types) {
    check_type("firm_types", type, names);
    if (kind_name_of(type) == "road") {
      throw Failure(
          Error::in_field("firm_types", fmt::format(R"("{}" is a road; give types of ground)", type)));
    }
  }
}

// A number that stands for "no limit" stays so, be it zero or the top of its range.
void scale_numbers(const std::map<std::string, double>& scales, Mobility& mobility) {
  const auto scale_of = [&](std::string_view name) {
    auto found = scales.find(std::string(name));
    if (found == scales.end() && name.starts_with("max_grade_")) {
      found = scales.find("max_grade_percent");
    }
    return found == scales.end() ? 1 : found->second;
  };
  for (const NumberField& field : number_fields()) {
    if (double& value = mobility.*field.value; field.name != "max_grade_percent" && value < field.max) {
      value = std::clamp(value * scale_of(field.name), field.min, field.max);
    }
  }
}

// As Rules reads such a table: open ground serves every type that has no entry, other than roads.
double factor_for(const Table& factors, std::string_view type) {
  return factors.find(type).value_or(kind_name_of(type) == "road" ? 1
                                                                  : factors.find(kOpenGround).value_or(1));
}

Table scaled_time_factors(const Table& factors, const Table& scales) {
  std::map<std::string, double> scaled;
  for (const Table* table : {&factors, &scales}) {
    for (const auto& [type, unused] : table->entries()) {
      scaled[type] = std::clamp(factor_for(factors, type) * factor_for(scales, type), 1.0, kMaxFactor);
    }
  }
  return Table().with(scaled);
}

void scale_surface_speeds(const std::map<std::string, double>& scales, Mobility& mobility) {
  std::map<std::string, double> scaled;
  for (const auto& [surface, scale] : scales) {
    const std::string key = folded(surface);
    const double speed_kmh = mobility.speed_by_surface_kmh.find(key).value_or(mobility.top_speed_kmh);
    scaled[key] = std::clamp(speed_kmh * scale, kSlowestKmh, kFastestKmh);
  }
  mobility.speed_by_surface_kmh = mobility.speed_by_surface_kmh.with(scaled);
}

void move_type(const std::string& type, std::vector<std::string>& from, std::vector<std::string>& to) {
  std::erase_if(from, [&](const std::string& listed) { return type_matches(type, listed); });
  if (std::ranges::find(to, type) == to.end()) {
    to.push_back(type);
  }
}

void make_firm(const std::string& type, Mobility& mobility) {
  move_type(type, mobility.impassable_types, mobility.passable_types);
  mobility.speed_by_type_kmh = mobility.speed_by_type_kmh.with(
      {{type, mobility.speed_by_type_kmh.find(kOpenGround).value_or(mobility.top_speed_kmh)}});
  mobility.time_factor_by_type =
      mobility.time_factor_by_type.with({{type, factor_for(mobility.time_factor_by_type, kOpenGround)}});
}

}  // namespace

Expected<Mobility> in_conditions(Mobility mobility, const Conditions& conditions,
                                 const WorldNames& names) try {
  check(conditions, names);
  scale_numbers(conditions.number_scales, mobility);
  mobility.time_factor_by_type =
      scaled_time_factors(mobility.time_factor_by_type, Table().with(conditions.time_factor_scales));
  scale_surface_speeds(conditions.surface_speed_scales, mobility);
  for (const std::string& type : conditions.firm_types) {
    make_firm(type, mobility);
  }
  for (const std::string& type : conditions.closed_types) {
    // A road that is merely not followed can still be crossed.
    move_type(type, mobility.passable_types,
              kind_name_of(type) == "road" ? mobility.forbidden_types : mobility.impassable_types);
  }
  Expected<Mobility> result = std::move(mobility);
  for (auto next = conditions.overrides.begin(); result && next != conditions.overrides.end(); ++next) {
    result = with_overrides(*std::move(result), *next, names);
  }
  return result;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

}  // namespace overland
