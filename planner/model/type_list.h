#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "terrain/features/feature.h"

namespace overland {

// How closely a list names a type: 0 not at all, and more for its class than for its kind.
inline std::size_t closeness(const std::vector<std::string>& list, std::string_view type) {
  std::size_t closest = 0;
  for (const std::string& pattern : list) {
    if (pattern.size() > closest && type_matches(pattern, type)) {
      closest = pattern.size();
    }
  }
  return closest;
}

}  // namespace overland
