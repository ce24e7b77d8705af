#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "overland/metric.h"
#include "planner/model/request.h"
#include "terrain/geo/frame.h"
#include "terrain/world.h"

namespace overland {

// What a metric is made for. All of it outlives the metric.
struct MetricContext {
  const World& world;
  const Frame& frame;
  const Mobility& mobility;
  const MetricParameters& parameters;
};

// The metrics on offer, by name. Thread-safe once filled.
class MetricRegistry {
 public:
  using Factory = std::function<Expected<std::unique_ptr<PathMetric>>(const MetricContext&)>;

  // Holds the built-in metrics.
  MetricRegistry();

  Expected<void> add(const std::string& name, Factory factory);
  std::vector<std::string> names() const;

  // An unknown name or parameter is an error that names the request's field and what is on offer.
  Expected<std::unique_ptr<PathMetric>> make(const std::string& name, const MetricContext& context) const;

 private:
  std::map<std::string, Factory> factories_;
};

}  // namespace overland
