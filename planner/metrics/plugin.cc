#include "planner/metrics/plugin.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <memory>
#include <utility>

#include "base/text.h"
#include "planner/metrics/host.h"

namespace overland {
namespace {

using Library = std::shared_ptr<void>;

// A plug-in's metric, seen through its C calls.
class LoadedMetric final : public PathMetric {
 public:
  LoadedMetric(Library library, const OverlandMetric& calls, const MetricContext& context)
      : library_(std::move(library)),
        calls_(calls),
        host_(calls.name, context),
        metric_(calls.create(&host_.calls()), calls.destroy),
        needs_(metric_ ? calls.needs(&host_.calls(), metric_.get()) : 0) {}

  Expected<void> verdict() const {
    auto accepted = host_.verdict();
    return accepted && !metric_ ? bad_input(fmt::format("metric: {} could not be made", calls_.name))
                                : accepted;
  }

  MetricNeeds needs() const override {
    return {.side_slope = (needs_ & 1U) != 0,
            .position = (needs_ & 2U) != 0,
            .rasters = (needs_ & 4U) != 0,
            .turns = (needs_ & 8U) != 0};
  }
  void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const override {
    calls_.price(&host_.calls(), metric_.get(), &steps, cost.data(), time_s.data());
    host_.throw_if_failed();
  }
  void lower_bound(const Journeys& journeys, std::span<float> cost) const override {
    calls_.lower_bound(&host_.calls(), metric_.get(), &journeys, cost.data());
    host_.throw_if_failed();
  }
  float turn_cost(float angle_deg) const override {
    const float cost = calls_.turn_cost(&host_.calls(), metric_.get(), angle_deg);
    host_.throw_if_failed();
    return cost;
  }

 private:
  Library library_;
  const OverlandMetric& calls_;
  MetricHost host_;
  std::unique_ptr<void, void (*)(void*)> metric_;
  std::uint32_t needs_;
};

MetricRegistry::Factory factory_for(const Library& library, const OverlandMetric& calls) {
  return [library, &calls](const MetricContext& context) -> Expected<std::unique_ptr<PathMetric>> {
    auto metric = std::make_unique<LoadedMetric>(library, calls, context);
    if (const auto accepted = metric->verdict(); !accepted) {
      return tl::unexpected(accepted.error());
    }
    return std::unique_ptr<PathMetric>(std::move(metric));
  };
}

Expected<std::vector<std::string>> add_metrics(const Library& library, MetricRegistry& registry) {
  const auto describe =
      reinterpret_cast<const OverlandPlugin* (*)()>(dlsym(library.get(), "overland_metric_plugin"));
  const OverlandPlugin* plugin = describe != nullptr ? describe() : nullptr;
  if (plugin == nullptr) {
    return bad_input("not a metric plug-in; name its classes in OVERLAND_EXPORT_METRICS");
  }
  if (plugin->version == 0 || plugin->version > kOverlandMetricVersion) {
    return bad_input(
        fmt::format("built for version {} of the metric interface, and this release knows up to {}; "
                    "build it against this release's overland/metric.h",
                    plugin->version, kOverlandMetricVersion));
  }
  MetricRegistry extended = registry;  // All of a library's metrics are added, or none.
  std::vector<std::string> names;
  for (const OverlandMetric* calls : std::span(plugin->metrics, plugin->count)) {
    names.emplace_back(calls->name != nullptr ? decode_text(calls->name) : "");
    if (const auto added = extended.add(names.back(), factory_for(library, *calls)); !added) {
      return tl::unexpected(added.error());
    }
  }
  registry = std::move(extended);
  return names;
}

}  // namespace

Expected<std::vector<std::string>> load_metric_plugin(const std::filesystem::path& library,
                                                      MetricRegistry& registry) {
  // Given a bare file name, dlopen would search the system's folders instead of this one.
  void* handle = dlopen((std::filesystem::path(".") / library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    const char* cause = dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread.
    return tl::unexpected(
        Error{.kind = ErrorKind::kUnreadable,
              .message = fmt::format("{}: cannot load this metric plug-in ({})", library.string(), cause)});
  }
  return add_metrics(Library(handle, dlclose), registry).map_error([&](Error error) {
    error.message = fmt::format("{}: {}", library.string(), error.message);
    return error;
  });
}

}  // namespace overland
