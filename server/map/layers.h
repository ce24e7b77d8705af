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

// Whether a tile spans few enough elevation cells to be read while someone waits.
bool is_near_enough(const World& world, const MapTile& tile);

}  // namespace overland
