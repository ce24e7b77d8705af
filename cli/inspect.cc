#include <fmt/format.h>

#include <algorithm>

#include "cli/backend.h"
#include "cli/command.h"
#include "cli/output.h"
#include "overland/v1/world.pb.h"

namespace overland {
namespace {

constexpr int kMaxFilesListed = 12;

template <class... Values>
void print_line(fmt::format_string<Values...> format, Values&&... values) {
  print(printable(fmt::format(format, std::forward<Values>(values)...)) + '\n');
}

void print_elevation(const v1::GetWorldResponse& world) {
  print("\nElevation\n");
  for (int i = 0; i < std::min(world.elevation_size(), kMaxFilesListed); ++i) {
    const v1::ElevationFile& file = world.elevation(i);
    print_line("  {}", file.path());
    print_line("    {}, {} x {} cells of {:.2f} x {:.2f} m, {}", file.format(), file.columns(), file.rows(),
               file.cell_width_m(), file.cell_height_m(), file.crs());
    print_line("    vertical datum: {}{}", file.vertical_datum(),
               file.vertical_datum_assumed() ? " (assumed; set it with --vertical-datum)" : "");
  }
  if (world.elevation_size() > kMaxFilesListed) {
    print_line("  and {} more files, which --json lists", world.elevation_size() - kMaxFilesListed);
  }
  const v1::ElevationSurvey& survey = world.survey();
  if (survey.has_lowest_m()) {
    print_line("  heights from {:.1f} to {:.1f} m", survey.lowest_m(), survey.highest_m());
  }
  print_line("  voids: {} of {} cells{}", survey.void_cells(), survey.cells(),
             survey.sampled() ? " sampled" : "");
}

void print_features(const v1::GetWorldResponse& world) {
  print(world.features().empty() ? "\nFeatures: none\n" : "\nFeatures\n");
  for (const v1::FeatureCount& type : world.features()) {
    print_line("  {:<28}{:>9}{}", type.type(), type.count(),
               type.length_m() > 0 ? fmt::format("{:>10.1f} km", type.length_m() / 1000) : "");
  }
  if (const v1::RoadNetwork& roads = world.roads(); roads.components() > 0) {
    print("\nRoads\n");
    print_line("  {:.1f} km; components: {}, the largest with {:.1f}% of the length", roads.length_m() / 1000,
               roads.components(), 100 * roads.largest_component_share());
    print_line("  bridges: {}, tunnels: {}, crossings joined: {}, near misses joined: {}", roads.bridges(),
               roads.tunnels(), roads.crossings_joined(), roads.near_misses_joined());
    print_line("  turn restrictions: {}", roads.turn_restrictions());
    print_line("  traffic keeps {}: {}", roads.drives_on_left() ? "left" : "right",
               roads.driving_side_reason());
  }
  print(world.repairs().empty() ? "" : "\nRepaired\n");
  for (const v1::Repair& repair : world.repairs()) {
    print_line("  {:>7}  {}, in {}", repair.count(), repair.description(), repair.path());
  }
  print(world.left_out().empty() ? "" : "\nLeft out\n");
  for (const v1::LeftOut& features : world.left_out()) {
    print_line("  {:>7}  {}, in {}", features.count(), features.reason(), features.path());
  }
}

void print_offer(const v1::GetWorldResponse& world) {
  std::vector<std::string_view> profiles;
  for (const v1::Profile& profile : world.profiles()) {
    profiles.emplace_back(profile.name());
  }
  print("\n");
  print_line("Profiles: {}", fmt::join(profiles, ", "));
  print_line("Metrics: {}", fmt::join(world.metrics(), ", "));
  if (!world.rasters().empty()) {
    print_line("Rasters: {}", fmt::join(world.rasters(), ", "));
  }
  if (world.worlds_size() > 1) {
    print_line("Worlds: {}", fmt::join(world.worlds(), ", "));
  }
}

void print_world(const v1::GetWorldResponse& world) {
  const v1::Extent& extent = world.extent();
  print_line("World \"{}\", version {}", world.name(), world.world_version());
  print_line("  latitude {:.5f} to {:.5f}, longitude {:.5f} to {:.5f}", extent.south_deg(),
             extent.north_deg(), extent.west_deg(), extent.east_deg());
  print_elevation(world);
  print_features(world);
  print_offer(world);
  print(world.warnings().empty() ? "" : "\nWarnings\n");
  for (const std::string& warning : world.warnings()) {
    print_line("  {}", warning);
  }
}

class InspectCommand : public Command {
 public:
  About about() const override {
    return {"inspect", "Say what was understood of a world's files",
            "  overland inspect --dem srtm/ --features andorra.osm.pbf\n"
            "  overland inspect --server localhost:50051 --json"};
  }

  void declare(Flags& flags) override {
    flags.toggle("json", "Print GetWorld's response as JSON", json_);
    backend_.declare(flags);
  }

  int run() override {
    v1::GetWorldRequest request;
    request.set_world(backend_.world_name());
    request.set_survey(true);
    const auto world =
        response_of(backend_.client(/*quiet=*/true).call<v1::GetWorldResponse>("GetWorld", request));
    json_ ? print(encode(world, Encoding::kJson) + '\n') : print_world(world);
    return kExitDone;
  }

 private:
  Backend backend_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace overland
