#include "tests/support/walk.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace overland::test {
namespace {

bool names(const std::vector<std::string>& list, const Shape& shape) {
  return std::ranges::any_of(
      list, [&](const std::string& name) { return name == shape.type || name == shape.kind(); });
}

std::optional<double> entry(const Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.entries(), name, &Table::Entry::first);
  return found == table.entries().end() ? std::nullopt : std::optional(found->second);
}

bool is_closed(const Shape& shape, const Mover& mover) {
  return mover.overlay && shape.has("id") &&
         std::ranges::count(mover.overlay->closed_feature_ids, shape.tags.at("id")) > 0;
}

}  // namespace

Walk::Walk(const Landscape& landscape, const PlanRequest& asked, const PlanResult& answer)
    : land(landscape),
      request(asked),
      result(answer),
      limits(asked.mover.mobility),
      points(answer.path.points),
      shapes(landscape.shapes()) {
  for (const PathPoint& point : points) {
    const PlanePoint here = land.local(point.geocentric);
    along_m.push_back(xy.empty() ? 0 : along_m.back() + distance(xy.back(), here));
    xy.push_back(here);
    height_m.push_back(to_geodetic(point.geocentric).height_m - request.path.height_offset_m);
  }
  for (const AddedRoad& road :
       request.mover.overlay ? request.mover.overlay->added_roads : std::vector<AddedRoad>()) {
    shapes.push_back(
        {.type = road.type, .runs = {{}}, .tags = road.bridge ? Tags{{"bridge", "yes"}} : Tags{}});
    for (const Geocentric point : road.points) {
      shapes.back().runs[0].push_back(land.local(point));
    }
  }
}

std::string Walk::at(std::size_t i) const {
  return fmt::format("point {} ({:.2f}, {:.2f})", i, xy[i].x, xy[i].y);
}

bool Walk::blocks(const Shape& shape) const {
  const bool named = names(limits.impassable_types, shape) && !names(limits.passable_types, shape);
  if (shape.is_area && is_closed(shape, request.mover)) {
    return true;
  }
  if (shape.kind() != "river" && shape.kind() != "water") {
    return named;
  }
  const bool too_deep = shape.has("depth") ? shape.number("depth") > limits.fording_depth_m : named;
  return !shape.has("tunnel") && ((named && limits.impassable_is_absolute) || (too_deep && !limits.swims));
}

bool Walk::may_follow(const Shape& line, PlaneSegment edge, PlanePoint direction) const {
  const bool too_deep =
      line.has("ford") && !limits.swims && line.number("depth").value_or(0.5) > limits.fording_depth_m;
  if (!names(limits.preferred_types, line) || names(limits.forbidden_types, line) ||
      is_closed(line, request.mover) || too_deep ||
      line.number("width").value_or(HUGE_VAL) < limits.width_m) {
    return false;
  }
  const double sense = !line.has("oneway") ? 0 : line.tags.at("oneway") == "-1" ? -1 : 1;
  const PlanePoint run = edge.to - edge.from;
  const bool wrong_way = sense * dot(run, direction) < -0.5 * length(run) * length(direction);
  return limits.ignore_traffic_rules || limits.pedestrian ||
         (!wrong_way && line.number("maxweight").value_or(HUGE_VAL) >= limits.mass_t);
}

double Walk::speed_limit_mps(const Shape& shape) const {
  double limit_kmh = limits.top_speed_kmh;
  for (const std::string& name : {std::string("ground"), shape.kind(), shape.type}) {
    limit_kmh = entry(limits.speed_by_type_kmh, name).value_or(limit_kmh);
  }
  if (shape.has("surface")) {
    limit_kmh =
        std::min(limit_kmh, entry(limits.speed_by_surface_kmh, shape.tags.at("surface")).value_or(HUGE_VAL));
  }
  if (!limits.ignore_traffic_rules && !limits.pedestrian) {
    limit_kmh = std::min(limit_kmh, shape.number("maxspeed").value_or(HUGE_VAL));
  }
  return std::min(limit_kmh, limits.top_speed_kmh) / 3.6;
}

}  // namespace overland::test
