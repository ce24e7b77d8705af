#include "planner/smoothing/shortcuts.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner/costmap/road_penalties.h"
#include "planner/validation/path_validator.h"

namespace overland {
namespace {

constexpr std::size_t kLongestShortcut = 3;  // In segments.
constexpr double kSlightCosine = 0.9;

struct Shortcut {
  std::size_t from;
  std::size_t to;
  double penalty;  // For leaving a road and joining it again.
};

// Those not already tried, by rising `to`.
std::vector<Shortcut> list_shortcuts(const Polyline& corners, bool keeps_bends, QueryContext& context) {
  // Leaving a road is worth pricing only if level open ground would not cost much more.
  const double least_cost_per_m = 0.9 * context.segments.typical_step().cost / context.grid.spacing_m();
  std::vector<Shortcut> shortcuts;
  for (std::size_t to = 2; to < corners.size(); ++to) {
    bool is_fresh = false;
    bool on_roads = true;
    double cost = 0;
    for (std::size_t from = to; from-- > 0 && to - from <= kLongestShortcut;) {
      if (keeps_bends && to - from > 1 &&
          dot(unit(corners[from + 1].at - corners[from].at),
              unit(corners[from + 2].at - corners[from + 1].at)) < kSlightCosine) {
        break;
      }
      const Feature* const road = corners[from].road;
      if (road != nullptr && context.permissions.rules().is_limited_access(*road)) {
        break;
      }
      is_fresh = is_fresh || corners[from].fresh;
      on_roads = on_roads && road != nullptr;
      cost += corners[from].cost;
      const double penalty = on_roads ? leaving_cost(context, *road) : 0;
      if (to - from > 1 && is_fresh && corners[from].on_ground && corners[to].on_ground &&
          (!on_roads || cost > penalty + least_cost_per_m * distance(corners[from].at, corners[to].at))) {
        shortcuts.push_back({from, to, penalty});
      }
    }
  }
  return shortcuts;
}

constexpr std::size_t kPlaces = 3;

// Somewhere that a corner could be, with the best way there from a place of the corner before.
struct Spot {
  PlanePoint at;
  double total = SearchArea::kUnbounded;
  std::size_t from = 0;
  double segment_cost = 0;
};

struct Choice {
  std::array<Spot, kPlaces> places;  // The first is where the corner is now.
  std::size_t count = 1;
};

Choice places_for(const Polyline& corners, std::size_t i, double reach_m, const SearchArea& area) {
  Choice choice{{Spot{corners[i].at}}};
  if (i == 0 || i + 1 == corners.size() || corners[i - 1].road != nullptr || corners[i].road != nullptr) {
    return choice;
  }
  const PlanePoint aside = reach_m * to_the_right(unit(corners[i + 1].at - corners[i - 1].at));
  for (const PlanePoint at : {corners[i].at - aside, corners[i].at + aside}) {
    if (area.contains(at)) {
      choice.places[choice.count++].at = at;
    }
  }
  return choice;
}

}  // namespace

bool skip_corners(Polyline& corners, bool keeps_bends, double corner_cost, QueryContext& context) {
  const std::vector<Shortcut> shortcuts = list_shortcuts(corners, keeps_bends, context);
  std::vector<RouteSegment> segments(shortcuts.size());
  std::ranges::transform(shortcuts, segments.begin(), [&](Shortcut cut) {
    return RouteSegment{corners[cut.from].at, corners[cut.to].at};
  });
  const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());

  struct Best {
    double total = 0;
    std::size_t from = 0;
    double segment_cost = 0;
  };
  std::vector<Best> best(corners.size());
  const auto total_by = [&](std::size_t from, std::size_t to, double cost, bool off_road) {
    const double turn =
        from == 0 ? 0 : turn_cost(corners[best[from].from].at, corners[from].at, corners[to].at, context);
    return best[from].total + turn + cost + (off_road ? corner_cost : 0);
  };
  std::size_t next = 0;
  for (std::size_t to = 1; to < corners.size(); ++to) {
    const Corner& before = corners[to - 1];
    best[to] = {total_by(to - 1, to, before.cost, before.road == nullptr), to - 1, before.cost};
    for (; next < shortcuts.size() && shortcuts[next].to == to; ++next) {
      const double total =
          total_by(shortcuts[next].from, to, prices[next].cost + shortcuts[next].penalty, true);
      if (total < best[to].total && is_passable(context, {segments[next].from, segments[next].to})) {
        best[to] = {total, shortcuts[next].from, prices[next].cost};
      }
    }
  }

