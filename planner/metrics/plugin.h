#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"
#include "planner/metrics/registry.h"

namespace overland {

// Adds the metrics of a shared library to the registry, and returns their names. The library stays loaded
// while the registry or any of its metrics lives. Loading runs the library's code, so the file's path must
// never come from a client.
Expected<std::vector<std::string>> load_metric_plugin(const std::filesystem::path& library,
                                                      MetricRegistry& registry);

}  // namespace overland
