// What a route costs. This is the one header that a metric is written against: derive from PathMetric, and
// name the class in OVERLAND_EXPORT_METRICS. There is nothing to link with.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

// Only these structs cross between Overland and a plug-in. A new version may add fields at their ends, and
// nothing else, so a plug-in works with every later release.
extern "C" {

constexpr std::uint32_t kOverlandMetricVersion = 1;

// Short straight steps, as arrays of `count` values each.
struct OverlandSteps {
  std::size_t count;
  const float* length_m;  // Horizontal, and above zero.
  const float* rise_m;    // From the start of the step to its end.
  const float* grade;     // rise_m / length_m off road. On a road, smoothed and capped.
  // What the profile and the data make of the ground under the step.
  const float* speed_limit_mps;  // Above zero; may be infinite.
  const float* time_factor;      // 1 on the easiest ground, 2 where the going takes twice as long.
  const std::uint16_t* type;     // The road followed, else the water or land cover. 0 is open ground.
  const std::uint8_t* way;       // An overland::Way.

  // The rest is filled only for a metric that asks for it in needs().
  const float* side_slope;  // Rise over run towards the right. Zero on a road.
  const float* from_x_m;    // In the plane of the plan.
  const float* from_y_m;
  const float* to_x_m;
  const float* to_y_m;
  const float* heading_deg;     // Clockwise from north at the plane's origin, in [0, 360).
  const float* const* rasters;  // One array for each of the world's rasters. NaN where it has no value.
};

// Journeys by any route, as arrays of `count` values each.
struct OverlandJourneys {
  std::size_t count;
  const float* length_m;  // No route is shorter than this, measured horizontally.
  const float* rise_m;    // From the start of the journey to its end.
  // No step on the way has a higher speed limit or a lower time factor, and without `roads` all are off road.
  float speed_limit_mps;
  float time_factor;
  std::uint8_t roads;
};

// Overland's side of one metric for one request. See overland::MetricSetup.
struct OverlandHost {
  void* self;
  double (*parameter)(void* self, const char* name, double fallback, double min, double max);
  double (*mobility)(void* self, const char* name);
  const char* (*type_name)(void* self, std::size_t index);  // These two are null past the last.
  const char* (*raster_name)(void* self, std::size_t index);
  void (*to_plane)(void* self, double latitude_deg, double longitude_deg, double* x_m, double* y_m);
  void (*to_earth)(void* self, double x_m, double y_m, double* latitude_deg, double* longitude_deg);
  void (*fail)(void* self, const char* message);  // Ends the request once the current call returns.
  std::uint32_t vector_bits;                      // The widest instructions to use: 128, 256 or 512.
};

// A plug-in's side. `create` returns null only after calling `fail`.
struct OverlandMetric {
  const char* name;
  void* (*create)(const OverlandHost* host);
  void (*destroy)(void* metric);
  std::uint32_t (*needs)(const OverlandHost* host,
                         const void* metric);  // MetricNeeds' fields, from bit 0 up.
  void (*price)(const OverlandHost* host, const void* metric, const OverlandSteps* steps, float* cost,
                float* time_s);
  void (*lower_bound)(const OverlandHost* host, const void* metric, const OverlandJourneys* journeys,
                      float* cost);
  float (*turn_cost)(const OverlandHost* host, const void* metric, float angle_deg);
};

// What a plug-in's one symbol, `const OverlandPlugin* overland_metric_plugin()`, returns.
struct OverlandPlugin {
  std::uint32_t version;
  std::size_t count;
  const OverlandMetric* const* metrics;
};

}  // extern "C"

namespace overland {

using Steps = OverlandSteps;
using Journeys = OverlandJourneys;

enum class Way : std::uint8_t { kOffRoad = 1, kRoad, kBridge, kTunnel, kWater, kOtherPreferred };

constexpr float kRefused = std::numeric_limits<float>::infinity();

constexpr bool on_road(const Steps& steps, std::size_t i) {
  return static_cast<unsigned>(steps.way[i] - static_cast<int>(Way::kRoad)) <= 2;  // Road, bridge or tunnel.
}

// What a metric's constructor is told. A copy is good for as long as the metric lives.
class MetricSetup {
 public:
  struct PlanePosition {
    double x_m = 0;
    double y_m = 0;
  };
  struct EarthPosition {
    double latitude_deg = 0;
    double longitude_deg = 0;
  };

