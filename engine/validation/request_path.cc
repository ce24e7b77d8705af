#include "engine/validation/request_path.h"

#include <fmt/format.h>

#include <cmath>

#include "base/error.h"

namespace overland {

std::string RequestPath::path() const {
  if (parent_ == nullptr) {
    return {};
  }
  const std::string above = parent_->path();
  if (name_.empty()) {
    return fmt::format("{}[{}]", above, index_);
  }
  return fmt::format("{}{}{}", above, above.empty() ? "" : ".", name_);
}

void RequestPath::fail(std::string_view problem) const {
  throw Failure(Error::in_field(path(), std::string(problem)));
}

void RequestPath::require(bool present, std::string_view mend) const {
  if (!present) {
    fail(fmt::format("missing; give {}", mend));
  }
}

void RequestPath::count_at_most(std::size_t count, std::size_t limit) const {
  if (count > limit) {
    fail(fmt::format("got {}, over the limit of {}", count, limit));
  }
}

double RequestPath::finite(double value) const {
  if (!std::isfinite(value)) {
    fail(fmt::format("got {}; give a finite number", value));
  }
  return value;
}

double RequestPath::within(double value, double min, double max) const {
  if (std::isnan(value) || value < min || value > max) {
    fail(fmt::format("got {}; give {} to {}", value, min, max));
  }
  return value;
}

double RequestPath::positive(double value, double max) const {
  if (std::isnan(value) || value <= 0 || value > max) {
    fail(fmt::format("got {}; give more than 0, up to {}", value, max));
  }
  return value;
}

}  // namespace overland
