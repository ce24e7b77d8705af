#include "terrain/import/areas/chains.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

constexpr int kDirections = 32;

class Joiner {
 public:
  explicit Joiner(std::vector<Ring> lines) : lines_(std::move(lines)) {
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (!is_closed(lines_[i])) {
        by_end_.emplace(std::pair(lines_[i].front().x, lines_[i].front().y), i);
        by_end_.emplace(std::pair(lines_[i].back().x, lines_[i].back().y), i);
      }
    }
  }

  std::vector<Ring> chains() {
    std::vector<Ring> chains;
    for (Ring& line : lines_) {
      if (line.empty()) {
        continue;
      }
      Ring& chain = chains.emplace_back(std::exchange(line, {}));
      for (int end = 0; end < 2; ++end) {
        extend(chain);
        std::ranges::reverse(chain);
      }
    }
    return chains;
  }

 private:
  void extend(Ring& chain) {
    while (!is_closed(chain)) {
      const auto [first, last] = by_end_.equal_range({chain.back().x, chain.back().y});
      const auto found =
          std::find_if(first, last, [&](const auto& entry) { return !lines_[entry.second].empty(); });
      if (found == last) {
        return;
      }
      Ring next = std::exchange(lines_[found->second], {});
      if (next.front() != chain.back()) {
        std::ranges::reverse(next);
      }
      chain.insert(chain.end(), next.begin() + 1, next.end());
    }
  }

  std::vector<Ring> lines_;  // Emptied as they are used.
  std::multimap<std::pair<double, double>, std::size_t> by_end_;
};

std::array<ChainEnd, 2> ends_of(const Ring& chain) {
  double length_m = 0;
  double longest_m = 0;
  for (std::size_t i = 1; i < chain.size(); ++i) {
    length_m += distance(chain[i - 1], chain[i]);
    longest_m = std::max(longest_m, distance(chain[i - 1], chain[i]));
  }
  return {{{&chain, false, chain.front(), length_m, longest_m},
           {&chain, true, chain.back(), length_m, longest_m}}};
}

bool crosses(const PlaneSegment& ray, const Ring& line) {
  return std::ranges::adjacent_find(line, [&](PlanePoint a, PlanePoint b) {
           return crossing(ray, {a, b}).has_value();
         }) != line.end();
}

PlanePoint free_direction(PlanePoint from, PlanePoint preferred, double reach_m, std::span<const Ring> chains,
                          const CutLine* cut) {
  const bool keeps_out = cut != nullptr && cut->depth_m(from) < -1;
  for (int i = 1; i <= kDirections; ++i) {
    const int steps = i % 2 == 0 ? i / 2 : -(i / 2);
    const double angle = 2 * std::numbers::pi * steps / kDirections;
    const PlanePoint direction = std::cos(angle) * preferred + std::sin(angle) * to_the_right(preferred);
    const PlaneSegment ray{from + 0.01 * direction, from + reach_m * direction};
    if (!(keeps_out && crosses(ray, cut->ring())) && !crosses_any(ray, chains)) {
      return direction;
    }
  }
  return preferred;
}

}  // namespace

PlanePoint ChainEnd::heading(double over_m) const {
  PlanePoint behind = at;
  for (std::size_t i = 1; i < chain->size() && distance(behind, at) <= over_m; ++i) {
    behind = (*chain)[is_last ? chain->size() - 1 - i : i];
  }
  return unit(at - behind);
}

std::vector<Ring> joined(std::vector<Ring> lines) {
  for (Ring& line : lines) {
    line.erase(std::unique(line.begin(), line.end()), line.end());
  }
  std::erase_if(lines, [](const Ring& line) { return line.size() < 2; });
  return Joiner(std::move(lines)).chains();
}

std::vector<Ring> take_open(std::vector<Ring>& chains) {
  const auto rest = std::ranges::stable_partition(chains, is_closed);
  std::vector<Ring> open(std::make_move_iterator(rest.begin()), std::make_move_iterator(rest.end()));
  chains.erase(rest.begin(), rest.end());
  return open;
}

bool crosses_any(const PlaneSegment& line, std::span<const Ring> chains) {
  return std::ranges::any_of(chains, [&](const Ring& chain) { return crosses(line, chain); });
}

std::vector<ChainEnd> open_ends(std::span<const Ring> chains) {
  std::vector<ChainEnd> ends;
  for (const Ring& chain : chains) {
    if (!is_closed(chain)) {
      std::ranges::copy(ends_of(chain), std::back_inserter(ends));
    }
  }
  return ends;
}

std::vector<Ring> with_gaps_bridged(
    std::vector<Ring> chains, const std::function<bool(const ChainEnd&)>& is_at_cut,
    const std::function<std::optional<double>(const ChainEnd&, const ChainEnd&)>& gap_cost) {
  std::vector<ChainEnd> ends = open_ends(chains);
  for (ChainEnd& end : ends) {
    end.is_at_cut = is_at_cut(end);
  }
  std::vector<std::tuple<double, std::size_t, std::size_t>> gaps;
  for (std::size_t a = 0; a < ends.size(); ++a) {
    for (std::size_t b = a + 1; b < ends.size(); ++b) {
      if (const auto cost = gap_cost(ends[a], ends[b])) {
        gaps.emplace_back(*cost, a, b);
      }
    }
  }
  std::ranges::sort(gaps);
  std::vector<bool> taken(ends.size(), false);
  for (const auto& [cost, a, b] : gaps) {
    if (!taken[a] && !taken[b]) {
      taken[a] = taken[b] = true;
      chains.push_back({ends[a].at, ends[b].at});
    }
  }
  return joined(std::move(chains));
}

double usual_gap_cost(const ChainEnd& a, const ChainEnd& b) {
  const double gap_m = distance(a.at, b.at);
  const double roundness = a.chain == b.chain ? std::max(1e-3, 1 - gap_m / a.chain_length_m) : 1;
  return gap_m / (roundness * roundness);
}

void extend_ends(std::vector<Ring>& chains, double reach_m, const CutLine* cut,
                 const std::function<PlanePoint(const ChainEnd&)>& preferred) {
  for (Ring& chain : chains) {
    if (is_closed(chain)) {
      continue;
    }
    const auto [first, last] = ends_of(chain);
    const PlanePoint backward = preferred(first);
    const PlanePoint forward = preferred(last);
    chain.push_back(last.at + reach_m * free_direction(last.at, forward, reach_m, chains, cut));
    chain.insert(chain.begin(),
                 first.at + reach_m * free_direction(first.at, backward, reach_m, chains, cut));
  }
}

}  // namespace overland
