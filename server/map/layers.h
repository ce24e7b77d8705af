#pragma once

#include <string>

#include "base/control.h"
#include "engine/worlds/worlds.h"
#include "planner/model/request.h"
#include "server/map/picture.h"
#include "server/map/tile.h"

namespace overland {

// What the map page draws a world from. All throw Interrupted when stopped, and Failure.

// Hillshade and contours, transparent where there is no height. A tile that would have to read too many
// cells shows only where the terrain lies.
Picture draw_relief(const World& world, const MapTile& tile, const Control& control);

// Where a mover cannot go off road, and where it can at some headings only.
Picture draw_barred_ground(const ServedWorld& served, const Mover& mover, const MapTile& tile,
                           const Control& control);

// Go, slow-go and no-go ground, as `overland going` classes it, in cells that suit the scale.
Picture draw_going(const ServedWorld& served, const Mover& mover, double slow_below_kmh, const MapTile& tile,
                   const Control& control);

// The ground on which the observers of a mover's overlay would see it.
Picture draw_view(const World& world, const Mover& mover, const MapTile& tile, const Control& control);

// A JSON array of the pieces of features that show at this scale, in the tile's pixels:
// {"type", "level", "id", "name", "oneway", "area", "runs": [[x, y, x, y, ...], ...]}
// "oneway" is 1 if traffic only follows the runs, -1 if it only goes against them, and otherwise 0.
std::string list_features(const World& world, const MapTile& tile, const Control& control);

// Between the slices of a layer's work, lets other jobs have the worker.
inline void give_way(const Control& control) {
  throw_if_stopped(control);
  if (control.on_progress) {
    control.on_progress({});
  }
}

// A layer that is worked out for a mover has a sample for each square of this many pixels a side.
constexpr int kPixelsPerSample = 2;
constexpr int kSamples = MapTile::kSide / kPixelsPerSample;

inline PlanePoint sample_point(const MapTile& tile, int x, int y) {
  return tile.to_plane({kPixelsPerSample * (x + 0.5), kPixelsPerSample * (y + 0.5)});
}

// `colour_at` takes a point of the tile's plane.
template <class ColourAt>
Picture draw_samples(const MapTile& tile, const Control& control, const ColourAt& colour_at) {
  Picture picture(kSamples);
  for (int y = 0; y < kSamples; ++y) {
    give_way(control);
    for (int x = 0; x < kSamples; ++x) {
      picture.at(x, y) = colour_at(sample_point(tile, x, y));
    }
  }
  return picture;
}

// Whether a tile spans few enough elevation cells to be read while someone waits.
bool is_near_enough(const World& world, const MapTile& tile);

}  // namespace overland
