#include "planner/metrics/registry.h"

#include <fmt/format.h>

#include <utility>

#include "planner/metrics/built_in.h"
#include "planner/metrics/distance.h"
#include "planner/metrics/vehicle.h"
#include "planner/metrics/walking.h"

namespace overland {
namespace {

template <class... Metrics>
std::map<std::string, MetricRegistry::Factory> factories_of() {
  return {{Metrics::kName, BuiltIn<Metrics>::make}...};
}

}  // namespace

MetricRegistry::MetricRegistry()
    : factories_(factories_of<Distance, Langmuir, Tobler, IrmischerClarke, Pandolf, Vehicle>()) {}

Expected<void> MetricRegistry::add(const std::string& name, Factory factory) {
  if (name.empty()) {
    return bad_input("a metric has no name; give it one");
  }
  if (!factories_.emplace(name, std::move(factory)).second) {
    return bad_input(
        fmt::format("there is already a metric called \"{}\"; give this one another name", name));
  }
  return {};
}

std::vector<std::string> MetricRegistry::names() const {
  std::vector<std::string> names;
  names.reserve(factories_.size());
  for (const auto& [name, factory] : factories_) {
    names.push_back(name);
  }
  return names;
}

Expected<std::unique_ptr<PathMetric>> MetricRegistry::make(const std::string& name,
                                                           const MetricContext& context) const {
  const auto found = factories_.find(name);
  if (found == factories_.end()) {
    return bad_field("metric",
                     fmt::format("there is no \"{:.80}\"; choose from {}", name, fmt::join(names(), ", ")));
  }
  return found->second(context);
}

}  // namespace overland
