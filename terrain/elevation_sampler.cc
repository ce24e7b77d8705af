#include "terrain/elevation_sampler.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/vectorised.h"
#include "terrain/elevation/layer_sampler.h"
#include "terrain/geo/plane_geometry.h"
#include "terrain/world_parts.h"

namespace overland {
namespace {

constexpr std::size_t kBatch = LayerSampler::kBatch;
// Each view pins up to 64 pages.
constexpr std::size_t kMaxViews = 8;
// How far to each side of a sheet's outline we look for another sheet's ground.
constexpr double kProbeM = 0.02;

}  // namespace

// A mosaic's layers, each seen through a view that is made when first needed.
class ElevationSampler::Layers {
 public:
  Layers(const Mosaic& mosaic, const Frame& frame) : mosaic_(&mosaic), frame_(frame) {
    for (const Mosaic::Layer& layer : mosaic.layers()) {
      const PlanePoint centre = frame.to_plane(layer.reach.centre);
      layers_.push_back({.reach = PlaneBox{centre, centre}.grown(layer.reach.radius_m)});
    }
  }

  std::size_t size() const { return layers_.size(); }
  bool may_reach(std::size_t layer, const PlaneBox& box) const { return layers_[layer].reach.overlaps(box); }

  std::size_t finest_for(const PlaneBox& box) const {
    std::size_t layer = 0;
    while (layer + 1 < size() && !may_reach(layer, box)) {
      ++layer;
    }
    return layer;
  }

  // Good until the next call.
  LayerSampler& view(std::size_t layer) {
    if (!layers_[layer].view) [[unlikely]] {
      open(layer);
    }
    return *layers_[layer].view;
  }

  float height_m(PlanePoint point, std::size_t first) {
    for (std::size_t layer = first; layer < size(); ++layer) {
      if (!layers_[layer].reach.contains(point)) {
        continue;
      }
      const LayerSample sample = view(layer).sample(point);
      if (sample.weight == 1) {
        return sample.height_m;
      }
      if (sample.weight > 0) {
        return sample.over(height_m(point, layer + 1));
      }
    }
    return kVoidCell;
  }

  // Up to kBatch points.
  void heights(std::span<const PlanePoint> points, std::span<float> heights_m) {
    // The batch goes to the layer that most likely serves it. Points that need more are done one by one.
    PlaneBox box{points.front(), points.front()};
    for (const PlanePoint& point : points.first(size() > 1 ? points.size() : 0)) {
      box = box.with(point);
    }
    const std::size_t layer = finest_for(box);
    std::array<float, kBatch> weights;
    if (view(layer).sample(points, heights_m, weights)) {
      return;
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (weights[i] < 1) {
        heights_m[i] = LayerSample{heights_m[i], weights[i]}.over(height_m(points[i], layer + 1));
      }
    }
  }

  // The finest layer's that has one. Else kVoidCell if any layer has the cell, and kAbsentCell if none does.
  float nearest(PlanePoint point) {
    float result = kAbsentCell;
    for (std::size_t layer = 0; layer < size() && std::isnan(result); ++layer) {
      if (!layers_[layer].reach.contains(point)) {
        continue;
      }
      if (const float value = view(layer).nearest(point); !is_absent(value)) {
        result = value;
      }
    }
    return result;
  }

  void creases(const PlaneSegment& line, std::size_t except, std::vector<double>& fractions) {
    const auto before = std::ssize(fractions);
    for (std::size_t layer = 0; layer < size(); ++layer) {
      if (layer != except && may_reach(layer, PlaneBox::around(line.from, line.to))) {
        view(layer).creases(line, fractions);
      }
    }
    std::sort(fractions.begin() + before, fractions.end());
  }

  // Appends the parts of a layer's outline that no other layer's ground covers.
  void add_uncovered(const PlaneSegment& edge, std::size_t layer, std::vector<PlaneSegment>& outline) {
    std::vector<double> cuts{0};
    creases(edge, layer, cuts);
    cuts.push_back(1);
    const PlanePoint along = edge.to - edge.from;
    const PlanePoint aside = (kProbeM / length(along)) * PlanePoint{-along.y, along.x};
    bool continues = false;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      const PlanePoint middle = lerp(edge.from, edge.to, (cuts[i - 1] + cuts[i]) / 2);
      const bool bare = std::isnan(height_m(middle + aside, 0) + height_m(middle - aside, 0));
      if (bare && !continues) {
        outline.push_back({.from = lerp(edge.from, edge.to, cuts[i - 1])});
      }
      if (bare) {
        outline.back().to = lerp(edge.from, edge.to, cuts[i]);
      }
      continues = bare;
    }
  }

 private:
  struct Layer {
    PlaneBox reach;
    std::unique_ptr<LayerSampler> view;
  };

