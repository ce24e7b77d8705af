#include "terrain/import/areas/nesting.h"

#include <algorithm>
#include <cmath>

#include "terrain/import/areas/bounds.h"

namespace overland {
namespace {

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

}  // namespace

Polygons nested(std::span<const Ring> outer, std::span<const Ring> inner, std::span<const Ring> unspecified) {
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

}  // namespace overland
