#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/validation/checks.h"
#include "library/parts.h"

namespace overland::api {
namespace {

Place place_of(const Position& position, const RequestPath& at) {
  return checked_place({position.latitude_deg, position.longitude_deg, position.height_m}, at);
}

// Only the names are checked here. checked_mover() checks the values.
MobilityOverrides overrides_from(const std::map<std::string, double>& numbers, const RequestPath& at) {
  const std::span<const NumberField> fields = number_fields();
  MobilityOverrides overrides;
  for (const auto& [name, value] : numbers) {
    const auto field = std::ranges::find(fields, name, &NumberField::name);
    if (field == fields.end()) {
      std::vector<std::string_view> names(fields.size());
      std::ranges::transform(fields, names.begin(), &NumberField::name);
      (at / name).fail(fmt::format("no such number; is it {}?", nearest_word(name, names)));
    }
    overrides.*field->given = value;
  }
  return overrides;
}

}  // namespace

Position Position::from_geocentric(double x_m, double y_m, double z_m) {
  const Geodetic place = to_geodetic({x_m, y_m, z_m});
  return {place.latitude_deg, place.longitude_deg, place.height_m};
}

PlanRequest Request::Parts::resolve(const ServedWorld& served) const {
  const RequestPath at;
  PlanRequest plan{.start = place_of(start, at / "start"),
                   .goal = place_of(goal, at / "goal"),
                   .search = {.node_spacing_m = node_spacing_m},
                   .path = {.centre_line = centre_line}};
  for (const Position& place : via) {
    plan.via.push_back(place_of(place, (at / "via")[plan.via.size()]));
  }
  MoverChoice choice = mover;
  choice.mobility = overrides_from(mobility, at / "mobility");
  plan.mover = checked_mover(choice, served.profiles, *served.world, at);
  return plan;
}

Request::Request(const Position& start, const Position& goal)
    : parts_(std::make_shared<Parts>(Parts{.start = start, .goal = goal})) {}

// Always a fresh copy: a use count of one would not prove that another thread has finished reading.
Request::Parts& Request::edit() {
  parts_ = std::make_shared<Parts>(*parts_);
  return *parts_;
}

Request& Request::add_via(const Position& place) {
  edit().via.push_back(place);
  return *this;
}

Request& Request::set_profile(std::string_view name) {
  edit().mover.profile = name;
  return *this;
}

Request& Request::set_mobility(std::string_view name, double value) {
  edit().mobility[std::string(name)] = value;
  return *this;
}

Request& Request::set_metric(std::string_view name) {
  edit().mover.metric = name;
  return *this;
}

Request& Request::set_metric_parameter(std::string_view name, double value) {
  edit().mover.metric_parameters[std::string(name)] = value;
  return *this;
}

Request& Request::set_node_spacing_m(double spacing_m) {
  edit().node_spacing_m = spacing_m;
  return *this;
}

Request& Request::set_centre_line(bool follows) {
  edit().centre_line = follows;
  return *this;
}

}  // namespace overland::api