  void open(std::size_t layer) {
    if (opened_.size() == kMaxViews) {
      layers_[opened_.front()].view.reset();
      opened_.erase(opened_.begin());
    }
    layers_[layer].view = std::make_unique<LayerSampler>(*mosaic_, layer, frame_);
    opened_.push_back(layer);
  }

  const Mosaic* mosaic_;
  Frame frame_;
  std::vector<Layer> layers_;
  std::vector<std::size_t> opened_;  // Oldest first.
};

ElevationSampler::ElevationSampler(const World& world, const Frame& frame)
    : ground_(std::make_unique<Layers>(*world.parts().elevation, frame)) {
  for (const auto& raster : world.parts().rasters) {
    rasters_.push_back(std::make_unique<Layers>(*raster, frame));
  }
}

ElevationSampler::ElevationSampler(ElevationSampler&&) noexcept = default;
ElevationSampler& ElevationSampler::operator=(ElevationSampler&&) noexcept = default;
ElevationSampler::~ElevationSampler() = default;

double ElevationSampler::height_m(PlanePoint point) { return ground_->height_m(point, 0); }

void ElevationSampler::heights(std::span<const PlanePoint> points, std::span<float> heights_m) {
  for (std::size_t first = 0; first < points.size(); first += kBatch) {
    const std::size_t count = std::min(kBatch, points.size() - first);
    ground_->heights(points.subspan(first, count), heights_m.subspan(first, count));
  }
}

void ElevationSampler::grid_heights(PlanePoint first, double spacing_m, int columns,
                                    std::span<float> heights_m) {
  if (heights_m.empty()) {
    return;
  }
  const auto across = static_cast<std::size_t>(columns);
  const std::size_t rows = (heights_m.size() + across - 1) / across;
  const PlanePoint last = first + spacing_m * PlanePoint{1.0 * columns, static_cast<double>(rows)};
  if (across <= kBatch && rows * across == heights_m.size() &&
      ground_->view(ground_->finest_for({first, last})).sample_grid(first, spacing_m, across, heights_m)) {
    return;
  }
  grid_.resize(rows * across);
  vectorised([&] {
    const PlanePoint origin = first;
    const double step_m = spacing_m;
    const int count = columns;
    for (std::size_t row = 0; row < rows; ++row) {
      PlanePoint* const point = &grid_[row * across];
      const double y = origin.y + static_cast<double>(row) * step_m;
      for (int i = 0; i < count; ++i) {
        point[i] = {origin.x + i * step_m, y};
      }
    }
  });
  heights(std::span(grid_).first(heights_m.size()), heights_m);
}

bool ElevationSampler::covers(PlanePoint point) {
  return !is_absent(ground_->nearest(point)) || !std::isnan(height_m(point));
}

CellSize ElevationSampler::cell_size(const PlaneBox& box) {
  std::size_t layer = 0;
  while (layer + 1 < ground_->size() &&
         !(ground_->may_reach(layer, box) && ground_->view(layer).reaches_into(box))) {
    ++layer;
  }
  return ground_->view(layer).cell_size(box.centre());
}

void ElevationSampler::creases(const PlaneSegment& line, std::vector<double>& fractions) {
  ground_->creases(line, ground_->size(), fractions);
}

void ElevationSampler::void_outline(const PlaneBox& box, std::vector<PlaneSegment>& outline) {
  for (std::size_t layer = 0; layer < ground_->size(); ++layer) {
    if (!ground_->may_reach(layer, box)) {
      continue;
    }
    std::vector<PlaneSegment> own;
    ground_->view(layer).outline(box, ground_->size() == 1 ? outline : own);
    for (const PlaneSegment& edge : own) {
      ground_->add_uncovered(edge, layer, outline);
    }
  }
}

void ElevationSampler::raster_values(std::size_t raster, std::span<const PlanePoint> points,
                                     std::span<float> values) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    values[i] = rasters_[raster]->nearest(points[i]);
  }
}

std::vector<CellSide> ElevationSampler::raster_outline(std::size_t raster, const PlaneBox& box,
                                                       const std::function<int(float)>& class_of) {
  Layers& layers = *rasters_[raster];
  std::vector<CellSide> sides;
  for (std::size_t layer = 0; layer < layers.size(); ++layer) {
    if (layers.may_reach(layer, box)) {
      add_cell_sides(layers.view(layer), box, class_of, layers.size() == 1, sides);
    }
  }
  // A layer's own outline may be hidden by a finer layer, or have another layer's cells beyond it.
  const auto is_hidden = [&](const CellSide& side) {
    const PlanePoint middle = lerp(side.segment.from, side.segment.to, 0.5);
    const PlanePoint aside = kProbeM * to_the_right(unit(side.segment.to - side.segment.from));
    const auto [least, greatest] =
        std::minmax({class_of(layers.nearest(middle - aside)), class_of(layers.nearest(middle + aside))});

    return least != 0 || greatest == 0;
  };
  if (layers.size() > 1) {
    std::erase_if(sides, is_hidden);
  }
  return sides;
}

}  // namespace overland
