#include "planner/ground/block.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace overland {
namespace {

void bin_outlines(Block& block, const Grid& grid, double clearance_m) {
  std::vector<std::pair<int, std::uint32_t>> entries;
  block.bin_ends.assign(kPaddedNodes, 0);
  for (std::uint32_t i = 0; i < block.outlines.size(); ++i) {
    const Outline& outline = block.outlines[i];
    any_square(grid.in_tile(block.tile, outline.segment), outline.reach_m(clearance_m) / grid.spacing_m(), -1,
               kTileSide, [&](int x, int y) {
                 entries.emplace_back(padded_index(x, y), i);
                 ++block.bin_ends[padded_index(x, y)];
                 return false;
               });
  }
  std::exclusive_scan(block.bin_ends.begin(), block.bin_ends.end(), block.bin_ends.begin(), 0U);
  block.binned.resize(entries.size());
  for (const auto& [bin, outline] : entries) {
    block.binned[block.bin_ends[bin]++] = outline;
  }
}

// Water lies over land cover, and the harder going over the easier.
auto precedence(const Surface& surface) {
  return std::tuple(surface.way, surface.going.time_factor, -surface.going.speed_limit_mps, surface.type,
                    surface.cost_factor);
}

std::uint16_t surface_index(Block& block, const Surface& surface) {
  const auto found = std::ranges::find(block.surfaces, precedence(surface), precedence);
  if (found != block.surfaces.end()) {
    return static_cast<std::uint16_t>(found - block.surfaces.begin());
  }
  block.surfaces.push_back(surface);
  return static_cast<std::uint16_t>(block.surfaces.size() - 1);
}

void paint_surfaces(Block& block, const Grid& grid) {
  block.surface_at.assign(kPaddedNodes, 0);
  std::ranges::sort(block.covers, {}, [](const Cover& cover) { return precedence(cover.surface); });
  for (const Cover& cover : block.covers) {
    const std::uint16_t index = surface_index(block, cover.surface);
    cover.shape->paint(grid, block.tile, [&](int first, int last) {
      std::fill(block.surface_at.begin() + first, block.surface_at.begin() + last, index);
    });
  }
  // The dearest zone goes first, so that each node takes one new surface at most.
  std::ranges::sort(block.costly_zones, {}, [](const Cover& zone) { return -zone.surface.cost_factor; });
  for (const Cover& zone : block.costly_zones) {
    zone.shape->paint(grid, block.tile, [&](int first, int last) {
      for (int node = first; node < last; ++node) {
        Surface surface = block.surfaces[block.surface_at[node]];
        surface.cost_factor = std::max(surface.cost_factor, zone.surface.cost_factor);
        block.surface_at[node] = surface_index(block, surface);
      }
    });
  }
}

}  // namespace

void Block::index(const Grid& grid, double clearance_m) {
  if (!outlines.empty()) {
    bin_outlines(*this, grid, clearance_m);
  }
  if (!areas.empty()) {
    inside.assign(kPaddedNodes, 0);
    for (const Obstacle& area : areas) {
      area.shape->paint(grid, tile, [&](int first, int last) {
        std::fill(inside.begin() + first, inside.begin() + last, 1);
      });
    }
  }
  if (!covers.empty() || !costly_zones.empty()) {
    paint_surfaces(*this, grid);
  }
}

std::size_t Block::memory_bytes() const {
  std::size_t bytes = sizeof(Block) + inside.size() + outlines.capacity() * sizeof(Outline) +
                      (bin_ends.size() + binned.size()) * sizeof(std::uint32_t) +
                      surface_at.size() * sizeof(std::uint16_t);
  for (const Shape& shape : shapes) {
    bytes += sizeof(Shape) + sizeof(Cover) + shape.edges().size_bytes();
  }
  return bytes;
}

}  // namespace overland
