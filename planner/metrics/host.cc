#include "planner/metrics/host.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/vectorised.h"
#include "planner/model/overrides.h"

namespace overland {
namespace {

MetricHost& host_of(void* self) { return *static_cast<MetricHost*>(self); }

const char* name_at(std::span<const std::string> names, std::size_t index) {
  return index < names.size() ? names[index].c_str() : nullptr;
}

}  // namespace

MetricHost::MetricHost(std::string_view name, const MetricContext& context)
    : name_(name), context_(context), calls_{.self = this} {
  calls_.parameter = [](void* self, const char* key, double fallback, double min, double max) {
    return host_of(self).parameter(key, fallback, min, max);
  };
  calls_.mobility = [](void* self, const char* key) { return host_of(self).mobility(key); };
  calls_.type_name = [](void* self, std::size_t index) {
    return name_at(host_of(self).context_.world.features().type_names(), index);
  };
  calls_.raster_name = [](void* self, std::size_t index) {
    return name_at(host_of(self).context_.world.raster_names(), index);
  };
  calls_.to_plane = [](void* self, double latitude_deg, double longitude_deg, double* x_m, double* y_m) {
    const PlanePoint point = host_of(self).context_.frame.to_plane(to_surface({latitude_deg, longitude_deg}));
    *x_m = point.x;
    *y_m = point.y;
  };
  calls_.to_earth = [](void* self, double x_m, double y_m, double* latitude_deg, double* longitude_deg) {
    const Geodetic place = to_geodetic(host_of(self).context_.frame.to_surface({x_m, y_m}));
    *latitude_deg = place.latitude_deg;
    *longitude_deg = place.longitude_deg;
  };
  calls_.fail = [](void* self, const char* message) { host_of(self).fail(decode_text(message)); };
  calls_.vector_bits = 128U << static_cast<unsigned>(instruction_set.load(std::memory_order_relaxed));
}

Expected<void> MetricHost::verdict() const {
  if (fault_) {
    return tl::unexpected(*fault_);
  }
  for (const auto& [given, value] : context_.parameters) {
    if (std::ranges::find(parameters_asked_, given) == parameters_asked_.end()) {
      const std::string offer = fmt::format("{}", fmt::join(parameters_asked_, ", "));
      return bad_field(
          fmt::format("metric_parameters.{:.80}", given),
          fmt::format("{} has no such parameter; it takes {}", name_, offer.empty() ? "none" : offer));
    }
  }
  return {};
}

void MetricHost::throw_if_failed() const {
  if (fault_) {
    throw Failure(ErrorKind::kBadMetric, fault_->message);
  }
}

double MetricHost::parameter(const char* name, double fallback, double min, double max) {
  if (context_.parameters.empty()) {
    return fallback;
  }
  const auto given = context_.parameters.find(parameters_asked_.emplace_back(name));
  if (given == context_.parameters.end()) {
    return fallback;
  }
  if (given->second >= min && given->second <= max) {
    return given->second;
  }
  if (!fault_) {
    fault_ = Error::in_field(fmt::format("metric_parameters.{}", name),
                             fmt::format("got {}; give {} to {}", given->second, min, max));
  }
  return fallback;
}

double MetricHost::mobility(std::string_view name) {
  for (const NumberField& field : number_fields()) {
    if (field.name == name) {
      return context_.mobility.*field.value;
    }
  }
  fail(fmt::format("it asked for \"{}\", which is not a number of a profile", name));
  return 0;
}

void MetricHost::fail(std::string_view reason) {
  if (!fault_) {
    fault_ = Error::in_field("metric", fmt::format("{} failed: {}", name_, reason));
  }
}

}  // namespace overland
