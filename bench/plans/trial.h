#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace overland::bench {

// A file of requests, the world they are for, and how to vary them.
struct Trial {
  std::filesystem::path dem;
  std::vector<std::filesystem::path> features;
  std::filesystem::path requests;
  int runs = 3;
  bool fast = false;
  bool cold = false;
  bool default_search = false;
  bool with_reply = false;
  bool straight_bound = false;
  bool zones = false;
  bool portable = false;
  std::optional<double> node_spacing_m;
  std::optional<double> grid_bearing_deg;
};

// Plans each request on this thread and prints a CSV row for it, with its best times. Throws Failure.
void run_trial(const Trial& trial);

}  // namespace overland::bench
