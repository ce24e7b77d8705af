#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "overland/metric.h"
#include "planner/metrics/registry.h"

namespace overland {

// Answers what a metric asks through its MetricSetup, whether it is built in or loaded, and notes what goes
// wrong.
class MetricHost {
 public:
  // The name and all that the context refers to must outlive this.
  MetricHost(std::string_view name, const MetricContext& context);
  MetricHost(const MetricHost&) = delete;
  MetricHost& operator=(const MetricHost&) = delete;

  const OverlandHost& calls() const { return calls_; }

  // Once the metric is made: whether it accepted the request, and asked for every parameter given.
  Expected<void> verdict() const;

  // Throws Failure if the metric has reported one.
  void throw_if_failed() const;

 private:
  double parameter(const char* name, double fallback, double min, double max);
  double mobility(std::string_view name);
  void fail(std::string_view reason);

  std::string_view name_;
  MetricContext context_;
  OverlandHost calls_;
  std::vector<std::string> parameters_asked_;
  std::optional<Error> fault_;  // The first.
};

}  // namespace overland
