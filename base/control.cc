#include "base/control.h"

#include <fmt/core.h>

#include "base/error.h"

namespace overland {

void throw_over_memory(const Control& control) {
  throw Failure(
      ErrorKind::kOverLimit,
      fmt::format("search: needs more than the {} MB that one plan may use; give a wider "
                  "search.node_spacing_m or search.segment_node_spacing_m, or a narrower search.area_width_m",
                  control.memory_limit_bytes >> 20));
}

}  // namespace overland
