#include "terrain/import/areas/multipolygon.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "terrain/geo/box_index.h"
#include "terrain/import/areas/chains.h"
#include "terrain/import/draft/pieces.h"

namespace overland {
namespace {

using enum SetOperation;

// Some tools drop a cut way's references to its missing nodes, so an end this near the edge may be cut too.
constexpr double kNearCutM = 150;
// One side of a shore is surely the land if it has this many times the other's roads and buildings.
constexpr int kClearMajority = 3;

enum class Role : std::uint8_t { kOuter, kInner, kUnspecified };

struct NestedRing {
  const Ring* points = nullptr;
  Role role = Role::kOuter;
  double area_m2 = 0;
  PlaneBox box;
  std::size_t polygon = 0;  // Of an outer ring.

  NestedRing(const Ring& ring, Role given)
      : points(&ring), role(given), area_m2(std::abs(signed_area(ring))), box{ring[0], ring[0]} {
    for (const PlanePoint& point : ring) {
      box = box.with(point);
    }
  }

  // Rings may touch, so several of the other's points vote.
  bool holds(const NestedRing& other) const {
    constexpr std::size_t kVotes = 5;
    if (!box.overlaps(other.box)) {
      return false;
    }
    std::size_t inside = 0;
    for (std::size_t vote = 0; vote < kVotes; ++vote) {
      const std::size_t i = vote * (other.points->size() - 1) / kVotes;
      inside += is_inside(lerp((*other.points)[i], (*other.points)[i + 1], 0.5), *points) ? 1 : 0;
    }
    return 2 * inside > kVotes;
  }
};

// An inner ring that no outer one holds is dropped.
Polygons nested(std::span<const Ring> outer, std::span<const Ring> inner,
                std::span<const Ring> unspecified = {}) {
  std::vector<NestedRing> rings;
  for (const auto& [group, role] : {std::pair(outer, Role::kOuter), std::pair(inner, Role::kInner),
                                    std::pair(unspecified, Role::kUnspecified)}) {
    for (const Ring& ring : group) {
      rings.emplace_back(ring, role);
    }
  }
  std::ranges::stable_sort(rings, std::greater(), &NestedRing::area_m2);
  Polygons polygons;
  for (auto ring = rings.begin(); ring != rings.end(); ++ring) {
    const auto parent =
        std::find_if(std::make_reverse_iterator(ring), rings.rend(), [&](const NestedRing& larger) {
          return (larger.role == Role::kOuter || ring->role == Role::kUnspecified) && larger.holds(*ring);
        });
    const bool in_outer = parent != rings.rend() && parent->role == Role::kOuter;
    if (ring->role == Role::kUnspecified) {
      ring->role = in_outer ? Role::kInner : Role::kOuter;
    }
    if (ring->role == Role::kOuter) {
      ring->polygon = polygons.size();
      polygons.push_back({*ring->points});
    } else if (in_outer) {
      polygons[parent->polygon].push_back(*ring->points);
    }
  }
  return polygons;
}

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

void append(std::vector<Ring>& to, std::vector<Ring> more) {
  std::ranges::move(more, std::back_inserter(to));
}

class Assembler {
 public:
  Assembler(const AreaOutline& outline, const ExtractContext& extract, std::span<const Geocentric> points)
      : extract_(&extract),
        points_(points),
        frame_(frame_among(points)),
        outer_(chains_of(outline.outer)),
        inner_(chains_of(outline.inner)),
        unspecified_(chains_of(outline.unspecified)),
        cut_ends_(in_plane(outline.cut_ends, frame_)) {}

  AssembledArea assemble() {
    std::vector<Ring> open_outer = take_open(outer_);
    std::vector<Ring> open_inner = take_open(inner_);
    append(open_outer, take_open(unspecified_));
    if (open_outer.empty() && open_inner.empty() && !(outer_.empty() && unspecified_.empty())) {
      return {.polygons = on_surface(nested(outer_, inner_, unspecified_), frame_)};
    }
    // The lines of one ring may have been given different roles.
    std::vector<Ring> mixed = open_outer;
    append(mixed, open_inner);
    mixed = joined(std::move(mixed));
    if (!mixed.empty() && std::ranges::all_of(mixed, is_closed)) {
      append(unspecified_, std::move(mixed));
      return {.polygons = on_surface(nested(outer_, inner_, unspecified_), frame_)};
    }
    return {.polygons = on_surface(repaired(joined(std::move(open_outer)), std::move(open_inner)), frame_),
            .had_gaps = true};
  }

 private:
  std::vector<Ring> chains_of(std::span<const SurfaceLine> lines) const {
    std::vector<Ring> flat;
    for (const SurfaceLine& line : lines) {
      flat.push_back(in_plane(line, frame_));
    }
    return joined(std::move(flat));
  }

