#include "terrain/elevation/layer_sampler.h"

#include <cmath>
#include <cstring>
#include <tuple>

#include "base/vectorised.h"

namespace overland {

namespace {

// A line this long is straight among the cells, to about a millimetre.
constexpr double kStraightM = 200;
// Cells in degrees narrow to nothing at a pole, where the ground gains no detail by it.
constexpr double kMaxCellAspect = 16;
// Of doubles, in the widest vector.
constexpr std::size_t kLanes = 8;

}  // namespace

// Spots as arrays, for vector instructions.
struct LayerSampler::Spots {
  alignas(64) std::array<int, kBatch + kLanes> column;
  alignas(64) std::array<int, kBatch + kLanes> row;
  alignas(64) std::array<float, kBatch + kLanes> across;
  alignas(64) std::array<float, kBatch + kLanes> down;

  Spot get(std::size_t i) const { return {column[i], row[i], across[i], down[i]}; }
  void set(std::size_t i, const Spot& spot) {
    column[i] = spot.column;
    row[i] = spot.row;
    across[i] = spot.across;
    down[i] = spot.down;
  }
};

LayerSampler::LayerSampler(const Mosaic& mosaic, std::size_t layer, const Frame& frame)
    : mosaic_(&mosaic), layer_(layer), frame_(&frame), map_(mosaic.layers()[layer].raster_layer, frame) {}

void LayerSampler::load(PageKey key, Slot& slot) {
  slot.page = mosaic_->page(layer_, key);
  slot.key = key;
  slot.values = slot.page->values.data();
  has_met_apron_ = has_met_apron_ || !slot.page->weights.empty();
}

// Nearly always the first point's patch holds them all. Any that it does not are done again.
void LayerSampler::locate(std::span<const PlanePoint> points, Spots& spots) {
  const Patch& first = map_.patch_at(points.front());
  std::size_t inside = 0;
  vectorised([&] {
    const Patch patch = first;
    const PlanePoint* const point = points.data();
    const std::size_t count = points.size();
    Spots& out = spots;
    std::size_t held = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const PlanePoint p{point[i].x, point[i].y};
      out.set(i, Spot::at(patch.cell(p)));
      held += patch.contains(p) ? 1 : 0;
    }
    inside = held;
  });
  if (first.smooth && inside == points.size()) {
    return;
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!first.smooth || !first.contains(points[i])) {
      spots.set(i, Spot::at(map_.cell(points[i])));
    }
  }
}

// Returns whether that is the whole answer: no void or apron has been met.
bool LayerSampler::interpolate(const Spots& spots, std::span<float> heights_m) {
  const std::size_t count = heights_m.size();
  // Neighbouring cells are fetched in pairs, which halves the loads.
  alignas(64) std::array<float, 2 * kBatch> upper;
  alignas(64) std::array<float, 2 * kBatch> lower;
  alignas(64) std::array<int, kBatch> offsets;
  // Zero where a point is on the page of the point before, as nearly all are.
  alignas(64) std::array<int, kBatch> page_turns;
  vectorised([&, count] {
    for (std::size_t i = 0; i < count; ++i) {
      offsets[i] = spots.get(i).offset();
    }
    for (std::size_t i = 1; i < count; ++i) {
      page_turns[i] =
          ((spots.column[i] ^ spots.column[i - 1]) | (spots.row[i] ^ spots.row[i - 1])) & ~(kPageCells - 1);
    }
  });
  // Neighbouring points share lines of cache, so asking ahead for a few brings them all.
  for (std::size_t i = 0; i < count; i += kLanes) {
    if (const PageKey key = spots.get(i).page(); place_for(key).key == key) {
      const float* cell = place_for(key).values + offsets[i];
      __builtin_prefetch(cell);
      __builtin_prefetch(cell + kPageStride);
    }
  }
  page_turns[0] = 1;
  const float* values = nullptr;
  for (std::size_t i = 0; i < count; ++i) {
    if (page_turns[i] != 0) [[unlikely]] {
      values = slot(spots.get(i).page()).values;
    }
    const float* cell = values + offsets[i];
    std::memcpy(&upper[2 * i], cell, 2 * sizeof(float));
    std::memcpy(&lower[2 * i], cell + kPageStride, 2 * sizeof(float));
  }
  int gaps = 0;
  vectorised([&] {
    float* const out = heights_m.data();
    int found = 0;
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = bilinear(upper[2 * i], upper[2 * i + 1], lower[2 * i], lower[2 * i + 1], spots.across[i],
                        spots.down[i]);
      found += std::isnan(out[i]) ? 1 : 0;
    }
    gaps = found;
  });
  return gaps == 0 && !has_met_apron_;
}

bool LayerSampler::sample(std::span<const PlanePoint> points, std::span<float> heights_m,
                          std::span<float> weights) {
  Spots spots;
  locate(points, spots);
  if (interpolate(spots, heights_m.first(points.size()))) {
    return true;
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    weights[i] = 1;
    if (!has_met_apron_ && !std::isnan(heights_m[i])) {
      continue;
    }
    const LayerSample careful = page(spots.get(i).page()).sample(spots.get(i));
    heights_m[i] = careful.height_m;
    weights[i] = careful.weight;
  }
  return false;
}

