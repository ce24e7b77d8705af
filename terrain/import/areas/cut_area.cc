#include "terrain/import/areas/cut_area.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "terrain/import/areas/chains.h"
#include "terrain/import/areas/nesting.h"

namespace overland {
namespace {

using enum SetOperation;

// An outline that encloses less than this share of the ground on one side of it counts as straight.
constexpr double kLeastEnclosedShare = 0.05;
// One side of a shore is surely the land if roads and buildings are this many times as dense on it.
constexpr int kClearMajority = 3;
// So many of their points may lie in the water, where its shore had to be guessed.
constexpr int kStrayPoints = 3;
constexpr double kLastResortCost = 1e13;  // Above any usual_gap_cost().

// What becomes of an end inside the extract once the others there are paired. The missing member either led
// to an end at the cut, or left the extract on its own.
enum class LastEnd : std::uint8_t { kJoinsAnother, kRunsToCut };

// The two parts into which chains divide the extract.
struct Sides {
  Polygons likely;
  Polygons other;
};

// Closes a chain whose ends are far away with an arc that is further still.
Ring closed_far_away(Ring chain, double radius_m) {
  constexpr int kSteps = 16;
  const double from = std::atan2(chain.back().y, chain.back().x);
  const double sweep =
      std::remainder(std::atan2(chain.front().y, chain.front().x) - from, 2 * std::numbers::pi);
  for (int step = 0; step <= kSteps; ++step) {
    const double angle = from + sweep * step / kSteps;
    chain.push_back(radius_m * PlanePoint{std::cos(angle), std::sin(angle)});
  }
  chain.push_back(chain.front());
  return chain;
}

double area_of(const Polygons& polygons) {
  double area_m2 = 0;
  for (const Rings& rings : polygons) {
    for (const Ring& ring : rings) {
      area_m2 += std::abs(signed_area(ring)) * (&ring == &rings.front() ? 1 : -1);
    }
  }
  return area_m2;
}

double count_inside(const Ring& points, const Polygons& polygons) {
  return static_cast<double>(
      std::ranges::count_if(points, [&](PlanePoint point) { return is_inside(point, polygons); }));
}

class Mender {
 public:
  Mender(const CutArea& area, const CutLine* cut) : area_(&area), cut_(cut) {}

  // Water takes the reading that gives more of it, unless what it gains is built on as land is.
  Polygons mend() const {
    Polygons joined_up = mended(LastEnd::kJoinsAnother);
    if (cut_ == nullptr || area_->dry_land.empty() ||
        bridged(area_->outer, LastEnd::kJoinsAnother) == bridged(area_->outer, LastEnd::kRunsToCut)) {
      return joined_up;
    }
    Polygons run_out = mended(LastEnd::kRunsToCut);
    const double flooded = count_dry_land(run_out) - count_dry_land(joined_up);
    const double gained_m2 = area_of(run_out) - area_of(joined_up);
    const bool is_better = gained_m2 > 0 ? !is_built_on(flooded, gained_m2) : flooded < -kStrayPoints;
    return is_better ? run_out : joined_up;
  }

 private:
  Polygons mended(LastEnd last_end) const {
    std::vector<Ring> outer = bridged(area_->outer, last_end);
    std::vector<Ring> inner = bridged(area_->inner, LastEnd::kJoinsAnother);
    const std::vector<Ring> cut_outer = take_open(outer);
    const std::vector<Ring> cut_inner = take_open(inner);
    Polygons area = maker_.repaired(nested(outer, inner, area_->unspecified));
    if (cut_ == nullptr) {
      return area;
    }
    const Polygons holes = maker_.repaired(nested(inner, {}));
    if (!cut_outer.empty()) {
      area =
          maker_.combined(area, kUnion, maker_.combined(area_within(cut_outer, outer), kDifference, holes));
    } else if (area.empty() && holds_all_dry_land(holes)) {
      area = maker_.combined({{cut_->ring_with_margin()}}, kDifference, holes);
    }
    for (const Ring& chain : cut_inner) {
      area = maker_.combined(area, kDifference, hole_within(chain, area));
    }
    return area;
  }

  bool is_at_cut(const ChainEnd& end) const {
    const bool lacks_next_node = std::ranges::count(area_->cut_ends, end.at) > 0;
    const double reach_m = 2 * end.longest_segment_m;
    return cut_ != nullptr &&
           cut_->depth_m(end.at) < (lacks_next_node ? reach_m : std::min(reach_m, kNearCutM));
  }

