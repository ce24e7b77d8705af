#include "terrain/import/draft/polygon_splitting.h"

#include <algorithm>
#include <numeric>

namespace overland {
namespace {

// A stretch of a ring on one side, from one crossing of the cut to the next.
struct Chain {
  Ring points;
  std::array<std::size_t, 2> crossings{};
};

struct Cut {
  double PlanePoint::* axis;
  double value;
  std::vector<double> crossings;  // How far along the cut each is.
  std::array<std::vector<Chain>, 2> chains;

  std::size_t side_of(PlanePoint point) const { return point.*axis < value ? 0 : 1; }

  // False if the ring does not cross.
  bool add(const Ring& ring) {
    const std::size_t count = ring.size() - 1;
    std::size_t start = 0;
    while (start < count && side_of(ring[start]) == side_of(ring[start + 1])) {
      ++start;
    }
    if (start == count) {
      return false;
    }
    const std::size_t first_crossing = crossings.size();
    Chain* chain = nullptr;
    for (std::size_t step = 0; step <= count; ++step) {
      const PlanePoint from = ring[(start + step) % count];
      const PlanePoint to = ring[(start + step) % count + 1];
      if (side_of(from) != side_of(to)) {
        PlanePoint point = lerp(from, to, (value - from.*axis) / (to.*axis - from.*axis));
        point.*axis = value;
        if (chain != nullptr) {
          chain->points.push_back(point);
          chain->crossings[1] = step == count ? first_crossing : crossings.size();
        }
        if (step == count) {
          break;
        }
        chain = &chains[side_of(to)].emplace_back(Chain{{point}, {crossings.size(), 0}});
        crossings.push_back(axis == &PlanePoint::x ? point.y : point.x);
      }
      chain->points.push_back(to);
    }
    return true;
  }

  // Along the cut the area starts at one crossing and stops at the next.
  std::vector<std::size_t> partners() const {
    std::vector<std::size_t> order(crossings.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return crossings[i]; });
    std::vector<std::size_t> partner(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
      partner[order[i]] = order[i ^ 1U];
    }
    return partner;
  }
};

void join_chains(std::vector<Chain>& chains, const std::vector<std::size_t>& partner, Rings& rings) {
  std::vector<Chain*> chain_at(partner.size());
  for (Chain& chain : chains) {
    chain_at[chain.crossings[0]] = chain_at[chain.crossings[1]] = &chain;
  }
  for (const Chain& first : chains) {
    Ring ring;
    for (std::size_t crossing = first.crossings[0]; !chain_at[crossing]->points.empty();) {
      Chain& chain = *chain_at[crossing];
      const bool forward = chain.crossings[0] == crossing;
      if (!forward) {
        std::ranges::reverse(chain.points);
      }
      ring.insert(ring.end(), chain.points.begin(), chain.points.end());
      chain.points.clear();
      crossing = partner[chain.crossings[forward ? 1 : 0]];
    }
    if (ring.empty()) {
      continue;
    }
    ring.push_back(ring.front());
    rings.push_back(std::move(ring));
  }
}

}  // namespace

std::array<Rings, 2> split_polygon(Rings rings, double PlanePoint::* axis, double value) {
  Cut cut{.axis = axis, .value = value};
  std::array<Rings, 2> sides;
  for (Ring& ring : rings) {
    if (cut.add(ring)) {
      continue;
    }
    Rings& side = sides[cut.side_of(ring.front())];
    side.push_back(std::move(ring));
  }
  const std::vector<std::size_t> partner = cut.partners();
  for (const std::size_t side : {0, 1}) {
    join_chains(cut.chains[side], partner, sides[side]);
  }
  return sides;
}

}  // namespace overland
