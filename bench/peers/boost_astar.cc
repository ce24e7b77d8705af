// Boost.Graph's astar_search with Langmuir's walking times, built as a careful user would build it:
// compressed sparse rows with 32-bit indices, weights worked out beforehand, and maps that every search
// reuses.
//
//   peer_boost_astar HEIGHTS COLUMNS CELL_M RUNS < TRIPS
//
// HEIGHTS holds native 32-bit floats, row after row. A trip is the start's column and row, then the goal's.
#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "bench/stopwatch.h"

namespace overland::bench {
namespace {

using Vertex = std::uint32_t;

struct Edge {
  float seconds;
};
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge,
                                                 boost::no_property, Vertex, Vertex>;

struct Raster {
  std::vector<float> heights_m;
  int columns;
  float cell_m;
};

std::vector<float> read_floats(const std::filesystem::path& file) {
  std::vector<float> values(std::filesystem::file_size(file) / sizeof(float));
  std::ifstream(file, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(std::span(values).size_bytes()));
  return values;
}

float langmuir_s(float run_m, float rise_m) {
  const float per_rise = rise_m >= 0 ? 6.0F : (rise_m >= -0.2125F * run_m ? 1.9998F : -1.9998F);
  return 0.72F * run_m + per_rise * rise_m;
}

Graph build_graph(const Raster& raster) {
  const int count = static_cast<int>(raster.heights_m.size());
  const int rows = count / raster.columns;
  std::vector<std::pair<Vertex, Vertex>> ends;
  std::vector<Edge> edges;
  ends.reserve(8 * raster.heights_m.size());
  edges.reserve(ends.capacity());
  for (int from = 0; from < count; ++from) {
    const int x = from % raster.columns;
    const int y = from / raster.columns;
    for (int to_y = std::max(y - 1, 0); to_y <= std::min(y + 1, rows - 1); ++to_y) {
      for (int to_x = std::max(x - 1, 0); to_x <= std::min(x + 1, raster.columns - 1); ++to_x) {
        if (const int to = to_y * raster.columns + to_x; to != from) {
          const float run_m = raster.cell_m * (to_x != x && to_y != y ? std::numbers::sqrt2_v<float> : 1);
          ends.emplace_back(from, to);
          edges.push_back({langmuir_s(run_m, raster.heights_m[to] - raster.heights_m[from])});
        }
      }
    }
  }
  return {
      boost::edges_are_sorted,          ends.begin(), ends.end(), edges.begin(), static_cast<Vertex>(count),
      static_cast<Vertex>(edges.size())};
}

// The least time for the eight-neighbour distance to the goal and the rise to it.
class RiseAwareBound : public boost::astar_heuristic<Graph, float> {
 public:
  RiseAwareBound(const Raster& raster, Vertex goal) : raster_(&raster), goal_(static_cast<int>(goal)) {}

  float operator()(Vertex vertex) const {
    const int at = static_cast<int>(vertex);
    const auto across = static_cast<float>(std::abs(at % raster_->columns - goal_ % raster_->columns));
    const auto down = static_cast<float>(std::abs(at / raster_->columns - goal_ / raster_->columns));
    const float run_m = raster_->cell_m * (std::max(across, down) +
                                           (std::numbers::sqrt2_v<float> - 1) * std::min(across, down));
    const float rise_m = raster_->heights_m[goal_] - raster_->heights_m[at];
    return rise_m >= 0 ? 0.72F * run_m + 6 * rise_m
                       : std::max(0.72F * run_m + 1.9998F * rise_m, 0.295F * run_m);
  }

 private:
  const Raster* raster_;
  int goal_;
};

// Throwing is the documented way to end a search early.
struct Arrived {
  std::uint64_t expanded;
};

class StopAtGoal : public boost::default_astar_visitor {
 public:
  explicit StopAtGoal(Vertex goal) : goal_(goal) {}

  void examine_vertex(Vertex vertex, const Graph& /*graph*/) {
    ++expanded_;
    if (vertex == goal_) {
      throw Arrived{expanded_};
    }
  }

 private:
  Vertex goal_;
  std::uint64_t expanded_ = 0;
};

class Searcher {
 public:
  explicit Searcher(const Raster& raster) : raster_(raster), graph_(build_graph(raster)) {}

  // Returns how many vertices it expanded, or 0 if it found no way.
  std::uint64_t search(Vertex start, Vertex goal) try {
    boost::astar_search(graph_, start, RiseAwareBound(raster_, goal),
                        boost::weight_map(boost::get(&Edge::seconds, graph_))
                            .predecessor_map(parents_.data())
                            .distance_map(seconds_.data())
                            .rank_map(ranks_.data())
                            .color_map(colours_.data())
                            .visitor(StopAtGoal(goal)));
    return 0;
  } catch (const Arrived& arrived) {
    return arrived.expanded;
  }

  float seconds_to(Vertex vertex) const { return seconds_[vertex]; }

 private:
  const Raster& raster_;
  Graph graph_;
  std::vector<Vertex> parents_ = std::vector<Vertex>(raster_.heights_m.size());
  std::vector<float> seconds_ = std::vector<float>(parents_.size());
  std::vector<float> ranks_ = seconds_;
  std::vector<boost::default_color_type> colours_ = std::vector<boost::default_color_type>(parents_.size());
};

void time_trips(const Raster& raster, int runs) {
  const Stopwatch building;
  Searcher searcher(raster);
  fmt::print("# prepare_ms {:.1f}\nfound,cpu_ms,wall_ms,cost,expanded\n", building.cpu_ms());
  const auto columns = static_cast<Vertex>(raster.columns);
  for (Vertex x0 = 0, y0 = 0, x1 = 0, y1 = 0; std::cin >> x0 >> y0 >> x1 >> y1;) {
    double cpu_ms = INFINITY;
    double wall_ms = INFINITY;
    std::uint64_t expanded = 0;
    for (int run = 0; run < runs; ++run) {
      const Stopwatch watch;
      expanded = searcher.search(y0 * columns + x0, y1 * columns + x1);
      cpu_ms = std::min(cpu_ms, watch.cpu_ms());
      wall_ms = std::min(wall_ms, watch.wall_ms());
    }
    fmt::print("{:d},{:.3f},{:.3f},{:.3f},{}\n", expanded > 0, cpu_ms, wall_ms,
               searcher.seconds_to(y1 * columns + x1), expanded);
  }
}

}  // namespace
}  // namespace overland::bench

int main(int argc, char** argv) {
  using namespace overland::bench;
  if (argc != 5) {
    fmt::print(stderr, "usage: peer_boost_astar HEIGHTS COLUMNS CELL_M RUNS < TRIPS\n");
    return 2;
  }
  time_trips({read_floats(argv[1]), std::stoi(argv[2]), std::stof(argv[3])}, std::stoi(argv[4]));
  return 0;
}