  // The chains that are still open afterwards run out of the extract.
  std::vector<Ring> bridged(const std::vector<Ring>& chains, LastEnd last_end) const {
    return with_gaps_bridged(
        chains, [&](const ChainEnd& end) { return is_at_cut(end); },
        [&](const ChainEnd& a, const ChainEnd& b) -> std::optional<double> {
          if (!a.is_at_cut && !b.is_at_cut) {
            return usual_gap_cost(a, b);
          }
          if (a.is_at_cut == b.is_at_cut || last_end == LastEnd::kRunsToCut) {
            return std::nullopt;
          }
          return kLastResortCost + distance(a.at, b.at);
        });
  }

  // Nothing in the chains says which side is the area. Beyond the extract only what they enclose by
  // themselves is kept.
  Sides sides_of(std::vector<Ring> chains) const {
    const Polygons enclosed = maker_.repaired(
        nested({}, {}, with_gaps_bridged(chains, [](const ChainEnd&) { return false; }, usual_gap_cost)));
    const Polygons known = maker_.combined({{cut_->ring_with_margin()}}, kUnion, enclosed);
    double radius_m =
        length(std::ranges::max(cut_->ring_with_margin(), {}, [](PlanePoint p) { return length(p); }));
    for (const Ring& chain : chains) {
      radius_m =
          std::max(radius_m, length(std::ranges::max(chain, {}, [](PlanePoint p) { return length(p); })));
    }
    extend_ends(chains, 3 * radius_m, cut_, [&](const ChainEnd& end) { return cut_->outward(end.at); });
    Polygons one;
    for (Ring& chain : chains) {
      const Polygons side = maker_.repaired({{closed_far_away(std::move(chain), 6 * radius_m)}});
      one = maker_.combined(one, kSymmetricDifference, side);
    }
    Sides sides;
    sides.likely = maker_.combined(known, kIntersection, one);
    sides.other = maker_.combined(known, kDifference, one);
    // By shape alone, an area lies on the hollow side of its outline, or on the smaller side of a straight
    // one.
    const auto likelihood = [&](const Polygons& side) {
      const double area_m2 = area_of(side);
      const double share = area_of(maker_.combined(side, kIntersection, enclosed)) / std::max(area_m2, 1.0);
      return std::pair(std::max(share, kLeastEnclosedShare), -area_m2);
    };
    if (likelihood(sides.other) > likelihood(sides.likely)) {
      std::swap(sides.likely, sides.other);
    }
    return sides;
  }

  // An area holds its islands, and water holds no roads or buildings.
  Polygons area_within(const std::vector<Ring>& chains, const std::vector<Ring>& whole_outer) const {
    const auto [likely, other] = sides_of(chains);
    const Polygons elsewhere = nested(whole_outer, {});
    Ring islands;
    for (const Ring& chain : area_->inner) {
      std::ranges::copy_if(chain, std::back_inserter(islands),
                           [&](PlanePoint point) { return !is_inside(point, elsewhere); });
    }
    const double islands_here = count_inside(islands, likely);
    const double islands_there = count_inside(islands, other);
    if ((islands_here == 0) != (islands_there == 0)) {
      return islands_here == 0 ? other : likely;
    }
    const double land_here = count_dry_land(likely) * area_of(other);
    const double land_there = count_dry_land(other) * area_of(likely);
    if (land_here > kClearMajority * land_there || land_there > kClearMajority * land_here) {
      return land_here > land_there ? other : likely;
    }
    return islands_there > islands_here ? other : likely;
  }

  // Only the roads and buildings within the area's outer shore say where its island is.
  Polygons hole_within(const Ring& chain, const Polygons& area) const {
    const auto [likely, other] = sides_of({chain});
    const auto is_land = [&](const Polygons& side) {
      const Polygons part = maker_.combined(side, kIntersection, area);
      return is_built_on(count_dry_land(part), area_of(part));
    };
    return is_land(other) && !is_land(likely) ? other : likely;
  }

  // Whether so many points of roads and buildings on so much ground are like the extract as a whole.
  bool is_built_on(double points, double area_m2) const {
    const double usual = count_dry_land({{cut_->ring()}}) * area_m2 / signed_area(cut_->ring());
    return points > kStrayPoints + usual / kClearMajority;
  }

  // With no outer ring in the file, the extract may be of an island in a lake.
  bool holds_all_dry_land(const Polygons& islands) const {
    const double on_islands = count_dry_land(islands);
    return on_islands > 0 && on_islands >= 0.9 * count_dry_land({{cut_->ring()}});
  }

  double count_dry_land(const Polygons& polygons) const { return count_inside(area_->dry_land, polygons); }

  const CutArea* area_;
  const CutLine* cut_;
  AreaMaker maker_;
};

}  // namespace

Polygons mend_area(const CutArea& area, const CutLine* cut) { return Mender(area, cut).mend(); }

}  // namespace overland
