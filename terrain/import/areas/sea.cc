#include "terrain/import/areas/sea.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>

#include "terrain/geo/box_index.h"
#include "terrain/geo/plane_geometry.h"
#include "terrain/import/areas/chains.h"
#include "terrain/import/areas/sea_level.h"
#include "terrain/import/draft/pieces.h"

namespace overland {
namespace {

constexpr double kSeaBeyondTerrainM = 1000;
constexpr double kFarthestFromCoastM = 100'000;
// With no bounds to go by, a gap is bridged if it is this small a share of the coast beside it, or of an
// island's; or if its two ends point at each other.
constexpr double kSmallGapShare = 0.02;
constexpr double kIslandGapShare = 0.2;
constexpr double kLeastFacingCosine = 0.5;

std::vector<SurfaceLine> parts_within(std::span<const SurfaceLine> lines, const Extent& extent) {
  std::vector<SurfaceLine> parts;
  for (const SurfaceLine& line : lines) {
    const SurfaceLine points = densified(line);
    bool was_inside = false;
    bool is_in_part = false;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Geodetic place = to_geodetic(points[i]);
      const bool is_inside = extent.contains(place.latitude_deg, place.longitude_deg);
      const bool keeps_segment = i > 0 && (is_inside || was_inside);
      if (keeps_segment && !is_in_part) {
        parts.push_back({points[i - 1]});
      }
      if (keeps_segment) {
        parts.back().push_back(points[i]);
      }
      is_in_part = keeps_segment;
      was_inside = is_inside;
    }
  }
  return parts;
}

// Each segment of the coastline votes for the region on its right being sea, and the one on its left being
// land. So a way that was drawn backwards is outvoted by its neighbours.
class Votes {
 public:
  explicit Votes(std::span<const Ring> lines) {
    for (const Ring& line : lines) {
      for (std::size_t i = 1; i < line.size(); ++i) {
        lengths_m_[key(line[i - 1], line[i])] = distance(line[i - 1], line[i]);
      }
    }
  }

  bool is_sea(const Rings& region) const {
    double sea_m = 0;
    for (const Ring& ring : region) {
      const bool region_is_on_left = (signed_area(ring) > 0) == (&ring == &region.front());
      for (std::size_t i = 1; i < ring.size(); ++i) {
        sea_m +=
            (length_m(ring[i - 1], ring[i]) - length_m(ring[i], ring[i - 1])) * (region_is_on_left ? -1 : 1);
      }
    }
    return sea_m > 0;
  }

 private:
  static std::array<double, 4> key(PlanePoint from, PlanePoint to) { return {from.x, from.y, to.x, to.y}; }
  double length_m(PlanePoint from, PlanePoint to) const {
    const auto found = lengths_m_.find(key(from, to));
    return found == lengths_m_.end() ? 0 : found->second;
  }

  std::map<std::array<double, 4>, double> lengths_m_;
};

bool looks_like_a_gap(const ChainEnd& a, const ChainEnd& b) {
  const double gap_m = distance(a.at, b.at);
  const bool is_island = a.chain == b.chain && signed_area(*a.chain) > 0;
  if (gap_m < (is_island ? kIslandGapShare : kSmallGapShare) * std::min(a.chain_length_m, b.chain_length_m)) {
    return true;
  }
  const PlanePoint across = unit(b.at - a.at);
  return a.is_last != b.is_last && dot(a.heading(gap_m), across) > kLeastFacingCosine &&
         dot(b.heading(gap_m), across) < -kLeastFacingCosine;
}

class SeaMaker {
 public:
  SeaMaker(const Extent& domain, std::optional<Extent> bounds)
      : frame_(frame_among(outline_of(domain))),
        domain_(domain, frame_),
        has_bounds_(bounds),
        cut_(bounds.value_or(domain), frame_) {}

