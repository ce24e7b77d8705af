#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace overland {

// Douglas and Peucker's method. Appends, rising, the points after `first` and up to `last` that are needed to
// keep `error(from, to, between)` within a tolerance for all the others.
template <class ErrorOf>
void add_needed_points(std::size_t first, std::size_t last, double tolerance, const ErrorOf& error,
                       std::vector<std::size_t>& kept) {
  if (last == first + 1) {
    kept.push_back(last);
    return;
  }
  std::vector<std::size_t> ends{last};
  while (!ends.empty()) {
    std::pair<double, std::size_t> worst{tolerance, first};
    for (std::size_t i = first + 1; i < ends.back(); ++i) {
      worst = std::max(worst, {error(first, ends.back(), i), i});
    }
    if (worst.second != first) {
      ends.push_back(worst.second);
    } else {
      kept.push_back(first = ends.back());
      ends.pop_back();
    }
  }
}

}  // namespace overland