  explicit MetricSetup(const OverlandHost& host) : host_(&host) {}

  // The request's or profile's value, else `fallback`. A request is refused if it gives a value outside the
  // range, or a parameter that the constructor does not ask for.
  double parameter(const char* name, double fallback, double min, double max) const {
    return host_->parameter(host_->self, name, fallback, min, max);
  }

  // A number of the entity's mobility, by its name in a profile, such as "mass_t".
  double mobility(const char* name) const { return host_->mobility(host_->self, name); }

  // What a value of Steps::type stands for, such as "landcover.forest". Empty past the last.
  std::string_view type_name(std::size_t type) const {
    const char* name = host_->type_name(host_->self, type);
    return name != nullptr ? name : "";
  }

  // Where a raster is in Steps::rasters. Empty if the world has none of this name.
  std::optional<std::size_t> raster(std::string_view name) const {
    for (std::size_t index = 0; const char* known = host_->raster_name(host_->self, index); ++index) {
      if (name == known) {
        return index;
      }
    }
    return std::nullopt;
  }

  // Between WGS 84 and the plane that steps lie in. Move your own data into the plane once, not each step
  // out.
  PlanePosition to_plane(EarthPosition place) const {
    PlanePosition position;
    host_->to_plane(host_->self, place.latitude_deg, place.longitude_deg, &position.x_m, &position.y_m);
    return position;
  }
  EarthPosition to_earth(PlanePosition position) const {
    EarthPosition place;
    host_->to_earth(host_->self, position.x_m, position.y_m, &place.latitude_deg, &place.longitude_deg);
    return place;
  }

 private:
  const OverlandHost* host_;
};

// What a metric reads beyond the basics. Each costs planning time.
struct MetricNeeds {
  bool side_slope = false;
  bool position = false;  // Both ends and the heading.
  bool rasters = false;
  bool turns = false;  // The search calls turn_cost, and keeps a state for each way of arriving at a node.
};

// Prices movement for one request, on one thread at a time. Equal input must give equal output, whatever else
// is in the batch. A plug-in's class is built from a MetricSetup; an exception from it fails that request.
class PathMetric {
 public:
  virtual ~PathMetric() = default;

  virtual MetricNeeds needs() const { return {}; }

  // Fills each step's cost (zero or more; infinity refuses the step) and its duration.
  virtual void price(const Steps& steps, std::span<float> cost, std::span<float> time_s) const = 0;

  // Fills, for each journey, a cost that no route beats. Zero is always right, and slowest. If a kilometre
  // gets no less at any grade than on the level, every metre is taken to cost a thousandth of that at least.
  virtual void lower_bound(const Journeys& journeys, std::span<float> cost) const = 0;

  // Of changing heading by an angle in [-180, 180], positive to the right. Zero or more; infinity refuses.
  virtual float turn_cost(float /*angle_deg*/) const { return 0; }
};

struct Price {
  float cost = 0;
  float time_s = 0;
};

// Sets each step's cost and time to `formula(i)`, in a loop that vectorises if the formula has no branch or
// call that the compiler cannot fold in. Let the formula capture its constants by value.
template <class Formula>
void price_each(std::span<float> cost, std::span<float> time_s, const Formula formula) {
  const std::size_t count = cost.size();
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
  for (std::size_t i = 0; i < count; ++i) {
    const Price price = formula(i);
    cost[i] = price.cost;
    time_s[i] = price.time_s;
  }
}

// e to the power x, within 3 parts in 10 million, with x held to [-60, 60]. Unlike std::exp it vectorises,
// and gives the same bits on every processor.
inline float portable_exp(float x) {
  x = x > -60.0F ? x : -60.0F;
  x = x < 60.0F ? x : 60.0F;
  const int biased_power = static_cast<int>(x * 1.44269504F + 127.5F);
  const auto power = static_cast<float>(biased_power - 127);
  const float r =
      (x - power * (355.0F / 512)) + power * 2.1219444e-4F;  // ln 2 in two parts, the first exact.
  const float tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720));
  return (1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * tail)))) * std::bit_cast<float>(biased_power << 23);
}