  // The kept corners are packed towards the end, where none that is still to be read lies.
  std::size_t kept = corners.size() - 1;
  for (std::size_t to = kept; to > 0; to = best[to].from) {
    Corner corner = corners[best[to].from];
    corner.cost = best[to].segment_cost;
    corner.fresh = best[to].from != to - 1;
    corner.road = corner.fresh ? nullptr : corner.road;
    corners[--kept] = corner;
  }
  corners.erase(corners.begin(), corners.begin() + static_cast<std::ptrdiff_t>(kept));
  return kept > 0;
}

// All corners are chosen together, as a shortest path through their places. Moving one at a time would stall:
// on an even slope, a corner gains nothing unless its neighbours move too.
void nudge_corners(Polyline& corners, double reach_m, QueryContext& context) {
  if (context.steps.charges_turns()) {
    return;
  }
  std::vector<Choice> choices(corners.size());
  std::vector<RouteSegment> segments;
  segments.reserve(kPlaces * kPlaces * corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    choices[i] = places_for(corners, i, reach_m, context.area);
    for (std::size_t pair = 1; i > 0 && pair < choices[i - 1].count * choices[i].count; ++pair) {
      segments.push_back(
          {choices[i - 1].places[pair / choices[i].count].at, choices[i].places[pair % choices[i].count].at});
    }
  }
  const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
  std::size_t segment = 0;
  choices.front().places.front().total = 0;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    auto& from = choices[i - 1].places;
    auto& to = choices[i].places;
    to[0] = {to[0].at, from[0].total + corners[i - 1].cost, 0, corners[i - 1].cost};
    for (std::size_t pair = 1; pair < choices[i - 1].count * choices[i].count; ++pair, ++segment) {
      const std::size_t before = pair / choices[i].count;
      Spot& place = to[pair % choices[i].count];
      // The factor keeps a corner still where rounding alone would move it.
      const double total = from[before].total + prices[segment].cost * (1 + 1e-6);
      if (total < place.total && is_passable(context, {segments[segment].from, segments[segment].to})) {
        place = {place.at, total, before, prices[segment].cost};
      }
    }
  }
  for (std::size_t i = corners.size() - 1, chosen = 0; i > 0; --i) {
    const Spot& place = choices[i].places[chosen];
    corners[i].at = place.at;
    corners[i - 1].cost = place.segment_cost;
    corners[i - 1].fresh = corners[i - 1].fresh || chosen + place.from > 0;
    chosen = place.from;
  }
}

void open_corners(Polyline& corners, QueryContext& context) {
  constexpr double kShare = 0.3;
  constexpr double kBendCosine = 0.95;
  const auto bends_at = [&](std::size_t i) {
    return i > 0 && i + 1 < corners.size() &&
           dot(unit(corners[i].at - corners[i - 1].at), unit(corners[i + 1].at - corners[i].at)) <
               kBendCosine;
  };
  Polyline opened;
  opened.reserve(3 * corners.size());
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    const Corner& from = corners[i];
    opened.push_back(from);
    if (from.road == nullptr &&
        kShare * distance(from.at, corners[i + 1].at) > context.grid.spacing_m() / 4 &&
        (bends_at(i) || bends_at(i + 1))) {
      opened.back().cost = kShare * from.cost;
      opened.back().fresh = true;
      opened.push_back({{.at = lerp(from.at, corners[i + 1].at, kShare)}, (1 - 2 * kShare) * from.cost});
      opened.push_back({{.at = lerp(from.at, corners[i + 1].at, 1 - kShare)}, kShare * from.cost});
    }
  }
  opened.push_back(corners.back());
  corners = std::move(opened);
}

}  // namespace overland
