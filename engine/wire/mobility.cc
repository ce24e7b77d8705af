#include "engine/wire/mobility.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/validation/limits.h"

namespace overland {
namespace {

using google::protobuf::FieldDescriptor;
using Numbers = google::protobuf::Map<std::string, double>;

constexpr std::array kRasterValues = {RasterValues::kIgnored, RasterValues::kSpeedKmh,
                                      RasterValues::kTimeFactor, RasterValues::kCostFactor};

// The message's field for each of number_fields(), which spells them alike.
const std::vector<const FieldDescriptor*>& number_descriptors() {
  static const auto known = [] {
    std::vector<const FieldDescriptor*> descriptors;
    for (const NumberField& field : number_fields()) {
      descriptors.push_back(v1::Mobility::descriptor()->FindFieldByName(std::string(field.name)));
    }
    return descriptors;
  }();
  return known;
}

std::optional<std::vector<std::string>> read_types(bool present, const v1::TypeList& list,
                                                   const RequestPath& at) {
  at.count_at_most(list.types_size(), kMaxMobilityEntries);
  return given(present, std::vector<std::string>(list.types().begin(), list.types().end()));
}

std::map<std::string, double> read_table(const Numbers& table, const RequestPath& at) {
  at.count_at_most(table.size(), kMaxMobilityEntries);
  return {table.begin(), table.end()};
}

RasterRule read_raster_rule(const v1::RasterRule& message, const RequestPath& at) {
  (at / "ranges").count_at_most(message.ranges_size(), kMaxMobilityEntries);
  if (!v1::RasterValues_IsValid(message.values_are())) {
    (at / "values_are")
        .fail(fmt::format("got {}, which is no RasterValues", static_cast<int>(message.values_are())));
  }
  RasterRule rule{.raster = message.raster(), .values_are = kRasterValues.at(message.values_are())};
  for (const v1::RasterRange& range : message.ranges()) {
    rule.ranges.push_back({.min = given(range.has_min(), range.min()),
                           .max = given(range.has_max(), range.max()),
                           .speed_kmh = given(range.has_speed_kmh(), range.speed_kmh()),
                           .time_factor = given(range.has_time_factor(), range.time_factor()),
                           .cost_factor = given(range.has_cost_factor(), range.cost_factor()),
                           .closed = range.closed()});
  }
  return rule;
}

void write_types(const std::vector<std::string>& types, v1::TypeList& list) {
  list.mutable_types()->Assign(types.begin(), types.end());
}

void write_table(const Table& table, Numbers& numbers) {
  for (const auto& [name, value] : table.entries()) {
    numbers[name] = value;
  }
}

void write_raster_rule(const RasterRule& rule, v1::RasterRule& message) {
  message.set_raster(rule.raster);
  message.set_values_are(static_cast<v1::RasterValues>(std::ranges::find(kRasterValues, rule.values_are) -
                                                       kRasterValues.begin()));
  for (const RasterRange& range : rule.ranges) {
    v1::RasterRange& out = *message.add_ranges();
    const auto write = [&out](std::optional<double> value, void (v1::RasterRange::*set)(double)) {
      if (value) {
        (out.*set)(*value);
      }
    };
    write(range.min, &v1::RasterRange::set_min);
    write(range.max, &v1::RasterRange::set_max);
    write(range.speed_kmh, &v1::RasterRange::set_speed_kmh);
    write(range.time_factor, &v1::RasterRange::set_time_factor);
    write(range.cost_factor, &v1::RasterRange::set_cost_factor);
    out.set_closed(range.closed);
  }
}

}  // namespace

MobilityOverrides read_mobility(const v1::Mobility& mobility, const RequestPath& at) {
  MobilityOverrides overrides{
      .max_grade_percent = given(mobility.has_max_grade_percent(), mobility.max_grade_percent()),
      .swims = given(mobility.has_swims(), mobility.swims()),
      .ignore_traffic_rules = given(mobility.has_ignore_traffic_rules(), mobility.ignore_traffic_rules()),
      .pedestrian = given(mobility.has_pedestrian(), mobility.pedestrian()),
      .tracked = given(mobility.has_tracked(), mobility.tracked()),
      .uses_farm_tracks = given(mobility.has_uses_farm_tracks(), mobility.uses_farm_tracks()),
      .preferred_types =
          read_types(mobility.has_preferred_types(), mobility.preferred_types(), at / "preferred_types"),
      .forbidden_types =
          read_types(mobility.has_forbidden_types(), mobility.forbidden_types(), at / "forbidden_types"),
      .impassable_types =
          read_types(mobility.has_impassable_types(), mobility.impassable_types(), at / "impassable_types"),
      .passable_types =
          read_types(mobility.has_passable_types(), mobility.passable_types(), at / "passable_types"),
      .speed_by_type_kmh = read_table(mobility.speed_by_type_kmh(), at / "speed_by_type_kmh"),
      .speed_by_surface_kmh = read_table(mobility.speed_by_surface_kmh(), at / "speed_by_surface_kmh"),
      .time_factor_by_type = read_table(mobility.time_factor_by_type(), at / "time_factor_by_type")};
  const auto& reflection = *v1::Mobility::GetReflection();
  auto descriptor = number_descriptors().begin();
  for (const NumberField& field : number_fields()) {
    if (reflection.HasField(mobility, *descriptor)) {
      overrides.*field.given = reflection.GetDouble(mobility, *descriptor);
    }
    ++descriptor;
  }
  (at / "rasters").count_at_most(mobility.rasters_size(), kMaxMobilityEntries);
  for (int i = 0; i < mobility.rasters_size(); ++i) {
    overrides.rasters.push_back(read_raster_rule(mobility.rasters(i), (at / "rasters")[i]));
  }
  return overrides;
}

MoveType read_move_type(v1::MoveType move_type, const RequestPath& at) {
  switch (move_type) {
    case v1::MOVE_TYPE_UNSPECIFIED:
    case v1::MOVE_TYPE_ROADS_AND_CROSS_COUNTRY:
      return MoveType::kRoadsAndCrossCountry;
    case v1::MOVE_TYPE_ROADS_ONLY:
      return MoveType::kRoadsOnly;
    case v1::MOVE_TYPE_CROSS_COUNTRY:
      return MoveType::kCrossCountry;
    default:
      at.fail(fmt::format("got {}, which is no MoveType", static_cast<int>(move_type)));
  }
}

void write_mobility(const Mobility& mobility, v1::Mobility& message) {
  auto descriptor = number_descriptors().begin();
  for (const NumberField& field : number_fields()) {
    if (field.value != nullptr && field.name != "max_grade_percent") {
      v1::Mobility::GetReflection()->SetDouble(&message, *descriptor, mobility.*field.value);
    }
    ++descriptor;
  }
  message.set_swims(mobility.swims);
  message.set_ignore_traffic_rules(mobility.ignore_traffic_rules);
  message.set_pedestrian(mobility.pedestrian);
  message.set_tracked(mobility.tracked);
  message.set_uses_farm_tracks(mobility.uses_farm_tracks);
  write_types(mobility.preferred_types, *message.mutable_preferred_types());
  write_types(mobility.forbidden_types, *message.mutable_forbidden_types());
  write_types(mobility.impassable_types, *message.mutable_impassable_types());
  write_types(mobility.passable_types, *message.mutable_passable_types());
  write_table(mobility.speed_by_type_kmh, *message.mutable_speed_by_type_kmh());
  write_table(mobility.speed_by_surface_kmh, *message.mutable_speed_by_surface_kmh());
  write_table(mobility.time_factor_by_type, *message.mutable_time_factor_by_type());
  for (const RasterRule& rule : mobility.rasters) {
    write_raster_rule(rule, *message.add_rasters());
  }
}

}  // namespace overland
