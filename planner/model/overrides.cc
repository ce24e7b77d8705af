#include "planner/model/overrides.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "planner/model/type_names.h"

namespace overland {
namespace {

using Given = MobilityOverrides;

// Later rows win: the grades up and down over the grade both ways.
constexpr auto kNumberFields = std::to_array<NumberField>({
    {"max_grade_percent", &Given::max_grade_percent, &Mobility::max_grade_up_percent, 0, 1000},
    {"max_grade_up_percent", &Given::max_grade_up_percent, &Mobility::max_grade_up_percent, 0, 1000},
    {"max_grade_down_percent", &Given::max_grade_down_percent, &Mobility::max_grade_down_percent, 0, 1000},
    {"max_side_slope_percent", &Given::max_side_slope_percent, &Mobility::max_side_slope_percent, 0, 1000},
    {"turning_radius_m", &Given::turning_radius_m, &Mobility::turning_radius_m, 0, 1000, "pivots"},
    {"clearance_m", &Given::clearance_m, &Mobility::clearance_m, 0, 500},
    {"cross_country_penalty", &Given::cross_country_penalty, &Mobility::cross_country_penalty, 0, 1000},
    {"tight_turn_time_s", &Given::tight_turn_time_s, &Mobility::tight_turn_time_s, 0, 3600},
    {"verge_penalty_s", &Given::verge_penalty_s, &Mobility::verge_penalty_s, 0, 3600},
    {"width_m", &Given::width_m, &Mobility::width_m, 0, 1000},
    {"height_m", &Given::height_m, &Mobility::height_m, 0, 1000},
    {"length_m", &Given::length_m, &Mobility::length_m, 0, 1000},
    {"mass_t", &Given::mass_t, &Mobility::mass_t, 0.001, 10'000},
    {"axle_load_t", &Given::axle_load_t, &Mobility::axle_load_t, 0, 10'000, "is half the mass"},
    {"load_class", &Given::load_class, &Mobility::load_class, 0, 1000, "follows from the mass"},
    {"power_kw", &Given::power_kw, &Mobility::power_kw, 0, 100'000, "is on foot"},
    {"fording_depth_m", &Given::fording_depth_m, &Mobility::fording_depth_m, 0, 100},
    {"top_speed_kmh", &Given::top_speed_kmh, &Mobility::top_speed_kmh, kSlowestKmh, kFastestKmh},
    {"max_reverse_speed_kmh", &Given::max_reverse_speed_kmh, &Mobility::max_reverse_speed_kmh, 0, kFastestKmh,
     "never reverses"},
    {"max_acceleration_mps2", &Given::max_acceleration_mps2, &Mobility::max_acceleration_mps2, 0, 100,
     "is no limit"},
    {"max_braking_mps2", &Given::max_braking_mps2, &Mobility::max_braking_mps2, 0, 100, "is no limit"},
    {"max_lateral_acceleration_mps2", &Given::max_lateral_acceleration_mps2,
     &Mobility::max_lateral_acceleration_mps2, 0, 100, "is no limit"},
});

// Smaller than this, yet above zero, a power or an acceleration would make times overflow.
constexpr double kLeastAboveZero = 0.001;
constexpr std::size_t kMaxEntries = 256;

[[noreturn]] void refuse(std::string_view field, std::string_view problem) {
  throw Failure(Error::in_field(std::string(field), std::string(problem)));
}

bool within(double value, double min, double max) { return value >= min && value <= max; }

void check_count(std::string_view field, std::size_t count) {
  if (count > kMaxEntries) {
    refuse(field, fmt::format("has {} entries; give at most {}", count, kMaxEntries));
  }
}

void check_type(std::string_view field, std::string_view type, const WorldNames& names) {
  if (!is_known_type(type, names.types)) {
    const std::string quoted = fmt::format("{:.80}", type);
    refuse(field, fmt::format(R"(unknown type "{}"; the nearest valid one is "{}")", quoted,
                              nearest_type(quoted, names.types)));
  }
}

void set_numbers(const Given& given, Mobility& mobility) {
  for (const NumberField& field : kNumberFields) {
    const std::optional<double> value = given.*field.given;
    if (!value) {
      continue;
    }
    if (!within(*value, field.min, field.max)) {
      const std::string zero = field.zero_means.empty() ? "" : fmt::format(" (0 {})", field.zero_means);
      refuse(field.name, fmt::format("got {}; give {} to {}{}", *value, field.min, field.max, zero));
    }
    if (!field.zero_means.empty() && *value > 0 && *value < kLeastAboveZero) {
      refuse(field.name, fmt::format("got {}; give 0 (which {}) or at least {}", *value, field.zero_means,
                                     kLeastAboveZero));
    }
    mobility.*field.value = *value;
  }
  if (given.max_grade_percent && !given.max_grade_down_percent) {
    mobility.max_grade_down_percent = *given.max_grade_percent;
  }
  if (given.mass_t) {
    mobility.axle_load_t = given.axle_load_t.value_or(0);
    mobility.load_class = given.load_class.value_or(0);
  }
  if (given.width_m && !given.clearance_m) {
    mobility.clearance_m = *given.width_m / 2;
  }
}

void set_lists(const Given& given, const WorldNames& names, Mobility& mobility) {
  if (given.impassable_types) {
    mobility.passable_types.clear();
  }
  for (const ListField& field : kListFields) {
    if (const auto& types = given.*field.given) {
      check_count(field.name, types->size());
      for (const std::string& type : *types) {
        check_type(field.name, type, names);
      }
      mobility.*field.value = *types;
    }
  }
}

void set_tables(const Given& given, const WorldNames& names, Mobility& mobility) {
  for (const TableField& field : kTableFields) {
    check_count(field.name, (given.*field.given).size());
    std::map<std::string, double> changes;
    for (const auto& [key, value] : given.*field.given) {
      if (field.by_type && key != kOpenGround) {
        check_type(field.name, key, names);
      }
      if (!within(value, field.min, field.max)) {
        refuse(field.name,
               fmt::format(R"(got {} for "{:.80}"; give {} to {})", value, key, field.min, field.max));
      }
      changes.emplace(field.by_type ? key : folded(key), value);
    }
    mobility.*field.value = (mobility.*field.value).with(changes);
  }
}

void check_range(const std::string& field, const RasterRange& range) {
  const auto check = [&](std::string_view name, std::optional<double> value, double min, double max) {
    if (value && !within(*value, min, max)) {
      refuse(fmt::format("{}.{}", field, name), fmt::format("got {}; give {} to {}", *value, min, max));
    }
  };
  check("min", range.min, -HUGE_VAL, HUGE_VAL);
  check("max", range.max, range.min.value_or(-HUGE_VAL), HUGE_VAL);
  check("speed_kmh", range.speed_kmh, kSlowestKmh, kFastestKmh);
  check("time_factor", range.time_factor, 1, kMaxFactor);
  check("cost_factor", range.cost_factor, 1, kMaxFactor);
}

void set_rasters(const Given& given, const WorldNames& names, Mobility& mobility) {
  for (std::size_t i = 0; i < given.rasters.size(); ++i) {
    const RasterRule& rule = given.rasters[i];
    const std::string field = fmt::format("rasters[{}]", i);
    if (std::ranges::find(names.rasters, rule.raster) == names.rasters.end()) {
      const std::string offer = fmt::format("{}", fmt::join(names.rasters, ", "));
      refuse(field + ".raster", fmt::format(R"(the world has no raster "{:.80}"; it has {})", rule.raster,
                                            offer.empty() ? "none" : offer));
    }
    if (std::ranges::count(given.rasters, rule.raster, &RasterRule::raster) > 1) {
      refuse(field + ".raster", fmt::format(R"("{}" has two rules; put all its ranges in one)", rule.raster));
    }
    check_count(field + ".ranges", rule.ranges.size());
    for (std::size_t j = 0; j < rule.ranges.size(); ++j) {
      check_range(fmt::format("{}.ranges[{}]", field, j), rule.ranges[j]);
    }
    std::erase_if(mobility.rasters, [&](const RasterRule& old) { return old.raster == rule.raster; });
    if (!rule.ranges.empty() || rule.values_are != RasterValues::kIgnored) {
      mobility.rasters.push_back(rule);
    }
  }
}

}  // namespace

std::span<const NumberField> number_fields() { return kNumberFields; }

Expected<Mobility> with_overrides(Mobility mobility, const MobilityOverrides& overrides,
                                  const WorldNames& names) try {
  set_numbers(overrides, mobility);
  for (const FlagField& field : kFlagFields) {
    mobility.*field.value = (overrides.*field.given).value_or(mobility.*field.value);
  }
  set_lists(overrides, names, mobility);
  set_tables(overrides, names, mobility);
  set_rasters(overrides, names, mobility);
  return mobility;
} catch (const Failure& failure) {
  return tl::unexpected(failure.error());
}

}  // namespace overland
