#pragma once

#include <array>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "terrain/elevation/cell_map.h"
#include "terrain/elevation/mosaic.h"
#include "terrain/geo/frame.h"

namespace overland {

// One layer of a mosaic as seen from a plane. It holds on to the pages last used, so that most points need
// no lock. Serves one thread at a time, and throws Failure if a file cannot be read.
class LayerSampler {
 public:
  static constexpr std::size_t kBatch = 256;

  LayerSampler(const Mosaic& mosaic, std::size_t layer, const Frame& frame);

  LayerSample sample(PlanePoint point) {
    const Spot spot = Spot::at(map_.cell(point));
    return page(spot.page()).sample(spot);
  }
  float nearest(PlanePoint point) {
    const Spot spot = Spot::at(map_.cell(point));
    return page(spot.page()).nearest(spot);
  }

  float value(int column, int row) {
    const Spot spot{column, row};
    return page(spot.page()).nearest(spot);
  }
  CellMap& map() { return map_; }

  // The heights that sample() gives, for 1 to kBatch points. Returns true if all their weights are 1, and
  // otherwise writes the weights too.
  bool sample(std::span<const PlanePoint> points, std::span<float> heights_m, std::span<float> weights);

  // The same for a grid, more quickly: rows of `columns` points, up to kBatch of those. Returns false,
  // leaving the heights unspecified, unless one smooth patch holds the grid and all its weights are 1.
  bool sample_grid(PlanePoint first, double spacing_m, std::size_t columns, std::span<float> heights_m);

  bool reaches_into(const PlaneBox& box);
  CellSize cell_size(PlanePoint point);
  // As ElevationSampler's, but in no order.
  void creases(const PlaneSegment& line, std::vector<double>& fractions);
  void outline(const PlaneBox& box, std::vector<PlaneSegment>& segments);

 private:
  static constexpr int kSlotsAcross = 8;
  struct Slot {
    PageKey key{std::numeric_limits<int>::min(), 0};
    const float* values = nullptr;
    std::shared_ptr<const SheetPage> page;
  };
  struct Spots;

  Slot& place_for(PageKey key) {
    return slots_[(key.row & (kSlotsAcross - 1)) * kSlotsAcross + (key.column & (kSlotsAcross - 1))];
  }
  const Slot& slot(PageKey key) {
    Slot& found = place_for(key);
    if (found.key != key) [[unlikely]] {
      load(key, found);
    }
    return found;
  }
  const SheetPage& page(PageKey key) { return *slot(key).page; }
  [[gnu::noinline]] void load(PageKey key, Slot& slot);
  void locate(std::span<const PlanePoint> points, Spots& spots);
  bool interpolate(const Spots& spots, std::span<float> heights_m);
  void creases_between(CellPoint from, CellPoint to, double first, double last,
                       std::vector<double>& fractions);

  const Mosaic* mosaic_;
  std::size_t layer_;
  const Frame* frame_;
  CellMap map_;
  std::array<Slot, std::size_t{kSlotsAcross} * kSlotsAcross> slots_;
  bool has_met_apron_ = false;
  std::vector<Window> windows_;
  std::vector<PageKey> keys_;
};

}  // namespace overland
