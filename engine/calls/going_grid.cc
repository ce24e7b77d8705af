#include "engine/calls/going_grid.h"

#include <fmt/core.h>

#include "engine/engine.h"
#include "engine/wire/read_request.h"
#include "engine/wire/write_layout.h"
#include "planner/costmap/world_resolution.h"
#include "planner/going.h"
#include "terrain/geo/cells.h"
#include "terrain/geo/extent_in_plane.h"

namespace overland {
namespace {

static_assert(static_cast<int>(GoingClass::kNoGo) == v1::GOING_CLASS_NO_GO);

constexpr double kMostCells = 100'000'000;
// One part holds a tile's height of rows, at five bytes a cell, and gRPC's clients accept 4 MB.
constexpr int kMostColumns = 25'000;
// The costmap is made afresh after this many tiles, so that a wide map holds little of it.
constexpr int kTilesInAMap = 64;

Extent read_extent(const v1::Extent& extent, const RequestPath& at) {
  const Extent read{.south_deg = (at / "south_deg").within(extent.south_deg(), -90, 90),
                    .west_deg = (at / "west_deg").within(extent.west_deg(), -180, 180),
                    .north_deg = (at / "north_deg").within(extent.north_deg(), -90, 90),
                    .east_deg = (at / "east_deg").within(extent.east_deg(), -180, 180)};
  if (read.north_deg <= read.south_deg || read.width_deg() == 0) {
    at.fail("holds no ground; give a north_deg above its south_deg, and an east_deg other than its west_deg");
  }
  return read;
}

// What is mapped, and the cells that it is mapped in.
struct Sheet {
  Worlds::Pinned served;
  Mover mover;
  Geodetic origin;
  Grid grid;
  double slow_below_kmh = 0;
  Window cells;  // Rows count from the south.

  TileIndex first_tile() const { return TileIndex::of({cells.column, cells.row}); }
  TileIndex last_tile() const { return TileIndex::of({cells.end_column() - 1, cells.end_row() - 1}); }
};

Window cells_over(const Extent& extent, const Grid& grid, const RequestPath& top) {
  const Frame frame(middle_of(extent), 0);
  for (const double latitude_deg : {extent.south_deg, extent.north_deg}) {
    if (distance(to_surface({latitude_deg, extent.west_deg}), frame.origin()) > kFarthestGoalM) {
      (top / "extent").fail("the map would be over 800 km from corner to corner; give a smaller extent");
    }
  }
  const PlaneBox box = box_of(extent, frame);
  const GridIndex least = grid.cell(box.min);
  const GridIndex most = grid.cell(box.max);
  const Window cells{least.x, least.y, most.x - least.x + 1, most.y - least.y + 1};
  if (cells.columns > kMostColumns || static_cast<double>(cells.size()) > kMostCells) {
    (top / "cell_size_m")
        .fail(fmt::format("{:g} m makes {} by {} cells, over the limit of {} across or {:.0f} in all; give "
                          "larger cells or a smaller extent",
                          grid.spacing_m(), cells.columns, cells.rows, kMostColumns, kMostCells));
  }
  return cells;
}

double read_slow_below_kmh(v1::GetGoingGridRequest request, const ServedWorld& served) {
  const RequestPath top;
  request.clear_conditions();
  request.clear_overlay();
  // Worked out in any case, so that a bad metric is refused before the first message.
  const double usual_kmh =
      usual_slow_below_kmh(*served.world, served.metrics, read_mover(request, served, top));
  return request.has_slow_below_kmh()
             ? (top / "slow_below_kmh").within(request.slow_below_kmh(), 0, kFastestKmh)
             : usual_kmh;
}

Sheet read_sheet(const v1::GetGoingGridRequest& request, Engine& engine) {
  const RequestPath top;
  const Worlds::Pinned served = engine.worlds().find(request.world());
  Mover mover = read_mover(request, *served, top);
  use_kept_overlay(request.overlay_hash(), engine.overlays(), top, mover);
  refuse_windows(mover, top, "a going map has no clock");
  const Extent extent =
      request.has_extent() ? read_extent(request.extent(), top / "extent") : served->world->report().extent;
  const Geodetic origin = middle_of(extent);
  const Grid grid(
      request.has_cell_size_m()
          ? (top / "cell_size_m").within(request.cell_size_m(), kMinNodeSpacingM, kMaxNodeSpacingM)
          : resolution_for_world({}, *served->world, Frame(origin, 0)).node_spacing_m);
  return {served,
          std::move(mover),
          origin,
          grid,
          read_slow_below_kmh(request, *served),
          cells_over(extent, grid, top)};
}

v1::GetGoingGridResponse map_row_of_tiles(const Sheet& sheet, int tile_row, const Control& control) {
  const Window band =
      sheet.cells.within({sheet.cells.column, tile_row * kTileSide, sheet.cells.columns, kTileSide});
  v1::GetGoingGridResponse part;
  part.set_first_row(sheet.cells.end_row() - band.end_row());
  part.mutable_speeds_kmh()->Resize(static_cast<int>(band.size()), 0);
  std::string& classes = *part.mutable_classes();
  classes.resize(band.size());
  std::optional<GoingMap> map;
  for (TileIndex tile{sheet.first_tile().x, tile_row}; tile.x <= sheet.last_tile().x; ++tile.x) {
    throw_if_stopped(control);
    if (control.on_progress) {
      control.on_progress({});
    }
    if ((tile.x - sheet.first_tile().x) % kTilesInAMap == 0) {
      map.emplace(*sheet.served->world, sheet.served->metrics, sheet.mover, Frame(sheet.origin, 0),
                  sheet.grid.spacing_m(), sheet.slow_below_kmh);
    }
    const GoingTile going = map->tile(tile);
    const Window of_tile{tile.x * kTileSide, tile.y * kTileSide, kTileSide, kTileSide};
    of_tile.within(band).for_each([&](int column, int row) {
      const GoingCell& cell = going[of_tile.index(column, row)];
      const std::size_t index = band.index(column, band.row + band.end_row() - 1 - row);
      part.set_speeds_kmh(static_cast<int>(index), cell.speed_kmh);
      classes[index] = static_cast<char>(cell.going_class);
    });
  }
  return part;
}

}  // namespace

Reply<void> get_going_grid(const v1::GetGoingGridRequest& request, Work& work,
                           Stream<v1::GetGoingGridResponse> stream) {
  const auto sheet = std::make_shared<const Sheet>(read_sheet(request, work.engine));
  v1::GetGoingGridResponse heading;
  const Window& cells = sheet->cells;
  write_layout(sheet->origin, sheet->grid.point({cells.column, cells.end_row()}), sheet->grid.spacing_m(),
               cells.columns, cells.rows, *heading.mutable_layout());
  heading.set_world_version(sheet->served->world->version());
  heading.set_slow_below_kmh(sheet->slow_below_kmh);
  stream.for_each(
      sheet->last_tile().y + 1 - sheet->first_tile().y,
      [sheet, stream](std::size_t part, Work& own) -> Reply<void> {
        stream.write(map_row_of_tiles(*sheet, sheet->last_tile().y - static_cast<int>(part), own.control));
        return {};
      });
  stream.write(heading);
  return {};
}

}  // namespace overland