  Polygons repaired(std::vector<Ring> open_outer, std::vector<Ring> open_inner) {
    if (const auto bounds = CutLine::bounds_near(extract_->bounds, extent_of(points_))) {
      cut_.emplace(*bounds, frame_);
    }
    const std::vector<Ring> cut_outer = bridge_gaps(std::move(open_outer), outer_);
    const std::vector<Ring> cut_inner = bridge_gaps(std::move(open_inner), inner_);
    Polygons area = maker_.repaired(nested(outer_, inner_, unspecified_));
    if (!cut_) {
      return area;
    }
    const Polygons holes = maker_.repaired(nested(inner_, {}));
    const Polygons islands = maker_.combined(holes, kDifference, maker_.repaired(nested(outer_, {})));
    if (!cut_outer.empty()) {
      area = maker_.combined(area, kUnion,
                             maker_.combined(closed_along_cut(cut_outer, islands, true), kDifference, holes));
    } else if (area.empty() && holds_all_dry_land(islands)) {
      area = maker_.combined({{cut_->ring_with_margin()}}, kDifference, islands);
    }
    return cut_inner.empty() ? area
                             : maker_.combined(area, kDifference, closed_along_cut(cut_inner, {}, false));
  }

  bool is_at_cut(const ChainEnd& end) const {
    const bool lacks_next_node = std::ranges::count(cut_ends_, end.at) > 0;
    const double reach_m = 2 * end.longest_segment_m;
    return cut_ && cut_->depth_m(end.at) < (lacks_next_node ? reach_m : std::min(reach_m, kNearCutM));
  }

  // Adds the chains that this closes to `rings`, and returns those that run out of the extract.
  std::vector<Ring> bridge_gaps(std::vector<Ring> chains, std::vector<Ring>& rings) const {
    chains = with_gaps_bridged(
        std::move(chains), [&](const ChainEnd& end) { return is_at_cut(end); },
        [](const ChainEnd& a, const ChainEnd& b) {
          return a.is_at_cut && b.is_at_cut ? std::nullopt : std::optional(usual_gap_cost(a, b));
        });
    std::vector<Ring> open = take_open(chains);
    append(rings, std::move(chains));
    return open;
  }

  // The chains divide the extract in two, and nothing in them says which part is the area. Beyond the extract
  // only what they enclose by themselves is kept.
  Polygons closed_along_cut(std::vector<Ring> chains, const Polygons& islands, bool is_outer) const {
    const Polygons enclosed = maker_.repaired(
        nested({}, {}, with_gaps_bridged(chains, [](const ChainEnd&) { return false; }, usual_gap_cost)));
    const Polygons known = maker_.combined({{cut_->ring_with_margin()}}, kUnion, enclosed);
    double radius_m = Box::around(points_).radius_m();
    for (const PlanePoint& point : cut_->ring_with_margin()) {
      radius_m = std::max(radius_m, length(point));
    }
    extend_ends(chains, 3 * radius_m, &*cut_, [&](const ChainEnd& end) { return cut_->outward(end.at); });
    Polygons likely;
    for (Ring& chain : chains) {
      const Polygons side = maker_.repaired({{closed_far_away(std::move(chain), 6 * radius_m)}});
      likely = maker_.combined(likely, kSymmetricDifference, side);
    }
    Polygons other = maker_.combined(known, kDifference, likely);
    likely = maker_.combined(known, kIntersection, likely);
    if (is_likelier(other, likely, enclosed)) {
      std::swap(likely, other);
    }
    return is_contradicted(likely, other, islands, is_outer) ? other : likely;
  }

  // By shape alone, an area lies on the hollow side of its outline, or on the smaller side of a straight one.
  bool is_likelier(const Polygons& a, const Polygons& b, const Polygons& enclosed) const {
    const auto enclosed_m2 = [&](const Polygons& side) {
      return std::floor(area_of(maker_.combined(side, kIntersection, enclosed)) / 100);
    };
    return std::pair(enclosed_m2(a), -area_of(a)) > std::pair(enclosed_m2(b), -area_of(b));
  }

  // An area holds its islands, and water holds no roads or buildings.
  bool is_contradicted(const Polygons& likely, const Polygons& other, const Polygons& islands,
                       bool is_outer) const {
    if (!islands.empty()) {
      return area_of(maker_.combined(other, kIntersection, islands)) >
             area_of(maker_.combined(likely, kIntersection, islands));
    }
    const auto here = count_dry_land(likely);
    const auto there = count_dry_land(other);
    return is_outer ? here > kClearMajority * there : there > kClearMajority * here;
  }

  // With no outer ring in the file, the extract may be of an island in a lake.
  bool holds_all_dry_land(const Polygons& islands) const {
    const auto on_islands = count_dry_land(islands);
    return on_islands > 0 && 10 * on_islands >= 9 * count_dry_land({{cut_->ring()}});
  }

  std::ptrdiff_t count_dry_land(const Polygons& polygons) const {
    return std::ranges::count_if(
        extract_->dry_land, [&](Geocentric point) { return is_inside(frame_.to_plane(point), polygons); });
  }

  const ExtractContext* extract_;
  std::span<const Geocentric> points_;
  Frame frame_;
  std::vector<Ring> outer_;
  std::vector<Ring> inner_;
  std::vector<Ring> unspecified_;
  Ring cut_ends_;
  std::optional<CutLine> cut_;
  AreaMaker maker_;
};

}  // namespace

AssembledArea assemble_area(const AreaOutline& outline, const ExtractContext& extract) {
  SurfaceLine points;
  for (const auto* lines : {&outline.outer, &outline.inner, &outline.unspecified}) {
    for (const SurfaceLine& line : *lines) {
      points.insert(points.end(), line.begin(), line.end());
    }
  }
  if (points.empty() || Box::around(points).radius_m() > kMaxFeatureRadiusM) {
    return {};
  }
  return Assembler(outline, extract, points).assemble();
}

}  // namespace overland
