#include "terrain/import/areas/sea_level.h"

#include <algorithm>
#include <cmath>

#include "terrain/geo/cells.h"
#include "terrain/gis/geoid.h"

namespace overland {
namespace {

constexpr int kMostCellsAcross = 256;
constexpr double kSmallestCellM = 30;
// Elevation models give the sea as zero or as its depth. This allows for their differing geoids.
constexpr double kHighestSeaM = 1;
// The elevation is trusted if at least this share of the known sea is at sea level, and of the known land
// above.
constexpr double kLeastAgreement = 0.6;

struct Cell {
  bool is_sea = false;
  bool is_guessed = false;
  bool is_low = false;
  bool is_high = false;  // A cell with no elevation is neither.
};

class SeaGrid {
 public:
  explicit SeaGrid(const Ring& domain) : box_{domain[0], domain[0]} {
    for (const PlanePoint& point : domain) {
      box_ = box_.with(point);
    }
    const PlanePoint size = box_.max - box_.min;
    cell_m_ = std::max(kSmallestCellM, std::max(size.x, size.y) / kMostCellsAcross);
    cells_ = Cells<Cell>(
        {0, 0, 1 + static_cast<int>(size.x / cell_m_), 1 + static_cast<int>(size.y / cell_m_)}, {});
  }

  void read_heights(const Frame& frame, const Mosaic& elevation) {
    std::vector<Geodetic> places;
    std::vector<double> longitudes_deg;
    std::vector<double> latitudes_deg;
    cells_.window.for_each([&](int c, int r) {
      places.push_back(to_geodetic(frame.to_surface(centre(c, r))));
      longitudes_deg.push_back(places.back().longitude_deg);
      latitudes_deg.push_back(places.back().latitude_deg);
    });
    std::vector<double> geoid_m(places.size());
    Geoid::egm96()->heights(longitudes_deg, latitudes_deg, geoid_m);
    const std::vector<float> heights_m = elevation.heights(places);
    for (std::size_t i = 0; i < places.size(); ++i) {
      cells_.values[i].is_low = heights_m[i] - geoid_m[i] <= kHighestSeaM;
      cells_.values[i].is_high = heights_m[i] - geoid_m[i] > kHighestSeaM;
    }
  }

  void mark_sea(const Polygons& sea) {
    for (const Rings& rings : sea) {
      for (const Ring& ring : rings) {
        for (std::size_t i = 1; i < ring.size(); ++i) {
          flip_east_of({ring[i - 1], ring[i]});
        }
      }
    }
  }

  // With no bounds, a place is guessed if the nearest of the coastline is one of its ends.
  void mark_guessed(const KnownCoast& coast) {
    Ring ends;
    Ring along;
    for (const Ring& chain : coast.chains) {
      if (chain.front() != chain.back()) {
        ends.insert(ends.end(), {chain.front(), chain.back()});
      }
      for (const PlanePoint& point : chain) {
        if (along.empty() || distance(along.back(), point) > cell_m_) {
          along.push_back(point);
        }
      }
    }
    cells_.window.for_each([&](int c, int r) {
      const PlanePoint at = centre(c, r);
      const bool is_outside = coast.bounds != nullptr && !is_inside(at, coast.bounds->ring_with_margin());
      const double to_end_m = distance_to(ends, at);
      const double to_coast_m = is_outside || !ends.empty() ? distance_to(along, at) : 0;
      const bool is_past_an_end = to_end_m > cell_m_ && to_end_m <= to_coast_m + 1e-6;
      cells_.at(c, r).is_guessed = is_past_an_end || (is_outside && to_coast_m > 2 * cell_m_);
    });
  }

  bool elevation_agrees() const {
    const auto share = [&](bool is_sea, bool Cell::* expected) {
      double all = 0;
      double agreeing = 0;
      for (const Cell& cell : cells_.values) {
        if (!cell.is_guessed && cell.is_sea == is_sea && (cell.is_low || cell.is_high)) {
          ++all;
          agreeing += cell.*expected ? 1 : 0;
        }
      }
      return agreeing / std::max(all, 1.0);
    };
    return share(true, &Cell::is_low) >= kLeastAgreement && share(false, &Cell::is_high) >= kLeastAgreement;
  }

