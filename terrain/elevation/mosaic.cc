#include "terrain/elevation/mosaic.h"

#include <cmath>

#include "terrain/elevation/feathering.h"
#include "terrain/elevation/outline.h"

namespace overland {
namespace {

// An apron is as wide as the greater of these, within limits in its own cells.
constexpr double kApronM = 100;
constexpr double kApronCoarseCells = 4;
constexpr double kMinApronCells = 6;
constexpr double kMaxApronCells = 128;

bool has_nan(const Cells<float>& cells) {
  return std::ranges::any_of(cells.values, [](float value) { return std::isnan(value); });
}

int apron_cells_of(const Mosaic::Layer& fine, std::span<const Mosaic::Layer> coarser) {
  for (const Mosaic::Layer& coarse : coarser) {
    if (distance(fine.reach.centre, coarse.reach.centre) > fine.reach.radius_m + coarse.reach.radius_m) {
      continue;
    }
    const double width_m = std::max(kApronM, kApronCoarseCells * coarse.raster_layer.cell_m());
    return static_cast<int>(std::clamp(width_m / fine.raster_layer.cell_m(), kMinApronCells, kMaxApronCells));
  }
  return 0;
}

}  // namespace

Mosaic::Mosaic(std::span<const std::shared_ptr<const GridFile>> files, std::shared_ptr<PageCache> cache)
    : cache_(std::move(cache)) {
  for (const auto& file : files) {
    if (std::ranges::none_of(layers_, [&](Layer& layer) { return layer.raster_layer.add(file); })) {
      layers_.push_back({.raster_layer = RasterLayer(file)});
    }
  }
  // Resolutions within a few percent of each other mostly count as equal, and keep the order given.
  std::ranges::stable_sort(layers_, {}, [](const Layer& layer) {
    return std::round(16 * std::log2(layer.raster_layer.cell_m()));
  });
  for (Layer& layer : layers_) {
    layer.reach = layer.raster_layer.sphere();
  }
  if (!files.front()->holds_heights) {
    return;
  }
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    Layer& layer = layers_[i];
    const GridFootprint& footprint = layer.raster_layer.first_footprint();
    layer.apron_cells = apron_cells_of(layer, std::span(layers_).subspan(i + 1));
    layer.reach.radius_m += 2 * layer.apron_cells * std::max(footprint.cell_width_m, footprint.cell_height_m);
  }
}

Mosaic::~Mosaic() {
  for (const Layer& layer : layers_) {
    cache_->forget(&layer);
  }
}

std::size_t Mosaic::cell_count() const {
  std::size_t cells = 0;
  for (const Layer& layer : layers_) {
    for (const RasterLayer::Member& member : layer.raster_layer.members()) {
      cells += member.window.size();
    }
  }
  return cells;
}

std::shared_ptr<const SheetPage> Mosaic::page(std::size_t layer, PageKey key) const {
  auto page = cache_->find(&layers_[layer], key);
  if (!page) {
    page = make_page(layer, key);
    cache_->keep(&layers_[layer], key, page);
  }
  return page;
}

std::shared_ptr<const SheetPage> Mosaic::make_page(std::size_t layer, PageKey key) const {
  const RasterLayer& raster_layer = layers_[layer].raster_layer;
  const int apron_cells = layers_[layer].apron_cells;
  const Window window = key.own_cells().grown(kPageMargin);
  if (!raster_layer.touches(window.grown(apron_cells))) {
    return SheetPage::nowhere();
  }

  SheetPage page;
  Cells<float> cells = raster_layer.read(window);
  if (apron_cells > 0 && has_nan(cells)) {
    cells = raster_layer.read(window.grown(apron_cells + 1));
    const auto coarser = [&](std::span<const CellPoint> points) {
      return heights(raster_layer.places(points), layer + 1);
    };
    page.weights = add_apron(cells, window, apron_cells, coarser).values;
    cells = cells.cropped(window);
  }
  if (has_nan(cells)) {
    page.has_absent = std::ranges::any_of(cells.values, is_absent);
    if (raster_layer.members().front().grid->holds_heights) {
      page.outline = trace_outline(cells, raster_layer);
    }
  }
  page.values = std::move(cells.values);
  return std::make_shared<const SheetPage>(std::move(page));
}

std::vector<float> Mosaic::heights(std::span<const Geodetic> places, std::size_t first_layer) const {
  std::vector<float> result(places.size(), kVoidCell);
  std::vector<Geocentric> points(places.size());
  std::ranges::transform(places, points.begin(), to_surface);
  // Each layer's samples are laid over those of the layers after it, so they are found first and used last.
  std::vector<std::pair<std::size_t, LayerSample>> samples;
  std::vector<bool> settled(places.size(), false);
  for (std::size_t layer = first_layer; layer < layers_.size(); ++layer) {
    const Sphere& reach = layers_[layer].reach;
    std::vector<std::size_t> asked;
    std::vector<Geodetic> asked_places;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (!settled[i] && distance(points[i], reach.centre) <= reach.radius_m) {
        asked.push_back(i);
        asked_places.push_back(places[i]);
      }
    }
    std::vector<CellPoint> cells(asked.size());
    layers_[layer].raster_layer.locate(asked_places, cells);
    std::shared_ptr<const SheetPage> held;
    for (std::size_t i = 0; i < asked.size(); ++i) {
      const Spot spot = Spot::at(cells[i]);
      if (i == 0 || spot.page() != Spot::at(cells[i - 1]).page()) {
        held = page(layer, spot.page());
      }
      samples.emplace_back(asked[i], held->sample(spot));
      settled[asked[i]] = samples.back().second.weight == 1;
    }
  }
  std::ranges::reverse(samples);
  for (const auto& [i, sample] : samples) {
    result[i] = sample.over(result[i]);
  }
  return result;
}

}  // namespace overland
