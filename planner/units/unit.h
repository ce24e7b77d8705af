#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner/model/result.h"

namespace overland {

enum class Formation : std::uint8_t { kColumn = 1, kLine, kWedge, kVee };

struct Member {
  Mover mover;  // Its move type and overlay are not read: they are the route's.
  std::optional<Place> start;
  std::optional<double> start_heading_deg;
};

// Such as ten minutes in each hour.
struct HaltRule {
  double every_s = 0;
  double for_s = 0;  // Less than `every_s`.
};

// Entities that move together. units.proto explains each field.
struct Unit {
  PlanRequest route;            // From rest to rest, and with no horizon.
  std::vector<Member> members;  // At least one. All have a start, or none has.
  Formation formation = Formation::kColumn;
  std::optional<double> gap_m;
  std::optional<double> speed_kmh;
  std::optional<double> catch_up_speed_kmh;
  std::optional<HaltRule> halts;
  std::string name;  // To speak of it by, such as `unit 2 ("B Company")`.

  bool falls_in() const { return members.front().start.has_value(); }
};

struct MarchTableRow {
  std::string name;
  double distance_m = 0;
  double arrive_s = 0;  // On the scenario's clock.
  double clear_s = 0;
  Geodetic location;
};

struct UnitPlan {
  Outcome outcome = Outcome::kFound;
  std::string detail;
  std::optional<Place> where;
  Path route;  // The leader's path. Empty unless found or partial.
  std::vector<MarchTableRow> march_table;
  std::vector<Closure> reservations;  // Closed zones round lines.
  double length_m = 0;
  double pass_time_s = 0;
  double speed_kmh = 0;
  double late_s = 0;
  double start_offset_m = 0;
  double goal_offset_m = 0;
  std::vector<double> via_offsets_m;
};

}  // namespace overland
