#include "terrain/import/areas/cut_area.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "terrain/geo/plane_geometry.h"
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

// A missing member is tried towards so many ends at the cut, and in so many directions to the cut itself.
constexpr std::size_t kEndsTried = 4;
constexpr int kDirectionsTried = 8;
// A guessed stretch of shore is at most this many times as long as the known shore.
constexpr double kLongestGuess = 2;
constexpr double kPastCutM = 10;

// What becomes of an end inside the extract once the others there are paired.
enum class LastEnd : std::uint8_t { kJoinsNearest, kStaysOpen };

// One way to complete an outline.
struct Reading {
  std::vector<Ring> outer;
  double doubtful_m2 = 0;
};

// The ground that is left in doubt when a shore is continued by a straight step: half the square on the step
// if it leads straight on, and three halves if it turns at a right angle. So a guess cannot win merely by
// swinging out over empty land.
double doubt_m2(const ChainEnd& end, PlanePoint step) {
  const double step_m = length(step);
  return step_m * (1.5 * step_m - dot(step, end.heading(2 * end.longest_segment_m)));
}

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

double open_length_m(const std::vector<Ring>& chains) {
  double length_m = 0;
  for (const Ring& chain : chains) {
    for (std::size_t i = 1; i < chain.size() && !is_closed(chain); ++i) {
      length_m += distance(chain[i - 1], chain[i]);
    }
  }
  return length_m;
}

double count_inside(const Ring& points, const Polygons& polygons) {
  return static_cast<double>(
      std::ranges::count_if(points, [&](PlanePoint point) { return is_inside(point, polygons); }));
}

class Mender {
 public:
  Mender(const CutArea& area, const CutLine* cut)
      : area_(&area),
        cut_(cut),
        inner_(bridged(area.inner, LastEnd::kJoinsNearest)),
        cut_inner_(take_open(inner_)) {}

  Polygons mend() const {
    Polygons area = likeliest_area();
    if (cut_ != nullptr) {
      for (const Ring& chain : cut_inner_) {
        area = maker_.combined(area, kDifference, hole_within(chain, area));
      }
    }
    return area;
  }

 private:
  // It still covers the islands that run out of the extract.
  Polygons likeliest_area() const {
    if (cut_ != nullptr && !area_->dry_land.empty()) {
      const std::vector<Ring> chains = bridged(area_->outer, LastEnd::kStaysOpen);
      std::vector<ChainEnd> ends = open_ends(chains);
      // Judged before bridging, since a bridge would count as a long segment of the shore.
      std::vector<ChainEnd> inside = open_ends(area_->outer);
      std::erase_if(inside, [&](const ChainEnd& end) { return is_at_cut(end); });
      const auto loose = std::ranges::find_first_of(ends, inside, {}, &ChainEnd::at, &ChainEnd::at);
      if (loose != ends.end()) {
        const ChainEnd from = *loose;
        ends.erase(loose);
        return best_water(readings(chains, from, std::move(ends)));
      }
    }
    return mended(bridged(area_->outer, LastEnd::kJoinsNearest));
  }

  // The member that is missing at a loose end either led to one of the other ends, or left the extract on its
  // own. Neither need have been by the shortest way.
  std::vector<Reading> readings(const std::vector<Ring>& chains, const ChainEnd& loose_end,
                                std::vector<ChainEnd> others) const {
    const PlanePoint loose = loose_end.at;
    const auto leading_to = [&](PlanePoint target) {
      std::vector<Ring> lines = chains;
      lines.push_back({loose, target});
      return Reading{joined(std::move(lines)), doubt_m2(loose_end, target - loose)};
    };
    std::ranges::stable_sort(others, {}, [&](const ChainEnd& end) { return distance(loose, end.at); });
    std::vector<Reading> all{leading_to(others.front().at),
                             {chains, doubt_m2(loose_end, cut_->depth_m(loose) * cut_->outward(loose))}};

    const double reach_m = kLongestGuess * open_length_m(chains);
    std::vector<PlanePoint> targets = exits_from(loose, reach_m);
    for (std::size_t i = 1; i < std::min(others.size(), kEndsTried); ++i) {
      targets.push_back(others[i].at);
    }
    for (const PlanePoint target : targets) {
      // Shortened, so that it does not touch the chains that it joins.
      const PlaneSegment line{lerp(loose, target, 1e-4), lerp(target, loose, 1e-4)};
      if (distance(loose, target) < reach_m && !crosses_any(line, chains) &&
          !crosses_any(line, area_->inner)) {
        all.push_back(leading_to(target));
      }
    }
    return all;
  }

