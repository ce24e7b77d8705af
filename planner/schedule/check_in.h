#pragma once

#include "base/control.h"

namespace overland {

// For long work that is not a search: lets it be stopped, take turns with other plans, and be held to the
// limit on memory. Throws Interrupted or Failure.
inline void check_in(const Control& control, std::size_t bytes_held = 0) {
  throw_if_stopped(control);
  throw_if_over_memory(control, bytes_held);
  if (control.on_progress) {
    control.on_progress({});
  }
}

}  // namespace overland
