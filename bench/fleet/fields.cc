// Times whole fields to the middle of a world, fresh and repaired.
//
//   bench_fields WORLD_FOLDER PROFILE_FILE_OR_NAME SPACING_M CHANGES
//
// A spacing of 0 leaves it to the planner. The first row is the field with no zone, and its `bytes` are what
// it added to resident memory. Then closed zones of 200 m radius are added one by one, and lifted in the same
// order. Each field is repaired from the one before, and then made afresh.

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include "bench/fleet/setting.h"
#include "bench/stopwatch.h"
#include "planner/fields/field.h"
#include "planner/fields/raster.h"
#include "planner/profiles/profiles.h"

namespace overland::bench {
namespace {

constexpr double kZoneRadiusM = 200;

struct Grown {
  std::shared_ptr<CostField> field;
  double cpu_ms = 0;
};

// An endpoint with no access edges is never reached, so looking for it grows the whole field.
Grown grow(const FieldWorld& world, const FieldDefinition& definition,
           const std::shared_ptr<CostField>& like) {
  const Stopwatch watch;
  const Control control;
  SearchBudget budget(control, kDefaultMaxExpansions);
  auto field = std::make_shared<CostField>(world, definition, like);
  if (const auto refusal = field->locate_goals(control)) {
    throw std::runtime_error(refusal->detail);
  }
  field->extract_path({Endpoint{}}, budget);
  return {std::move(field), watch.cpu_ms()};
}

std::size_t resident_bytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * getpagesize();
}

Mover mover_of(const std::filesystem::path& profile, const FieldWorld& world) {
  const ProfileSet profiles = profile.has_extension()
                                  ? ProfileSet::load({&profile, 1}, *world.world, *world.metrics).value()
                                  : ProfileSet();
  return profiles.make_mover({.profile = profile.stem()}, *world.world).value();
}

// As the peers have before their clocks start. It leaves no buffers for a field to reuse.
void read_elevation(const World& world) {
  constexpr int kSamples = 200;
  const Scatter scatter(world, 0);
  for (int row = 0; row <= kSamples; ++row) {
    for (int column = 0; column <= kSamples; ++column) {
      world.height_m(scatter.at(1.0 * row / kSamples, 1.0 * column / kSamples));
    }
  }
}

void run(const std::filesystem::path& folder, const std::filesystem::path& profile, double spacing_m,
         int changes) {
  const Stopwatch loading;
  const FieldWorld world{load_world(sources_in(folder)).value(), std::make_shared<MetricRegistry>()};
  read_elevation(*world.world);
  Scatter scatter(*world.world, 1);
  const Geodetic middle = scatter.at(0.5, 0.5);
  FieldDefinition definition{.goals = {{{middle.latitude_deg, middle.longitude_deg}}},
                             .mover = mover_of(profile, world),
                             .node_spacing_m = spacing_m > 0 ? std::optional(spacing_m) : std::nullopt,
                             .snap_radius_m = 3 * kZoneRadiusM};
  fmt::print("# prepare_ms {:.1f}\nzones,repair_ms,fresh_ms,nodes,bytes\n", loading.cpu_ms());
  malloc_trim(0);  // Or the field would hide in what loading left free.
  const std::size_t bytes_before = resident_bytes();
  Grown last = grow(world, definition, nullptr);
  const std::size_t bytes = resident_bytes() - bytes_before;
  const auto costs_of = [](const Grown& grown) { return rasterise(*grown.field, kUnlimited, {}).costs; };
  const auto nodes = std::ranges::count_if(costs_of(grow(world, definition, nullptr)),
                                           [](float cost) { return cost < kUnlimited; });
  fmt::print("0,0,{:.2f},{},{}\n", last.cpu_ms, nodes, bytes);

  Overlay overlay;
  for (int change = 0; change < changes; ++change) {
    if (change <= changes / 2) {
      overlay.zones.push_back({ZoneBuffer{{to_surface(scatter.next())}, kZoneRadiusM}});
    } else {
      overlay.zones.erase(overlay.zones.begin());
    }
    definition.mover.overlay = std::make_shared<Overlay>(overlay);
    last = grow(world, definition, last.field);
    const Grown fresh = grow(world, definition, nullptr);
    fmt::print("{},{:.2f},{:.2f},0,0\n", overlay.zones.size(), last.cpu_ms, fresh.cpu_ms);
    if (change + 1 == changes && costs_of(last) != costs_of(fresh)) {
      throw std::logic_error("the repaired field differs from the fresh one");
    }
  }
}

}  // namespace
}  // namespace overland::bench

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::fputs("usage: bench_fields WORLD_FOLDER PROFILE_FILE_OR_NAME SPACING_M CHANGES\n", stderr);
    return 2;
  }
  overland::bench::run(argv[1], argv[2], std::stod(argv[3]), std::stoi(argv[4]));
} catch (const std::exception& fault) {
  std::fprintf(stderr, "bench_fields: %s\n", fault.what());
  return 2;
}
