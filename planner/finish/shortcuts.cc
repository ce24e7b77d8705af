#include "planner/finish/shortcuts.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace overland {
namespace {

struct Shortcut {
  std::size_t from;
  std::size_t to;
};

// Those not already tried, by rising `to`.
std::vector<Shortcut> list_shortcuts(const Polyline& corners, int reach, Ground& ground) {
  // Leaving a line is worth pricing only if level open ground would not be much dearer.
  const double least_cost_per_m = 0.9 * ground.typical_step().cost / ground.grid.spacing_m();
  std::vector<Shortcut> shortcuts;
  for (std::size_t to = 2; to < corners.size(); ++to) {
    bool is_fresh = false;
    bool on_lines = true;
    double cost = 0;
    for (std::size_t from = to; from-- > 0 && to - from <= static_cast<std::size_t>(reach);) {
      is_fresh = is_fresh || corners[from].fresh;
      on_lines = on_lines && corners[from].line != nullptr;
      cost += corners[from].cost;
      if (to - from > 1 && is_fresh && corners[from].on_ground && corners[to].on_ground &&
          (!on_lines || cost > least_cost_per_m * distance(corners[from].at, corners[to].at))) {
        shortcuts.push_back({from, to});
      }
    }
  }
  return shortcuts;
}

bool is_free_corner(const Polyline& corners, std::size_t i) {
  return corners[i - 1].line == nullptr && corners[i].line == nullptr;
}

}  // namespace

bool skip_corners(Polyline& corners, int reach, double corner_cost, Ground& ground) {
  const std::vector<Shortcut> shortcuts = list_shortcuts(corners, reach, ground);
  std::vector<Leg> legs(shortcuts.size());
  std::ranges::transform(shortcuts, legs.begin(),
                         [&](Shortcut cut) { return Leg{corners[cut.from].at, corners[cut.to].at}; });
  const std::vector<LegPrice> prices = ground.legs.price(legs, ground.slope_limits);

  struct Best {
    double total = 0;
    std::size_t from = 0;
    double leg_cost = 0;
  };
  std::vector<Best> best(corners.size());
  const auto total_by = [&](std::size_t from, std::size_t to, double cost, bool off_road) {
    const double turn =
        from == 0 ? 0 : turn_cost(corners[best[from].from].at, corners[from].at, corners[to].at, ground);
    return best[from].total + turn + cost + (off_road ? corner_cost : 0);
  };
  std::size_t next = 0;
  for (std::size_t to = 1; to < corners.size(); ++to) {
    const Corner& before = corners[to - 1];
    best[to] = {total_by(to - 1, to, before.cost, before.line == nullptr), to - 1, before.cost};
    for (; next < shortcuts.size() && shortcuts[next].to == to; ++next) {
      const double total = total_by(shortcuts[next].from, to, prices[next].cost, true);
      if (total < best[to].total && is_clear(legs[next].from, legs[next].to, ground)) {
        best[to] = {total, shortcuts[next].from, prices[next].cost};
      }
    }
  }

  // The kept corners are packed towards the end, where none that is still to be read lies.
  std::size_t kept = corners.size() - 1;
  for (std::size_t to = kept; to > 0; to = best[to].from) {
    Corner corner = corners[best[to].from];
    corner.cost = best[to].leg_cost;
    corner.fresh = best[to].from != to - 1;
    corner.line = corner.fresh ? nullptr : corner.line;
    corners[--kept] = corner;
  }
  corners.erase(corners.begin(), corners.begin() + static_cast<std::ptrdiff_t>(kept));
  return kept > 0;
}

void nudge_corners(Polyline& corners, double reach_m, Ground& ground) {
  constexpr std::size_t kPlaces = 2;
  // Neighbours share a leg, so the odd corners move first and then the even.
  for (std::size_t first = 1; first <= 2; ++first) {
    std::vector<std::size_t> moved;
    std::vector<Leg> legs;
    for (std::size_t i = first; i + 1 < corners.size(); i += 2) {
      const PlanePoint chord = corners[i + 1].at - corners[i - 1].at;
      if (is_free_corner(corners, i) && length(chord) > kTouchM) {
        moved.push_back(i);
        for (const double side : std::array<double, kPlaces>{-reach_m, reach_m}) {
          const PlanePoint place = corners[i].at + side * to_the_right(unit(chord));
          legs.push_back({corners[i - 1].at, place});
          legs.push_back({place, corners[i + 1].at});
        }
      }
    }
    const std::vector<LegPrice> prices = ground.legs.price(legs, ground.slope_limits);
    for (std::size_t in = 0; in < legs.size(); in += 2) {
      Corner& before = corners[moved[in / (2 * kPlaces)] - 1];
      Corner& corner = corners[moved[in / (2 * kPlaces)]];
      if (prices[in].cost + prices[in + 1].cost < (before.cost + corner.cost) * (1 - 1e-6) &&
          ground.region.contains(legs[in].to) && is_clear(legs[in].from, legs[in].to, ground) &&
          is_clear(legs[in + 1].from, legs[in + 1].to, ground)) {
        corner.at = legs[in].to;
        before.cost = prices[in].cost;
        corner.cost = prices[in + 1].cost;
        before.fresh = corner.fresh = true;
      }
    }
  }
}

void open_corners(Polyline& corners, double share, Ground& ground) {
  Polyline opened;
  opened.reserve(3 * corners.size());
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    const Corner& from = corners[i];
    opened.push_back(from);
    if (from.line == nullptr && share * distance(from.at, corners[i + 1].at) > ground.grid.spacing_m() / 4) {
      opened.back().cost = share * from.cost;
      opened.back().fresh = true;
      opened.push_back({{.at = lerp(from.at, corners[i + 1].at, share)}, (1 - 2 * share) * from.cost});
      opened.push_back({{.at = lerp(from.at, corners[i + 1].at, 1 - share)}, share * from.cost});
    }
  }
  opened.push_back(corners.back());
  corners = std::move(opened);
}

}  // namespace overland
