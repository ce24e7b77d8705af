#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>

#include "bench/plans/trial.h"

int main(int argc, char** argv) try {
  overland::bench::Trial trial;
  CLI::App app("Times whole plans in process, on one thread, and prints a CSV row for each.", "bench_plans");
  app.add_option("--dem", trial.dem, "Elevation file or folder")->required();
  app.add_option("--features", trial.features, "Vector files");
  app.add_option("--requests", trial.requests, "One JSON request a line")->required();
  app.add_option("--runs", trial.runs, "Report the best of this many (3)")->check(CLI::Range(1, 1000));
  app.add_flag("--fast", trial.fast, "Set search.fast");
  app.add_flag("--cold", trial.cold, "Prepare no guides");
  app.add_flag("--default-search", trial.default_search, "Drop the requests' own search options");
  app.add_flag("--with-reply", trial.with_reply, "Include making and encoding the reply");
  app.add_flag("--straight-bound", trial.straight_bound, "Do without the bound that knows the roads");
  app.add_flag("--zones", trial.zones, "Add an overlay: a closed zone and a costly one, both on the route");
  app.add_flag("--portable", trial.portable, "Do without vector instructions");
  app.add_option("--node-spacing", trial.node_spacing_m, "Metres")->check(CLI::Range(0.25, 1000.0));
  app.add_option("--grid-bearing", trial.grid_bearing_deg, "Degrees")->check(CLI::Range(0.0, 360.0));
  CLI11_PARSE(app, argc, argv);
  overland::bench::run_trial(trial);
  return 0;
} catch (const std::exception& fault) {
  std::fprintf(stderr, "bench_plans: %s\n", fault.what());
  return 2;
}
