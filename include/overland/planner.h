// Plans routes inside your own process. Link with Overland::overland, from find_package(Overland).
//
// A program built against this header runs with every later liboverland.so.1. So the classes hide their
// members, Position never changes, Point grows only at its end, and enumerations only gain values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "overland/c.h"
#include "overland/metric.h"

namespace overland::api {

// The release of the library that is running, such as "0.1.0".
std::string_view version();

// Bad input or an unreadable file. The message names the place and the mend. "No route" is an Outcome.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  ~Error() override;
};

// On WGS 84.
struct Position {
  double latitude_deg = 0;
  double longitude_deg = 0;
  // Above the ellipsoid. Only chooses between stacked levels, such as a bridge and the bank below.
  std::optional<double> height_m = std::nullopt;

  // From Earth-centred, Earth-fixed metres.
  static Position from_geocentric(double x_m, double y_m, double z_m);
};

// What to plan. Its values are checked by Planner::plan. Copies are cheap and independent.
class Request {
 public:
  Request(const Position& start, const Position& goal);
  Request(const Request&) = default;
  Request& operator=(const Request&) = default;

  Request& add_via(const Position& place);
  // Such as "foot", "truck" or one of the world's own. Unset: "offroad".
  Request& set_profile(std::string_view name);
  // Overrides a number of the profile, by its name there, such as "turning_radius_m".
  Request& set_mobility(std::string_view name, double value);
  // Unset: the profile's.
  Request& set_metric(std::string_view name);
  Request& set_metric_parameter(std::string_view name, double value);
  // 0.25 to 1000. Unset: chosen for the request.
  Request& set_node_spacing_m(double spacing_m);
  // Follow the middle of every road. Unset: a vehicle keeps to its own side of a two-way road.
  Request& set_centre_line(bool follows);

 private:
  friend class Planner;
  struct Parts;
  Parts& edit();

  std::shared_ptr<Parts> parts_;
};

// As overland.v1.Outcome, which documents each. Treat a value that you do not know as no route.
enum class Outcome : std::uint8_t {
  kFound = 1,
  kPartial,
  kUnreachable,
  kNotInSearchArea,
  kStartBlocked,
  kGoalBlocked,
  kOffTerrain,
  kBudgetExhausted,
  kInterrupted,
};

// A point of a route, on the ground.
struct Point {
  double latitude_deg = 0;
  double longitude_deg = 0;
  double height_m = 0;  // Above the ellipsoid.
  double x_m = 0;       // The same place, Earth-centred and Earth-fixed.
  double y_m = 0;
  double z_m = 0;
  double distance_m = 0;  // Horizontal, from the start.
  double time_s = 0;
  double speed_mps = 0;
  double heading_deg = 0;   // Clockwise from true north.
  double pitch_deg = 0;     // Nose up is positive.
  double roll_deg = 0;      // Right side down is positive.
  Way way = Way::kOffRoad;  // Of the leg that leaves this point.
  bool tight_turn = false;  // It stops here, to change gear or to turn on the spot.
  bool reversing = false;   // Along the leg that leaves this point.
};

// The answer to a request. Immutable, cheap to copy, and good after its Planner has gone.
class Route {
 public:
  Route(const Route&) = default;
  Route& operator=(const Route&) = default;

  Outcome outcome() const;
  const std::string& detail() const;  // Why, in a sentence, unless found.

  std::size_t point_count() const;  // Zero where there is no route.
  // Throws std::out_of_range past the last. Points are not an array: their size may change.
  const Point& point(std::size_t index) const;

  double length_m() const;
  double duration_s() const;
  double cost() const;  // In the metric's unit.
  // How far a blocked end was moved to open ground.
  double start_offset_m() const;
  double goal_offset_m() const;

 private:
  friend class Planner;
  struct Parts;
  explicit Route(std::shared_ptr<const Parts> parts);

  std::shared_ptr<const Parts> parts_;
};

// A loaded world, with its profiles and metrics. Immutable and thread-safe; copies share the world.
class Planner {
 public:
  // Loads a world file. Its elevation files must stay in place while the planner lives. Throws Error.
  static Planner open(const std::filesystem::path& world_file);
  // The built-in sample valley.
  static Planner sample();

  Planner(const Planner&) = default;
  Planner& operator=(const Planner&) = default;

  // Plans on the calling thread, and gives the path that a server would. A stop ends it with kInterrupted.
  // Throws Error.
  Route plan(const Request& request, std::stop_token stop = {}) const;

  // Every other call and option, through overland/c.h, on this planner's world and caches. Give it to
  // overland_close(), before or after the planner has gone.
  overland_engine* open_engine() const;

  // Changes whenever the world's content does.
  const std::string& world_version() const;

 private:
  struct Parts;
  explicit Planner(std::shared_ptr<const Parts> parts);

  std::shared_ptr<const Parts> parts_;
};

}  // namespace overland::api
