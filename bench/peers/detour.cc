// Recast builds a navigation mesh of a flat map, a voxel to a cell, and Detour finds straightened paths on
// it.
//
//   peer_detour CELLS COLUMNS CELL_M RUNS < TRIPS
//
// CELLS holds a byte for each cell, row after row: 1 if it is open. A trip is the start's column and row,
// then the goal's.
#include <DetourCommon.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/stopwatch.h"

namespace overland::bench {
namespace {

// Detour's y is up.
using Point = std::array<float, 3>;

constexpr int kHeadroom = 3;
constexpr int kMostNodes = 65'535;

// How far, in voxels, an outline may stray from its obstacle. This is the default of Recast's own demo.
constexpr float kOutlineError = 1.3F;

void require(bool succeeded, const char* step) {
  if (!succeeded) {
    throw std::runtime_error(std::string(step) + " failed");
  }
}

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* made, void (*release)(T*)) {
  return {made, release};
}

void build_polygons(const std::string& cells, int columns, rcPolyMesh& polygons) {
  const int count = static_cast<int>(cells.size());
  const int rows = count / columns;
  const Point least{};
  const Point most{static_cast<float>(columns), 10, static_cast<float>(rows)};
  rcContext context(false);
  const auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
  require(rcCreateHeightfield(&context, *solid, columns, rows, least.data(), most.data(), 1, 1),
          "heightfield");
  for (int cell = 0; cell < count; ++cell) {
    if (cells[cell] != 0) {
      require(rcAddSpan(&context, *solid, cell % columns, cell / columns, 0, 1, RC_WALKABLE_AREA, 1), "span");
    }
  }
  const auto open = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
  require(rcBuildCompactHeightfield(&context, kHeadroom, 1, *solid, *open), "compacting");
  require(rcBuildDistanceField(&context, *open) && rcBuildRegions(&context, *open, 0, 0, 400), "regions");
  const auto outlines = owned(rcAllocContourSet(), rcFreeContourSet);
  require(rcBuildContours(&context, *open, kOutlineError, 0, *outlines), "contours");
  require(rcBuildPolyMesh(&context, *outlines, DT_VERTS_PER_POLYGON, polygons), "polygons");
}

void build_mesh(const std::string& cells, int columns, dtNavMesh& mesh) {
  const auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
  build_polygons(cells, columns, *polygons);
  std::fill_n(polygons->flags, polygons->npolys, 1);
  dtNavMeshCreateParams params{};
  params.verts = polygons->verts;
  params.vertCount = polygons->nverts;
  params.polys = polygons->polys;
  params.polyFlags = polygons->flags;
  params.polyAreas = polygons->areas;
  params.polyCount = polygons->npolys;
  params.nvp = polygons->nvp;
  dtVcopy(params.bmin, polygons->bmin);
  dtVcopy(params.bmax, polygons->bmax);
  params.walkableHeight = kHeadroom;
  params.walkableClimb = params.cs = params.ch = 1;
  params.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  require(
      dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)),
      "mesh");
}

class Walker {
 public:
  Walker(const std::string& cells, int columns) {
    build_mesh(cells, columns, mesh_);
    require(dtStatusSucceed(query_.init(&mesh_, kMostNodes)), "query");
  }

  // In cells. Empty if Detour has only a partial path.
  std::optional<float> path_length(Point start, Point goal) {
    const dtPolyRef first = move_onto_mesh(start);
    const dtPolyRef last = move_onto_mesh(goal);
    int count = 0;
    query_.findPath(first, last, start.data(), goal.data(), &filter_, corridor_.data(), &count, kMostNodes);
    if (count == 0 || corridor_[count - 1] != last) {
      return std::nullopt;
    }
    int corners = 0;
    query_.findStraightPath(start.data(), goal.data(), corridor_.data(), count, corners_.front().data(),
                            nullptr, nullptr, &corners, kMostNodes);
    float length = 0;
    for (int i = 1; i < corners; ++i) {
      length += dtVdist2D(corners_[i - 1].data(), corners_[i].data());
    }
    return length;
  }

 private:
  dtPolyRef move_onto_mesh(Point& point) const {
    constexpr Point kReach{2, 4, 2};
    const Point asked = point;
    dtPolyRef polygon = 0;
    query_.findNearestPoly(asked.data(), kReach.data(), &filter_, &polygon, point.data());
    return polygon;
  }

  dtNavMesh mesh_;
  dtNavMeshQuery query_;
  dtQueryFilter filter_;
  std::vector<dtPolyRef> corridor_ = std::vector<dtPolyRef>(kMostNodes);
  std::vector<Point> corners_ = std::vector<Point>(kMostNodes);
};

void time_trips(const std::string& cells, int columns, float cell_m, int runs) {
  const Stopwatch building;
  Walker walker(cells, columns);
  fmt::print("# prepare_ms {:.1f}\nfound,cpu_ms,length_m\n", building.cpu_ms());
  for (Point start{0, 1, 0}, goal = start; std::cin >> start[0] >> start[2] >> goal[0] >> goal[2];) {
    double cpu_ms = INFINITY;
    std::optional<float> length;
    for (int run = 0; run < runs; ++run) {
      const Stopwatch watch;
      length = walker.path_length(start, goal);
      cpu_ms = std::min(cpu_ms, watch.cpu_ms());
    }
    fmt::print("{:d},{:.4f},{:.3f}\n", length.has_value(), cpu_ms, cell_m * length.value_or(0));
  }
}

}  // namespace
}  // namespace overland::bench

int main(int argc, char** argv) try {
  if (argc != 5) {
    fmt::print(stderr, "usage: peer_detour CELLS COLUMNS CELL_M RUNS < TRIPS\n");
    return 2;
  }
  std::ifstream file(argv[1], std::ios::binary);
  overland::bench::time_trips({std::istreambuf_iterator<char>(file), {}}, std::stoi(argv[2]),
                              std::stof(argv[3]), std::stoi(argv[4]));
  return 0;
} catch (const std::exception& fault) {
  fmt::print(stderr, "peer_detour: {}\n", fault.what());
  return 2;
}