bool LayerSampler::sample_grid(PlanePoint first, double spacing_m, std::size_t columns,
                               std::span<float> heights_m) {
  const std::size_t rows = heights_m.size() / columns;
  const auto point = [=](std::size_t column, std::size_t row) {
    return PlanePoint{first.x + static_cast<double>(column) * spacing_m,
                      first.y + static_cast<double>(row) * spacing_m};
  };
  const Patch patch = map_.patch_at(first);
  if (has_met_apron_ || !patch.smooth || !patch.contains(point(columns - 1, rows - 1))) {
    return false;
  }
  // Rows are worked out a whole number of vectors long, and each overwrites the excess of the one before.
  const std::size_t padded = (columns + kLanes - 1) / kLanes * kLanes;
  alignas(64) std::array<std::array<double, kBatch>, 6> terms;
  for (std::size_t i = 0; i < padded; ++i) {
    const double u = point(i, 0).x - patch.centre.x;
    std::tie(terms[0][i], terms[1][i], terms[2][i]) = std::tuple_cat(patch.column.at(u));
    std::tie(terms[3][i], terms[4][i], terms[5][i]) = std::tuple_cat(patch.row.at(u));
  }
  Spots spots;
  for (std::size_t done = 0; done < rows; done += kBatch / columns) {
    const std::size_t now = std::min(rows - done, kBatch / columns);
    vectorised([&spots, &terms, patch, point, done, now, columns, padded] {
      for (std::size_t row = 0; row < now; ++row) {
        const double v = point(0, done + row).y - patch.centre.y;
#pragma GCC ivdep
        for (std::size_t i = 0; i < padded; ++i) {
          spots.set(row * columns + i, Spot::at({patch.column.at({terms[0][i], terms[1][i], terms[2][i]}, v),
                                                 patch.row.at({terms[3][i], terms[4][i], terms[5][i]}, v)}));
        }
      }
    });
    if (!interpolate(spots, heights_m.subspan(done * columns, now * columns))) {
      return false;
    }
  }
  return true;
}

bool LayerSampler::reaches_into(const PlaneBox& box) {
  windows_.clear();
  map_.windows_under(box, windows_);
  const RasterLayer& raster_layer = mosaic_->layers()[layer_].raster_layer;
  return std::ranges::any_of(windows_, [&](const Window& window) { return raster_layer.touches(window); });
}

CellSize LayerSampler::cell_size(PlanePoint point) {
  const GridFootprint& footprint = mosaic_->layers()[layer_].raster_layer.first_footprint();
  double width_m = footprint.cell_width_m;
  double height_m = footprint.cell_height_m;
  if (const Patch& patch = map_.patch_at(point); patch.smooth) {
    const auto [next_column, next_row] = patch.cell_sides(point);
    width_m = length(next_column);
    height_m = length(next_row);
  }
  const double long_m = std::max(width_m, height_m);
  return {.short_m = std::max(std::min(width_m, height_m), long_m / kMaxCellAspect), .long_m = long_m};
}

void LayerSampler::creases(const PlaneSegment& line, std::vector<double>& fractions) {
  const double length_m = distance(line.from, line.to);
  CellPoint from = map_.cell(line.from);
  for (double first = 0; first < 1;) {
    // Small patches mean a map that bends fast.
    const double half_m = map_.patch_at(lerp(line.from, line.to, first)).half_m;
    if (half_m == 0) {
      return;
    }
    const double last = std::min(1.0, first + std::min(kStraightM, half_m / 8) / length_m);
    const CellPoint to = map_.cell(lerp(line.from, line.to, last));
    if (!std::isnan(from.column + to.column)) {
      creases_between(from, map_.beside(to, from), first, last, fractions);
    }
    from = to;
    first = last;
  }
}

// The surface creases at whole columns and rows, and ends at halves.
void LayerSampler::creases_between(CellPoint from, CellPoint to, double first, double last,
                                   std::vector<double>& fractions) {
  const SheetPage* const nowhere = SheetPage::nowhere().get();
  for (const auto axis : {&CellPoint::column, &CellPoint::row}) {
    const auto [low, high] = std::minmax(from.*axis, to.*axis);
    const double per_cell = 1 / (to.*axis - from.*axis);
    for (auto half = static_cast<std::int64_t>(std::floor(2 * low)) + 1;
         static_cast<double>(half) <= 2 * high; ++half) {
      const double t = (0.5 * static_cast<double>(half) - from.*axis) * per_cell;
      const Spot spot =
          Spot::at({from.column + t * (to.column - from.column), from.row + t * (to.row - from.row)});
      const SheetPage& here = page(spot.page());
      const double fraction = first + t * (last - first);
      if ((half % 2 == 0 ? &here != nowhere : here.is_at_edge(spot)) && fraction > 0 && fraction < 1) {
        fractions.push_back(fraction);
      }
    }
  }
}

void LayerSampler::outline(const PlaneBox& box, std::vector<PlaneSegment>& segments) {
  const Mosaic::Layer& layer = mosaic_->layers()[layer_];
  Window bounds = layer.raster_layer.bounds().grown(layer.apron_cells + kPageMargin);
  if (const double turn = layer.raster_layer.columns_per_turn();
      turn > 0 && layer.raster_layer.bounds().columns > turn / 2) {
    bounds = bounds.with(bounds.moved(-bounds.columns, 0)).with(bounds.moved(bounds.columns, 0));
  }
  windows_.clear();
  keys_.clear();
  map_.windows_under(box, windows_);
  for (const Window& window : windows_) {
    const Window part = window.within(bounds);
    if (!part.empty()) {
      pages_of(part).for_each([&](int c, int r) { keys_.push_back({c, r}); });
    }
  }
  std::ranges::sort(keys_);
  keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
  for (const PageKey key : keys_) {
    for (const OutlineSegment& edge : page(key).outline) {
      const PlaneSegment segment{frame_->to_plane(edge.from), frame_->to_plane(edge.to)};
      if (PlaneBox::around(segment.from, segment.to).overlaps(box)) {
        segments.push_back(segment);
      }
    }
  }
}

}  // namespace overland
