#include "tests/support/random_world.h"

#include <array>
#include <cmath>

namespace overland::test {
namespace {

constexpr double kHalfSideM = 800;
constexpr double kInsideM = 700;

Surface random_hills(Dice& dice) {
  struct Wave {
    PlanePoint per_m;
    double phase;
    double height_m;
  };
  const double slope = dice.one_of({0.01, 0.06, 0.12, 0.18});
  std::array<Wave, 6> waves{};
  for (Wave& wave : waves) {
    const double per_m = 1 / dice.between(25, 250);
    wave = {towards(dice.between(0, 360), per_m), dice.between(0, 7), slope / per_m};
  }
  const PlanePoint void_centre = dice.within(kInsideM);
  const double void_radius_m = dice.one_of({0, 0, 20, 80});
  return [=](PlanePoint p) {
    double height_m = 300;
    for (const Wave& wave : waves) {
      height_m += wave.height_m * std::sin(dot(wave.per_m, p) + wave.phase);
    }
    return distance(p, void_centre) < void_radius_m ? NAN : height_m;
  };
}

Tags random_road_tags(Dice& dice) {
  return dice.one_of<Tags>({{},
                            {},
                            {},
                            {{"oneway", "yes"}},
                            {{"oneway", "-1"}},
                            {{"maxspeed", "20"}},
                            {{"maxweight", "7.5"}},
                            {{"surface", "mud"}},
                            {{"width", "2"}}});
}

// Heads east or west from the end of a bridge, bending as it goes.
Line add_side_road(Landscape& land, Dice& dice, PlanePoint from, double bearing_deg) {
  Line road{from, from + towards(bearing_deg, 150)};
  while (road.size() < 7) {
    const double turn_deg = dice.between(-70, 70);
    road.push_back(road.back() + towards(bearing_deg + turn_deg, dice.between(30, 160)));
  }
  const char* type = dice.one_of({"road", "road.primary", "road.track", "road.residential", "road.footway"});
  land.line(type, road, random_road_tags(dice));
  return road;
}

void add_river_and_roads(Landscape& land, Dice& dice) {
  Line river;
  for (int i = -3; i <= 3; ++i) {
    river.push_back({dice.between(-80, 80), 300.0 * i});
  }
  const char* type = dice.one_of({"river", "river.stream"});
  land.line(type, river, dice.one_of<Tags>({{}, {}, {{"width", "12"}}, {{"depth", "0.9"}}}));
  Line west;
  Line east;
  for (const PlanePoint crossing : {river[dice.one_of({1, 2})], river[dice.one_of({4, 5})]}) {
    const Line deck{crossing - PlanePoint{30, 0}, crossing + PlanePoint{30, 0}};
    Tags tags = random_road_tags(dice);
    tags[dice.one_of({"bridge", "bridge", "bridge", "tunnel"})] = "yes";
    land.line("road.secondary", deck, tags);
    west.push_back(add_side_road(land, dice, deck.front(), 270)[3]);
    east.push_back(add_side_road(land, dice, deck.back(), 90)[3]);
  }
  land.line("road.tertiary", west, random_road_tags(dice));
  land.line("road.track", east, random_road_tags(dice));
}

// Buildings keep off the roads, as real ones do.
void add_obstacles(Landscape& land, Dice& dice) {
  const auto ring = [&](double least_m, double most_m, int sides) {
    const PlanePoint centre = dice.within(kInsideM);
    return circle(centre, dice.between(least_m, most_m), sides);
  };
  for (int i = 0; i < 16; ++i) {
    const Line walls = ring(6, 25, 4);
    const auto is_near = [&](const Shape& shape) { return shape.gap_m({walls[0], walls[2]}) < 30; };
    if (std::ranges::none_of(land.shapes(), is_near)) {
      land.area("building", walls);
    }
  }
  for (int i = 0; i < 2; ++i) {
    const Line shore = ring(30, 110, 9);
    land.area("water", shore, dice.one_of<Tags>({{}, {}, {{"depth", "0.5"}}}));
    land.area("landcover.forest", ring(80, 200, 7));
    Line wall = ring(40, 150, 5);
    wall.resize(3);
    land.line("barrier", wall);
  }
}

MobilityOverrides random_limits(Dice& dice) {
  const auto maybe = [&](double min, double max) {
    return dice.chance(0.4) ? std::optional(dice.between(min, max)) : std::nullopt;
  };
  return {.max_grade_up_percent = maybe(12, 60),
          .max_grade_down_percent = maybe(12, 60),
          .max_side_slope_percent = maybe(18, 60),
          .turning_radius_m = maybe(1, 25),
          .clearance_m = maybe(0, 6),
          .cross_country_penalty = maybe(0, 2),
          .mass_t = maybe(1, 30),
          .fording_depth_m = maybe(0, 1.5),
          .max_acceleration_mps2 = maybe(0.3, 3),
          .max_braking_mps2 = maybe(0.5, 5),
          .ignore_traffic_rules = dice.chance(0.1)};
}

void add_tasks(const Landscape& land, Dice& dice, PlanRequest& request) {
  if (dice.chance(0.2)) {
    request.via.push_back(land.place(dice.within(kInsideM)));
  }
  if (dice.chance(0.2)) {
    request.start_heading_deg = dice.between(0, 360);
  }
  if (dice.chance(0.15)) {
    request.goal_heading_deg = dice.between(0, 360);
  }
  request.goal_radius_m = dice.chance(0.15) ? dice.between(5, 150) : 0;
  if (dice.chance(0.25)) {
    request.mover.move_type = dice.one_of({MoveType::kRoadsOnly, MoveType::kCrossCountry});
  }
}

Landscape make_landscape(std::uint32_t seed, double bumps_m) {
  Dice dice(seed);
  const double cell_m = dice.one_of({10.0, 20.0, 32.0});
  const auto height_m = [hills = random_hills(dice), bumps_m](PlanePoint p) {
    const double noise = std::sin(12.9898 * p.x + 78.233 * p.y);
    return hills(p) + bumps_m * std::pow(noise, 501);  // Half as high or more in one cell in thirty.
  };
  Landscape land({.width_m = 2 * kHalfSideM,
                  .length_m = 2 * kHalfSideM,
                  .cell_m = cell_m,
                  .height_m = height_m,
                  .centre = {std::round(dice.between(-75, 75)), std::round(dice.between(-180, 180))}});
  add_river_and_roads(land, dice);
  add_obstacles(land, dice);
  return land;
}

}  // namespace

Landscape random_landscape(std::uint32_t seed) { return make_landscape(seed, 0); }

double mud_at(PlanePoint cell_centre) {
  return std::sin(cell_centre.x / 47) * std::sin(cell_centre.y / 61 + cell_centre.x / 200) > 0.85 ? 1 : 0;
}

Landscape rough_landscape(std::uint32_t seed) {
  Landscape land = make_landscape(seed, 4);
  Dice dice(~seed);
  for (int i = 0; i < 4; ++i) {
    const PlanePoint gap = dice.within(kInsideM);
    const PlanePoint along = towards(dice.between(0, 360), 1);
    land.line("barrier.fence", {gap - 250 * along, gap});
    land.line("barrier.fence", {gap + dice.between(4, 30) * along, gap + 250 * along});
  }
  return std::move(land.raster("mud", mud_at));
}

PlanRequest random_request(const Landscape& land, std::uint32_t seed, bool tasks) {
  Dice dice(seed);
  const std::string profile = dice.one_of({"foot", "car", "offroad", "truck", "tracked", "amphibious"});
  const PlaneSegment ends{dice.within(kInsideM), dice.within(kInsideM)};
  PlanRequest request = land.request(ends.from, ends.to, profile, random_limits(dice));
  if (profile == "foot" || dice.chance(0.2)) {
    request.mover.metric =
        profile == "foot" ? dice.one_of({"tobler", "langmuir", "irmischer_clarke", "pandolf", "distance"})
                          : "distance";
    request.mover.metric_parameters.clear();
  }
  if (dice.chance(0.5)) {
    request.search.node_spacing_m = dice.between(8, 50);
  }
  if (dice.chance(0.3)) {
    const Line centres{lerp(ends.from, ends.to, dice.between(0, 1)), dice.within(kInsideM),
                       dice.within(kInsideM)};
    request = with(request, {.zones = {land.circle_zone(centres[0], dice.between(3, 120)),
                                       land.polygon_zone({circle(centres[1], 100, 5)}),
                                       land.circle_zone(centres[2], 250, 3)}});
  }
  if (tasks) {
    add_tasks(land, dice, request);
  }
  return request;
}

}  // namespace overland::test
