#include "base/error.h"

#include <fmt/core.h>

namespace overland {

Error Error::in_field(std::string field, std::string problem) {
  return {.message = fmt::format("{}: {}", field, problem),
          .field = std::move(field),
          .problem = std::move(problem)};
}

Error Error::inside(std::string_view parent) const {
  if (parent.empty()) {
    return *this;
  }
  Error outer = field.empty() ? in_field(std::string(parent), message)
                              : in_field(fmt::format("{}.{}", parent, field), problem);
  outer.kind = kind;
  return outer;
}

}  // namespace overland