namespace plugin {

#ifdef __x86_64__
template <class Call>
[[gnu::target("avx2"), gnu::flatten]] void call_with_avx2(const Call& call) {
  call();
}

template <class Call>
[[gnu::target("avx512f,avx512vl,avx512bw,avx512dq"), gnu::flatten]] void call_with_avx512(const Call& call) {
  call();
}
#endif

// No exception may leave a plug-in.
template <class Call>
void guarded(const OverlandHost* host, const Call& call) noexcept {
  try {
    call();
  } catch (const std::exception& error) {
    host->fail(host->self, error.what());
  } catch (...) {
    host->fail(host->self, "it threw something other than a std::exception");
  }
}

// The call is compiled once for each instruction set, as the built-in metrics are.
template <class Call>
void guarded_and_vectorised(const OverlandHost* host, const Call& call) noexcept {
  guarded(host, [&] {
#ifdef __x86_64__
    if (host->vector_bits >= 256) {
      return host->vector_bits >= 512 ? call_with_avx512(call) : call_with_avx2(call);
    }
#endif
    return call();
  });
}

template <class Metric>
struct Calls {
  static const Metric& of(const void* metric) { return *static_cast<const Metric*>(metric); }

  static void* create(const OverlandHost* host) {
    Metric* metric = nullptr;
    guarded(host, [&] { metric = new Metric(MetricSetup(*host)); });
    return metric;
  }
  static void destroy(void* metric) { delete static_cast<Metric*>(metric); }
  static std::uint32_t needs(const OverlandHost* host, const void* metric) {
    MetricNeeds n;
    guarded(host, [&] { n = of(metric).needs(); });
    return (n.side_slope ? 1U : 0U) | (n.position ? 2U : 0U) | (n.rasters ? 4U : 0U) | (n.turns ? 8U : 0U);
  }
  static void price(const OverlandHost* host, const void* metric, const Steps* steps, float* cost,
                    float* time_s) {
    guarded_and_vectorised(
        host, [=] { of(metric).Metric::price(*steps, {cost, steps->count}, {time_s, steps->count}); });
  }
  static void lower_bound(const OverlandHost* host, const void* metric, const Journeys* journeys,
                          float* cost) {
    guarded_and_vectorised(host, [=] { of(metric).Metric::lower_bound(*journeys, {cost, journeys->count}); });
  }
  static float turn_cost(const OverlandHost* host, const void* metric, float angle_deg) {
    float cost = 0;
    guarded(host, [&] { cost = of(metric).turn_cost(angle_deg); });
    return cost;
  }
  static constexpr OverlandMetric kTable{Metric::kName, create,      destroy,  needs,
                                         price,         lower_bound, turn_cost};
};

template <class... Metrics>
const OverlandPlugin* describe() {
  static constexpr const OverlandMetric* kMetrics[] = {&Calls<Metrics>::kTable...};  // NOLINT(*-c-arrays)
  static constexpr OverlandPlugin kPlugin{kOverlandMetricVersion, sizeof...(Metrics), kMetrics};
  return &kPlugin;
}

}  // namespace plugin
}  // namespace overland

// Makes a shared library a plug-in. Use it once, outside any namespace, with one or more classes that each
// have a `static constexpr const char* kName`: what requests call the metric.
#define OVERLAND_EXPORT_METRICS(...)                                                         \
  extern "C" [[gnu::visibility("default")]] const OverlandPlugin* overland_metric_plugin() { \
    return overland::plugin::describe<__VA_ARGS__>();                                        \
  }