  Sea make(std::span<const SurfaceLine> coast, const SurfaceLine& cut_ends, const Mosaic& elevation) {
    std::vector<Ring> lines;
    for (const SurfaceLine& line : coast) {
      lines.push_back(in_plane(line, frame_));
    }
    cut_ends_ = in_plane(cut_ends, frame_);
    const Votes votes(lines);
    std::vector<Ring> chains = joined(std::move(lines));
    const int loose_ends = count_loose_ends(chains);
    chains = with_gaps_bridged(
        std::move(chains), [&](const ChainEnd& end) { return is_at_cut(end); },
        [&](const ChainEnd& a, const ChainEnd& b) { return gap_cost(a, b); });
    Polygons sea = regions_of(chains);
    std::erase_if(sea, [&](const Rings& region) { return !votes.is_sea(region); });
    sea = maker_.combined(maker_.repaired(std::move(sea)), SetOperation::kIntersection, {{domain_.ring()}});
    if (count_loose_ends(chains) > 0 || has_bounds_) {
      sea = follow_sea_level(std::move(sea), {chains, domain_, has_bounds_ ? &cut_ : nullptr}, frame_,
                             elevation);
    }
    return {on_surface(sea, frame_), loose_ends};
  }

 private:
  int count_loose_ends(std::span<const Ring> chains) const {
    int count = 0;
    for (const Ring& chain : chains) {
      for (const PlanePoint end : {chain.front(), chain.back()}) {
        count += !is_closed(chain) && domain_.depth_m(end) > 0 ? 1 : 0;
      }
    }
    return count;
  }

  bool is_at_cut(const ChainEnd& end) const {
    const bool lacks_next_node = std::ranges::count(cut_ends_, end.at) > 0;
    return cut_.depth_m(end.at) <
           (lacks_next_node ? std::max(kNearCutM, 4 * end.longest_segment_m) : kNearCutM);
  }

  std::optional<double> gap_cost(const ChainEnd& a, const ChainEnd& b) const {
    if (a.is_at_cut && b.is_at_cut) {
      return std::nullopt;
    }
    const double gap_m = distance(a.at, b.at);
    const bool is_nearer_than_cut =
        has_bounds_ && a.is_last != b.is_last && gap_m < std::min(cut_.depth_m(a.at), cut_.depth_m(b.at));
    return is_nearer_than_cut || looks_like_a_gap(a, b) ? std::optional(gap_m) : std::nullopt;
  }

  // The parts of the plane that the chains divide it into, once their ends have been carried off the terrain.
  Polygons regions_of(std::vector<Ring> chains) const {
    double radius_m = 0;
    for (const PlanePoint& point : domain_.ring()) {
      radius_m = std::max(radius_m, length(point) + kSeaBeyondTerrainM);
    }
    extend_ends(chains, 4 * radius_m, &cut_, [&](const ChainEnd& end) {
      return is_at_cut(end) ? cut_.outward(end.at) : end.heading(end.chain_length_m / 2);
    });
    chains.push_back({{-radius_m, -radius_m},
                      {radius_m, -radius_m},
                      {radius_m, radius_m},
                      {-radius_m, radius_m},
                      {-radius_m, -radius_m}});
    return maker_.faces(chains);
  }

  Frame frame_;
  CutLine domain_;
  bool has_bounds_;
  CutLine cut_;  // The extract's edge, or else the domain's.
  Ring cut_ends_;
  AreaMaker maker_;
};

}  // namespace

std::vector<Sea> make_sea(const Coastline& coastline, std::span<const Extent> bounds, const Extent& terrain,
                          const Mosaic& elevation) {
  const Extent around_terrain = grown(terrain, kSeaBeyondTerrainM);
  const std::vector<SurfaceLine> coast = parts_within(coastline.lines, around_terrain);
  SurfaceLine points;
  for (const SurfaceLine& line : coast) {
    points.insert(points.end(), line.begin(), line.end());
  }
  if (points.empty()) {
    return {};
  }
  if (Box::around(points).radius_m() > kMaxFeatureRadiusM / 2) {
    std::vector<Sea> parts;
    for (const Extent& half : halves_of(terrain)) {
      std::ranges::move(make_sea(coastline, bounds, half, elevation), std::back_inserter(parts));
    }
    return parts;
  }
  const Extent coast_extent = extent_of(points);
  const Extent domain =
      overlap_of(around_terrain, grown(coast_extent, kFarthestFromCoastM)).value_or(around_terrain);
  const auto declared = CutLine::bounds_near(bounds, coast_extent);
  return {SeaMaker(domain, declared ? overlap_of(*declared, domain) : std::nullopt)
              .make(coast, coastline.cut_ends, elevation)};
}

}  // namespace overland
