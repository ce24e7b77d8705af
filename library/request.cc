#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "library/parts.h"

namespace overland::api {
namespace {

double within(double value, double min, double max, std::string_view place, std::string_view field) {
  if (std::isnan(value) || value < min || value > max) {
    throw Error(fmt::format("{}{}: got {}; give {} to {}", place, field, value, min, max));
  }
  return value;
}

Place checked_place(const Position& position, std::string_view name) {
  const double latitude = within(position.latitude_deg, -90, 90, name, ".latitude_deg");
  const double longitude = within(position.longitude_deg, -180, 360, name, ".longitude_deg");
  if (position.height_m) {
    within(*position.height_m, -kMaxHeightM, kMaxHeightM, name, ".height_m");
  }
  return {latitude, longitude > 180 ? longitude - 360 : longitude, position.height_m};
}

// Ranges are checked as the profile is overridden.
MobilityOverrides overrides_from(const std::map<std::string, double>& numbers) {
  const std::span<const NumberField> fields = number_fields();
  MobilityOverrides overrides;
  for (const auto& [name, value] : numbers) {
    const auto field = std::ranges::find(fields, name, &NumberField::name);
    if (field == fields.end()) {
      std::vector<std::string_view> names(fields.size());
      std::ranges::transform(fields, names.begin(), &NumberField::name);
      throw Error(fmt::format("mobility.{}: no such number; is it {}?", name, nearest_word(name, names)));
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

PlanRequest Request::Parts::resolve(const World& world, const ProfileSet& profiles) const {
  PlanRequest plan{.start = checked_place(start, "start"), .goal = checked_place(goal, "goal")};
  if (via.size() > kMaxViaPoints) {
    throw Error(fmt::format("via: got {} points; give at most {}", via.size(), kMaxViaPoints));
  }
  for (const Position& place : via) {
    plan.via.push_back(checked_place(place, fmt::format("via[{}]", plan.via.size())));
  }
  if (node_spacing_m) {
    plan.search.node_spacing_m =
        within(*node_spacing_m, kMinNodeSpacingM, kMaxNodeSpacingM, "", "node_spacing_m");
  }
  for (const auto& [name, value] : mover.metric_parameters) {
    if (!std::isfinite(value)) {
      throw Error(fmt::format("metric_parameters.{}: got {}; give a finite number", name, value));
    }
  }
  MoverChoice choice = mover;
  choice.mobility = overrides_from(mobility);
  plan.mover = value_or_throw(profiles.make_mover(choice, world));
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

}  // namespace overland::api
