#pragma once

#include <memory>
#include <span>
#include <vector>

#include "terrain/elevation/page.h"
#include "terrain/elevation/page_cache.h"
#include "terrain/elevation/raster_layer.h"

namespace overland {

// Raster files of any CRS and resolution as one surface: sheets, finest first, paged through a cache.
// Thread-safe. Whatever reads a page throws Failure if a file cannot be read.
class Mosaic {
 public:
  Mosaic(std::span<const std::shared_ptr<const GridFile>> files, std::shared_ptr<PageCache> cache);
  ~Mosaic();
  Mosaic(const Mosaic&) = delete;
  Mosaic& operator=(const Mosaic&) = delete;

  struct Layer {
    RasterLayer raster_layer;
    int apron_cells = 0;  // Zero if no coarser sheet is near.
    Sphere reach;         // Holds the sheet and its apron.
  };
  std::span<const Layer> layers() const { return layers_; }
  std::size_t cell_count() const;

  std::shared_ptr<const SheetPage> page(std::size_t layer, PageKey key) const;

  // By exact transformations, from this layer and coarser ones. NaN where they have no ground.
  std::vector<float> heights(std::span<const Geodetic> places, std::size_t first_layer = 0) const;

 private:
  std::shared_ptr<const SheetPage> make_page(std::size_t layer, PageKey key) const;

  std::vector<Layer> layers_;
  std::shared_ptr<PageCache> cache_;
};

}  // namespace overland
