#include "engine/calls/get_world.h"

#include "base/text.h"
#include "engine/engine.h"
#include "engine/wire/mobility.h"

namespace overland {
namespace {

void write_extent(const Extent& extent, v1::Extent& message) {
  message.set_south_deg(extent.south_deg);
  message.set_west_deg(extent.west_deg);
  message.set_north_deg(extent.north_deg);
  message.set_east_deg(extent.east_deg);
}

void write_file(const ElevationFileReport& file, v1::ElevationFile& message) {
  message.set_path(decode_text(file.path));
  message.set_format(file.format);
  message.set_crs(file.crs);
  message.set_columns(file.columns);
  message.set_rows(file.rows);
  message.set_cell_width_m(file.cell_width_m);
  message.set_cell_height_m(file.cell_height_m);
  write_extent(file.extent, *message.mutable_extent());
  message.set_vertical_datum(valid_utf8(file.vertical_datum));
  message.set_vertical_datum_assumed(file.vertical_datum_assumed);
}

void write_survey(const ElevationSurvey& survey, v1::ElevationSurvey& message) {
  message.set_cells(survey.cells);
  message.set_void_cells(survey.void_cells);
  if (survey.lowest_m && survey.highest_m) {
    message.set_lowest_m(*survey.lowest_m);
    message.set_highest_m(*survey.highest_m);
  }
  message.set_sampled(survey.sampled);
}

void write_roads(const RoadReport& roads, v1::RoadNetwork& message) {
  message.set_length_m(roads.length_m);
  message.set_components(roads.components);
  message.set_largest_component_share(roads.largest_component_share);
  message.set_bridges(roads.bridges);
  message.set_tunnels(roads.tunnels);
  message.set_crossings_joined(roads.crossings_joined);
  message.set_near_misses_joined(roads.near_misses_joined);
  message.set_turn_restrictions(roads.turn_restrictions);
  message.set_drives_on_left(roads.driving_side == DrivingSide::kLeft);
  message.set_driving_side_reason(roads.driving_side_reason);
}

void write_report(const WorldReport& report, v1::GetWorldResponse& response) {
  write_extent(report.extent, *response.mutable_extent());
  for (const ElevationFileReport& file : report.elevation) {
    write_file(file, *response.add_elevation());
  }
  for (const TypeReport& type : report.types) {
    v1::FeatureCount& count = *response.add_features();
    count.set_type(type.type);
    count.set_count(type.count);
    count.set_length_m(type.length_m);
  }
  for (const LeftOutReport& features : report.left_out) {
    v1::LeftOut& left_out = *response.add_left_out();
    left_out.set_path(decode_text(features.path));
    left_out.set_reason(valid_utf8(features.reason));
    left_out.set_count(features.count);
  }
  for (const LeftOutReport& mended : report.repairs) {
    v1::Repair& repair = *response.add_repairs();
    repair.set_path(decode_text(mended.path));
    repair.set_description(mended.reason);
    repair.set_count(mended.count);
  }
  write_roads(report.roads, *response.mutable_roads());
  for (const std::string& warning : report.warnings) {
    response.add_warnings(valid_utf8(warning));
  }
}

void write_profile(const Profile& profile, v1::Profile& message) {
  message.set_name(profile.name);
  message.set_description(profile.description);
  message.set_metric(profile.metric);
  for (const auto& [name, value] : profile.metric_parameters) {
    (*message.mutable_metric_parameters())[name] = value;
  }
  write_mobility(profile.mobility, *message.mutable_mobility());
  for (const auto& [name, variant] : profile.variants) {
    message.add_conditions(name);
  }
}

}  // namespace

Reply<v1::GetWorldResponse> get_world(const v1::GetWorldRequest& request, Work& work) {
  const Worlds::Pinned served = work.engine.worlds().find(request.world());
  const World& world = *served->world;
  v1::GetWorldResponse response;
  response.set_name(served->name);
  response.set_world_version(world.version());
  response.set_crs(served->crs);
  write_report(world.report(), response);
  if (request.survey()) {
    write_survey(world.survey(), *response.mutable_survey());
  }
  for (const std::string& raster : world.raster_names()) {
    response.add_rasters(raster);
  }
  for (const Profile& profile : served->profiles.all()) {
    write_profile(profile, *response.add_profiles());
  }
  for (const std::string& metric : served->metrics.names()) {
    response.add_metrics(metric);
  }
  for (const Worlds::Pinned& other : work.engine.worlds().all()) {
    response.add_worlds(other->name);
  }
  return response;
}

}  // namespace overland
