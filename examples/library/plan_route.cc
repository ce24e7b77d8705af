// Plans a truck's route with no server, and prints it as CSV.
//
//   plan_route                                       across the built-in sample
//   plan_route world.toml 42.51 1.52 42.56 1.60      between two latitudes and longitudes
#include <overland/planner.h>

#include <cstdio>
#include <exception>
#include <string>

namespace api = overland::api;

namespace {

int plan(const api::Planner& planner, const api::Position& start, const api::Position& goal) {
  const api::Route route = planner.plan(api::Request(start, goal).set_profile("truck"));
  if (route.outcome() != api::Outcome::kFound) {
    std::fprintf(stderr, "No route: %s\n", route.detail().c_str());
    return 1;
  }
  std::puts("time_s,x_m,y_m,z_m");
  for (std::size_t i = 0; i < route.point_count(); ++i) {
    const api::Point& point = route.point(i);
    std::printf("%.3f,%.3f,%.3f,%.3f\n", point.time_s, point.x_m, point.y_m, point.z_m);
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 1) {
    return plan(api::Planner::sample(), {46.983223, 9.024984}, {46.992175, 9.106528});
  }
  if (argc == 6) {
    return plan(api::Planner::open(argv[1]), {std::stod(argv[2]), std::stod(argv[3])},
                {std::stod(argv[4]), std::stod(argv[5])});
  }
  std::fputs("usage: plan_route [WORLD_FILE LAT LON LAT LON]\n", stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "plan_route: %s\n", error.what());
  return 2;
}
