#include "terrain/gaps.h"

#include <algorithm>
#include <array>
#include <optional>

#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

constexpr double kWidestM = 100;
constexpr double kNarrowestM = 0.5;
constexpr double kHalfLineM = 2;

bool can_bound_a_gap(Kind kind) {
  return kind == Kind::kBarrier || kind == Kind::kRiver || kind == Kind::kWater || kind == Kind::kBuilding;
}

// The nearest point of any bound that lies ahead of or beside the end of a line, which is the frame's origin.
// Empty if there is none, or if the line runs right up to another feature.
std::optional<PlanePoint> far_side(const Features& features, FeatureIndex line, const Frame& frame,
                                   PlanePoint ahead) {
  constexpr double kBesideCosine = -0.1;
  std::vector<Piece> pieces;
  features.pieces_in(Box::around(frame.origin(), kWidestM), false, pieces);
  std::erase_if(pieces,
                [&](const Piece& piece) { return !can_bound_a_gap(features.all()[piece.feature].kind); });
  std::optional<PlanePoint> nearest;
  for (const Piece& piece : pieces) {
    for (std::uint32_t i = 1; i < piece.vertices.size(); ++i) {
      if (std::ranges::binary_search(piece.run_ends, i)) {
        continue;
      }
      const PlaneSegment side{frame.to_plane(piece.vertices[i - 1]), frame.to_plane(piece.vertices[i])};
      const PlanePoint foot = lerp(side.from, side.to, nearest_fraction(side, {}));
      const double gap_m = length(foot);
      if (gap_m < kNarrowestM && piece.feature != line) {
        return std::nullopt;
      }
      if (gap_m >= kNarrowestM && gap_m < (nearest ? length(*nearest) : kWidestM) &&
          dot(foot, ahead) > kBesideCosine * gap_m) {
        nearest = foot;
      }
    }
  }
  return nearest;
}

}  // namespace

Gaps::Gaps(const Features& features, const Network& network) {
  std::vector<Box> boxes;
  for (VertexIndex end = 0; end < network.vertices().size(); ++end) {
    const std::span<const SegmentIndex> segments = network.segments_at(end);
    const FeatureIndex line = network.segments()[segments.front()].feature;
    if (segments.size() != 1 || !can_bound_a_gap(features.all()[line].kind)) {
      continue;
    }
    const Frame frame(to_geodetic(network.vertices()[end].position), 0);
    const PlanePoint behind =
        frame.to_plane(network.vertices()[network.other_end(segments.front(), end)].position);
    if (const std::optional<PlanePoint> side = far_side(features, line, frame, -1 * unit(behind))) {
      const PlanePoint through = kHalfLineM * to_the_right(unit(*side));
      const Opening& gap = gaps_.emplace_back(Opening{frame.to_surface(0.5 * *side - through),
                                                      frame.to_surface(0.5 * *side + through),
                                                      static_cast<float>(length(*side))});
      boxes.push_back(Box::around(std::array{gap.from, gap.to}));
    }
  }
  index_ = BoxIndex(boxes);
}

}  // namespace overland
