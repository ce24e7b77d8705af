// Terrain at sizes that no test should take. Each command is a process of its own, so that its peak memory is
// its own. Times are processor time.
//
//   terrain_bench generate FOLDER          writes a 4.3 GB mosaic, and 100,000 and 1,000,000 features
//   terrain_bench mosaic FOLDER            plans on the mosaic through a 256 MB cache
//   terrain_bench features FOLDER COUNT    loads that many features
//   terrain_bench sampling                 times ElevationSampler on the built-in sample
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>
#include <vector>

#include "bench/stopwatch.h"
#include "bench/table.h"
#include "planner/plan.h"
#include "planner/profiles/profiles.h"
#include "terrain/elevation_sampler.h"
#include "terrain/gis/projected.h"
#include "terrain/gis/writing.h"
#include "terrain/sample/sample.h"

namespace overland {
namespace {

using bench::figure;
using bench::print_headings;
using bench::print_row;
using std::filesystem::path;

constexpr const char* kCrs = "EPSG:32632";
constexpr PlanePoint kNorthWest{340'000, 5'400'000};
constexpr double kCellM = 10;
constexpr int kTileCells = 4096;
constexpr int kTilesAcross = 8;
constexpr std::size_t kCacheMb = 256;

template <class T>
T value_of(Expected<T> expected) {
  if (!expected) {
    throw Failure(expected.error().kind, expected.error().message);
  }
  return *std::move(expected);
}

template <class Work>
double seconds_for(const Work& work) {
  const bench::Stopwatch watch;
  work();
  return watch.cpu_ms() / 1000;
}

// The least of several batches, since other work on the machine only ever adds time.
template <class Work>
double best_seconds_for(int repeats, const Work& work) {
  double best = HUGE_VAL;
  for (int batch = 0; batch < 9; ++batch) {
    best = std::min(best, seconds_for([&] {
                      for (int i = 0; i < repeats; ++i) {
                        work();
                      }
                    }));
  }
  return best / repeats;
}

long peak_mb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

std::string in_mb(std::size_t mb) { return fmt::format("{} MB", mb); }

// Hills that repeat from tile to tile.
void write_mosaic(const path& folder) {
  const auto wave = [](int cell, int cycles) {
    return std::sin(2 * std::numbers::pi * cell * cycles / kTileCells);
  };
  Cells<float> tile({0, 0, kTileCells, kTileCells}, 0);
  tile.window.for_each([&](int c, int r) {
    tile.at(c, r) = static_cast<float>(600 + 120 * wave(c, 5) * wave(r, 7) + 20 * wave(23 * c + 31 * r, 1));
  });
  const auto placed = [](int column, int row) {
    constexpr double kTileM = kTileCells * kCellM;
    return Placement{{kNorthWest.x + column * kTileM, kCellM, 0, kNorthWest.y - row * kTileM, 0, -kCellM}};
  };
  std::filesystem::create_directories(folder / "tiles");
  Window{0, 0, kTilesAcross, kTilesAcross}.for_each([&](int c, int r) {
    write_geotiff(folder / "tiles" / fmt::format("{}_{}.tif", r, c), tile, placed(c, r), kCrs);
  });
  write_geotiff(folder / "small.tif", tile.cropped({0, 0, 1024, 1024}), placed(0, 0), kCrs);
}

// Each block of a town has two streets and two buildings.
void write_town(const path& folder, int count) {
  const int across = static_cast<int>(std::lround(std::sqrt(count / 4.0)));
  std::vector<WrittenFeature> features;
  Window{0, 0, across, across}.for_each([&](int c, int r) {
    const auto at = [&](int x, int y) {
      return fmt::format("{} {}", kNorthWest.x + 200 * c + x + 100, kNorthWest.y - 200 * r - y - 100);
    };
    for (const std::string& rest : {at(100, 9) + "," + at(200, 0), at(9, 100) + "," + at(0, 200)}) {
      features.push_back(
          {"roads", fmt::format("LINESTRING({},{})", at(0, 0), rest), {{"highway", "residential"}}});
    }
    for (const int x : {40, 120}) {
      features.push_back({"buildings", fmt::format("POLYGON(({0},{1},{2},{3},{0}))", at(x, 30),
                                                   at(x + 20, 30), at(x + 20, 45), at(x, 45))});
    }
  });
  write_geopackage(folder / fmt::format("{}.gpkg", count), features, kCrs);
}

// The ends are metres east and south of the mosaic's corner.
PlanRequest request_on(const World& world, PlanePoint from, PlanePoint to) {
  const auto place = [](PlanePoint p) {
    const Geodetic point = value_of(from_projected(kNorthWest.x + p.x, kNorthWest.y - p.y, kCrs));
    return Place{point.latitude_deg, point.longitude_deg};
  };
  return {.start = place(from),
          .goal = place(to),
          .mover = value_of(ProfileSet().make_mover({.profile = "foot"}, world))};
}

void plan(const World& world, const PlanRequest& request) {
  static const MetricRegistry metrics;
  if (value_of(plan_route(world, metrics, request)).outcome != Outcome::kFound) {
    throw Failure(ErrorKind::kBadInput, "a route was not found");
  }
}

void bench_mosaic(const path& folder) {
  const auto cache = make_page_cache(kCacheMb);
  std::shared_ptr<const World> large;
  const double load_s = seconds_for([&] { large = value_of(load_world({{{folder / "tiles"}}}, {cache})); });
  const auto report = [&](const std::string& step, double seconds) {
    print_row({step, figure(seconds, 2, "s"), in_mb(bytes_held(*cache) >> 20U), in_mb(peak_mb())});
  };
  print_headings({"On the mosaic", "Time", "Cache", "Peak memory"});
  report("Loading", load_s);
  for (const double length_m : {25e3, 100e3, 250e3}) {
    const PlanRequest request =
        request_on(*large, {30e3, 30e3}, {30e3 + 0.8 * length_m, 30e3 + 0.6 * length_m});
    const double plan_s = seconds_for([&] { plan(*large, request); });
    report(fmt::format("A {:.0f} km plan", length_m / 1000), plan_s);
  }
  const auto small = value_of(load_world({{{folder / "small.tif"}}}));
  print_headings({"Warm plan", "On the mosaic", "On a small world", "Ratio"});
  for (const double length_m : {200, 2000}) {
    const auto warm_s = [&](const World& world) {
      const PlanRequest request =
          request_on(world, {4000, 4000}, {4000 + 0.8 * length_m, 4000 + 0.6 * length_m});
      return best_seconds_for(2, [&] { plan(world, request); });
    };
    // They take turns, so that a busy spell falls on both.
    double large_s = HUGE_VAL;
    double small_s = HUGE_VAL;
    for (int turn = 0; turn < 15; ++turn) {
      large_s = std::min(large_s, warm_s(*large));
      small_s = std::min(small_s, warm_s(*small));
    }
    print_row({figure(length_m, 0, "m"), figure(1e6 * large_s, 0, "µs"), figure(1e6 * small_s, 0, "µs"),
               bench::ratio(large_s / small_s)});
  }
}

void bench_features(const path& folder, const std::string& count) {
  const WorldSources bare{{{folder / "tiles"}}};
  const double bare_s = seconds_for([&] { value_of(load_world(bare)); });
  const long bare_mb = peak_mb();
  std::shared_ptr<const World> world;
  const double load_s =
      seconds_for([&] { world = value_of(load_world({bare.elevation, {{folder / (count + ".gpkg")}}})); });
  print_headings({"Features", "Time to load", "Peak memory, beyond the elevation's"});
  print_row({std::to_string(world->features().all().size()), figure(load_s - bare_s, 2, "s"),
             in_mb(peak_mb() - bare_mb)});
}

void bench_sampling() {
  const auto world = value_of(load_sample());
  const Frame frame(sample_places().back().position, 33);
  ElevationSampler relief(*world, frame);
  std::vector<float> heights(std::size_t{34} * 34);
  std::vector<PlanePoint> points(256);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = static_cast<double>(i) * PlanePoint{3, 4};
  }
  std::vector<PlaneSegment> outline;
  const PlaneBox tile{{0, 0}, {1000, 1000}};
  const auto report = [](const char* what, std::size_t count, const auto& work) {
    print_row({what, figure(1e9 * best_seconds_for(500, work) / static_cast<double>(count), 1, "ns")});
  };
  print_headings({"Sampling", "Time"});
  report("`grid_heights`, a node", heights.size(),
         [&] { relief.grid_heights({-500, -500}, 30, 34, heights); });
  report("`heights`, a point", points.size(),
         [&] { relief.heights(points, std::span(heights).first(points.size())); });
  report("`height_m`", points.size(), [&] {
    for (const PlanePoint& point : points) {
      relief.height_m(point);
    }
  });
  report("`void_outline` of a tile", 1, [&] { relief.void_outline(tile, outline); });
  report("`cell_size`", 1, [&] { relief.cell_size(tile); });
  report("A new sampler and its first height", 1, [&] { ElevationSampler(*world, frame).height_m({0, 0}); });
}

bool run(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[0] == "generate") {
    write_mosaic(words[1]);
    write_town(words[1], 100'000);
    write_town(words[1], 1'000'000);
  } else if (words.size() == 2 && words[0] == "mosaic") {
    bench_mosaic(words[1]);
  } else if (words.size() == 3 && words[0] == "features") {
    bench_features(words[1], words[2]);
  } else if (words.size() == 1 && words[0] == "sampling") {
    bench_sampling();
  } else {
    return false;
  }
  return true;
}

}  // namespace
}  // namespace overland

int main(int argc, char** argv) {
  try {
    if (overland::run({argv + 1, argv + argc})) {
      return 0;
    }
    fmt::print(stderr,
               "usage: terrain_bench generate FOLDER | mosaic FOLDER | features FOLDER COUNT | sampling\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  return 2;
}
