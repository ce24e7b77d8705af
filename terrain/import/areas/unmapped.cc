#include "terrain/import/areas/unmapped.h"

#include <algorithm>
#include <cmath>

#include "terrain/elevation/grid_file.h"
#include "terrain/import/areas/bounds.h"
#include "terrain/import/areas/sea.h"
#include "terrain/import/draft/pieces.h"

namespace overland {
namespace {

// Unmapped ground may be a whole country, and its edges need not be exact, so its pieces are large.
constexpr double kLongestPieceM = 20'000;
constexpr double kBeyondTerrainM = 100;
constexpr double kNearFeatureM = 1000;

bool is_mapped(std::span<const Extent> mapped, double latitude_deg, double longitude_deg) {
  return std::ranges::any_of(mapped, [&](const Extent& box) {
    return box.contains(latitude_deg, std::remainder(longitude_deg, 360));
  });
}

// The given edges that lie in a range, with its ends and every whole degree.
std::vector<double> divisions(std::vector<double> edges_deg, double from_deg, double to_deg) {
  for (int degree = static_cast<int>(from_deg); degree < to_deg; ++degree) {
    edges_deg.push_back(degree);
  }
  std::erase_if(edges_deg, [&](double edge) { return edge <= from_deg || edge >= to_deg; });
  edges_deg.insert(edges_deg.end(), {from_deg, to_deg});
  std::ranges::sort(edges_deg);
  edges_deg.erase(std::unique(edges_deg.begin(), edges_deg.end()), edges_deg.end());
  return edges_deg;
}

// The boxes' edges divide the extent into cells, each of which is wholly mapped or wholly not.
std::vector<Extent> cells_outside(std::span<const Extent> mapped, const Extent& extent) {
  std::vector<double> latitudes;
  std::vector<double> longitudes;
  for (const Extent& box : mapped) {
    latitudes.insert(latitudes.end(), {box.south_deg, box.north_deg});
    longitudes.insert(longitudes.end(), {box.west_deg, box.east_deg, box.west_deg + 360, box.east_deg + 360});
  }
  latitudes = divisions(latitudes, extent.south_deg, extent.north_deg);
  longitudes = divisions(longitudes, extent.west_deg, extent.west_deg + extent.width_deg());
  std::vector<Extent> cells;
  for (std::size_t row = 1; row < latitudes.size(); ++row) {
    for (std::size_t column = 1; column < longitudes.size(); ++column) {
      const Extent cell{latitudes[row - 1], longitudes[column - 1], latitudes[row], longitudes[column]};
      if (!is_mapped(mapped, (cell.south_deg + cell.north_deg) / 2, (cell.west_deg + cell.east_deg) / 2)) {
        cells.push_back(cell);
      }
    }
  }
  return cells;
}

}  // namespace

void add_unmapped_ground(std::span<const Extent> mapped, const Loading& loading, Draft& draft) {
  if (mapped.empty() || cells_outside(mapped, loading.report.extent).empty()) {
    return;
  }
  // No plan that starts on mapped ground goes further than its plane reaches.
  const auto extent = overlap_of(grown(loading.report.extent, kBeyondTerrainM),
                                 grown(joint_extent({mapped.begin(), mapped.end()}), kFrameReachM));
  const PieceCutter cutter(loading.terrain, kLongestPieceM);
  const FeatureIndex feature = draft.add({.kind = Kind::kUnmapped, .id = "unmapped"}, "unmapped");
  for (const Extent& cell : extent ? cells_outside(mapped, *extent) : std::vector<Extent>()) {
    cutter.add_area(feature, std::vector<std::vector<SurfaceLine>>{{outline_of(cell)}}, draft.pieces);
  }
}

double share_without_features(std::span<const Extent> mapped, const Features& features,
                              const Loading& loading) {
  constexpr int kAcross = 16;
  const Extent& extent = loading.report.extent;
  const double reach_m = std::max(kNearFeatureM, Box::around(outline_of(extent)).radius_m() / kAcross / 2);
  double on_terrain = 0;
  double without = 0;
  std::vector<Piece> pieces;
  Window{0, 0, kAcross, kAcross}.for_each([&](int c, int r) {
    const Geodetic place{std::lerp(extent.south_deg, extent.north_deg, (r + 0.5) / kAcross),
                         extent.west_deg + extent.width_deg() * (c + 0.5) / kAcross};
    if (!loading.terrain.overlaps(Box::around(to_surface(place), 0))) {
      return;
    }
    pieces.clear();
    if (mapped.empty() || is_mapped(mapped, place.latitude_deg, place.longitude_deg)) {
      features.pieces_in(Box::around(to_surface(place), reach_m), true, pieces);
    }
    const auto is_unmapped = [&](const Piece& piece) {
      return features.all()[piece.feature].kind == Kind::kUnmapped;
    };
    const auto is_offshore = [&](const Piece& piece) { return features.all()[piece.feature].id == kSeaId; };
    if (pieces.empty() || !std::ranges::all_of(pieces, is_offshore)) {
      ++on_terrain;
      without += std::ranges::all_of(pieces, is_unmapped) ? 1 : 0;
    }
  });
  return without / std::max(on_terrain, 1.0);
}

}  // namespace overland