  // Just past where straight lines in several directions leave the extract, if they do within reach.
  std::vector<PlanePoint> exits_from(PlanePoint from, double reach_m) const {
    const Ring& edge = cut_->ring();
    const PlanePoint outward = cut_->outward(from);
    std::vector<PlanePoint> exits;
    for (int step = 1; step < kDirectionsTried; ++step) {
      const double angle = 2 * std::numbers::pi * step / kDirectionsTried;
      const PlanePoint direction = std::cos(angle) * outward + std::sin(angle) * to_the_right(outward);
      for (std::size_t i = 1; i < edge.size(); ++i) {
        if (const auto met = crossing({from, from + reach_m * direction}, {edge[i - 1], edge[i]})) {
          exits.push_back(from + (*met * reach_m + kPastCutM) * direction);
          break;
        }
      }
    }
    return exits;
  }

  // Water takes the reading that gives the most of it, less what a long guess leaves in doubt. Each point of
  // a road or building that it floods costs its share of the extract, and more once they are too many to be
  // strays.
  Polygons best_water(std::vector<Reading> readings) const {
    const Polygons extract{{cut_->ring()}};
    const double m2_per_point = area_of(extract) / std::max(1.0, count_dry_land(extract));
    // Cut islands go by their shape alone here. Otherwise a reading could pass off the roads that it floods,
    // and all the water with them, as an island.
    Polygons judged = extract;
    for (const Ring& chain : cut_inner_) {
      judged = maker_.combined(judged, kDifference, sides_of({chain}).likely);
    }
    Polygons best;
    double best_m2 = -HUGE_VAL;
    for (Reading& reading : readings) {
      Polygons water = mended(std::move(reading.outer));
      const Polygons inside = maker_.combined(water, kIntersection, judged);
      const double flooded = count_dry_land(inside);
      const double weighted = flooded + (kClearMajority - 1) * std::max(0.0, flooded - kStrayPoints);
      const double worth_m2 = area_of(inside) - weighted * m2_per_point - reading.doubtful_m2;
      if (worth_m2 > best_m2) {
        best_m2 = worth_m2;
        best = std::move(water);
      }
    }
    return best;
  }

  Polygons mended(std::vector<Ring> outer) const {
    const std::vector<Ring> cut_outer = take_open(outer);
    Polygons area = maker_.repaired(nested(outer, inner_, area_->unspecified));
    if (cut_ == nullptr) {
      return area;
    }
    const Polygons holes = maker_.repaired(nested(inner_, {}));
    if (!cut_outer.empty()) {
      area =
          maker_.combined(area, kUnion, maker_.combined(area_within(cut_outer, outer), kDifference, holes));
    } else if (area.empty() && holds_all_dry_land(holes)) {
      area = maker_.combined({{cut_->ring_with_margin()}}, kDifference, holes);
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
          if (a.is_at_cut == b.is_at_cut || last_end == LastEnd::kStaysOpen) {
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
  std::vector<Ring> inner_;      // Rings.
  std::vector<Ring> cut_inner_;  // Chains that run out of the extract.
  AreaMaker maker_;
};

}  // namespace

Polygons mend_area(const CutArea& area, const CutLine* cut) { return Mender(area, cut).mend(); }

}  // namespace overland