  // Spreads the known sea over the guessed cells that are low.
  void flood() {
    std::vector<std::pair<int, int>> waiting;
    cells_.window.for_each([&](int c, int r) {
      Cell& cell = cells_.at(c, r);
      cell.is_sea = cell.is_sea && !cell.is_guessed;
      if (cell.is_sea) {
        waiting.emplace_back(c, r);
      }
    });
    while (!waiting.empty()) {
      const auto [column, row] = waiting.back();
      waiting.pop_back();
      Window{column - 1, row - 1, 3, 3}.within(cells_.window).for_each([&](int c, int r) {
        if (Cell& cell = cells_.at(c, r); cell.is_guessed && cell.is_low && !cell.is_sea) {
          cell.is_sea = true;
          waiting.emplace_back(c, r);
        }
      });
    }
  }

  // A rectangle for each run of guessed cells that are, or are not, sea.
  Polygons guessed(bool is_sea) const {
    Polygons runs;
    const auto fits = [&](int c, int r) {
      return cells_.window.contains(c, r) && cells_.at(c, r).is_guessed && cells_.at(c, r).is_sea == is_sea;
    };
    int first = 0;
    cells_.window.for_each([&](int c, int r) {
      first = fits(c - 1, r) ? first : c;
      if (fits(c, r) && !fits(c + 1, r)) {
        runs.push_back({{corner(first, r), corner(c + 1, r), corner(c + 1, r + 1), corner(first, r + 1),
                         corner(first, r)}});
      }
    });
    return runs;
  }

 private:
  PlanePoint corner(int column, int row) const {
    return box_.min + cell_m_ * PlanePoint{1.0 * column, 1.0 * row};
  }
  PlanePoint centre(int column, int row) const {
    return corner(column, row) + PlanePoint{cell_m_ / 2, cell_m_ / 2};
  }

  static double distance_to(const Ring& points, PlanePoint from) {
    double least = HUGE_VAL;
    for (const PlanePoint& point : points) {
      least = std::min(least, dot(point - from, point - from));
    }
    return std::sqrt(least);
  }

  // Doing this for every edge fills polygons by the even-odd rule.
  void flip_east_of(const PlaneSegment& edge) {
    const auto first_after = [&](double offset_m) {
      return std::max(0, static_cast<int>(std::ceil(offset_m / cell_m_ - 0.5)));
    };
    const int end_row =
        std::min(cells_.window.rows, first_after(std::max(edge.from.y, edge.to.y) - box_.min.y));
    for (int r = first_after(std::min(edge.from.y, edge.to.y) - box_.min.y); r < end_row; ++r) {
      const double x = lerp(edge.from, edge.to, (centre(0, r).y - edge.from.y) / (edge.to.y - edge.from.y)).x;
      for (int c = first_after(x - box_.min.x); c < cells_.window.columns; ++c) {
        cells_.at(c, r).is_sea = !cells_.at(c, r).is_sea;
      }
    }
  }

  PlaneBox box_;
  double cell_m_ = 0;
  Cells<Cell> cells_{{}, {}};
};

}  // namespace

Polygons follow_sea_level(Polygons sea, const KnownCoast& coast, const Frame& frame,
                          const Mosaic& elevation) {
  SeaGrid grid(coast.domain.ring());
  grid.mark_sea(sea);
  grid.mark_guessed(coast);
  if (grid.guessed(true).empty() && grid.guessed(false).empty()) {
    return sea;
  }
  grid.read_heights(frame, elevation);
  if (!grid.elevation_agrees()) {
    return sea;
  }
  grid.flood();
  const AreaMaker maker;
  sea = maker.combined(sea, SetOperation::kDifference, maker.repaired(grid.guessed(false)));
  return maker.combined(sea, SetOperation::kUnion, maker.repaired(grid.guessed(true)));
}

}  // namespace overland
