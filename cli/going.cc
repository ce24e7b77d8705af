#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "cli/backend.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/raster_output.h"
#include "cli/request_flags.h"
#include "overland/v1/going.pb.h"
#include "terrain/gis/writing.h"

namespace overland {
namespace {

// By GoingClass. People who cannot tell red from green can tell these apart by how dark they are.
constexpr std::array<MapClass, 3> kLegend{
    {{"go", {166, 217, 140}}, {"slow-go", {240, 170, 50}}, {"no-go", {150, 30, 40}}}};

struct GoingRasters {
  v1::GetGoingGridResponse heading;
  Cells<float> speeds_kmh;
  Cells<std::uint8_t> classes;

  void add(const v1::GetGoingGridResponse& part) {
    if (part.has_layout()) {
      heading = part;
      speeds_kmh = {window_of(part.layout()), 0};
      classes = {speeds_kmh.window, 0};
    } else {
      copy_rows(part.speeds_kmh(), part.first_row(), speeds_kmh);
      copy_rows(part.classes(), part.first_row(), classes);
    }
  }
};

std::string areas_by_class(const GoingRasters& going) {
  const v1::GridLayout& layout = going.heading.layout();
  std::string text =
      fmt::format("Going: {} by {} cells of {:g} m; slow-go is below {:.3g} km/h\n", layout.columns(),
                  layout.rows(), layout.cell_size_m(), going.heading.slow_below_kmh());
  for (std::size_t i = 0; i < kLegend.size(); ++i) {
    const auto cells = static_cast<double>(std::ranges::count(going.classes.values, i + 1));
    text += fmt::format("  {:<8} {:10.2f} km2\n", kLegend[i].name,
                        cells * layout.cell_size_m() * layout.cell_size_m() / 1e6);
  }
  return text;
}

v1::Extent extent_from(const std::string& text) {
  std::vector<double> degrees;
  for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
    end = text.find(',', begin);
    degrees.push_back(number_from(text.substr(begin, end - begin)));
  }
  if (degrees.size() != 4) {
    fail_usage(fmt::format("got \"{}\"; give four numbers, such as 42.4,1.4,42.6,1.7", text));
  }
  v1::Extent extent;
  extent.set_south_deg(degrees[0]);
  extent.set_west_deg(degrees[1]);
  extent.set_north_deg(degrees[2]);
  extent.set_east_deg(degrees[3]);
  return extent;
}

class GoingCommand : public Command {
 public:
  About about() const override {
    return {"going", "Map cross-country speed, and go, slow-go and no-go ground",
            "  overland going --profile truck --speed speed.tif --classes going.tif\n"
            "  overland going --profile tracked --conditions wet --cell-size-m 10 --classes wet.tif"};
  }

  void declare(Flags& flags) override {
    flags.text("profile", "NAME",
               "foot, car, offroad (the default), truck, tracked, amphibious, or the world's own",
               *request_.mutable_profile());
    flags.text("conditions", "NAME", "wet, frozen, snow, or the profile's own (default: none)",
               *request_.mutable_conditions());
    flags
        .path("classes", "FILE", "Write go (1), slow-go (2) and no-go (3) here, as a coloured GeoTIFF",
              classes_)
        .letter = 'o';
    flags.path("speed", "FILE", "Write km/h here, as a GeoTIFF", speed_);
    flags.one("cell-size-m", "METRES", "Default: chosen for the world",
              [this](auto& text) { request_.set_cell_size_m(number_from(text)); });
    flags.one("extent", "S,W,N,E", "The ground to map, in degrees (default: the whole world)",
              [this](auto& text) { *request_.mutable_extent() = extent_from(text); });
    flags.one("slow-below-kmh", "SPEED",
              "Slower ground is slow-go (default: half the speed on level, open ground)",
              [this](auto& text) { request_.set_slow_below_kmh(number_from(text)); });
    flags.text("metric", "NAME", "What gives the speeds (default: the profile's)",
               *request_.mutable_metric());
    flags.many("parameter", "NAME=NUMBER", "A setting of the metric", [this](auto& text) {
      const auto [name, value] = named_number_from(text);
      (*request_.mutable_metric_parameters())[name] = value;
    });
    flags.many("overlay", "FILE", "An Overlay, as JSON: the ground that it closes is no-go",
               [this](auto& file) { request_.mutable_overlay()->MergeFrom(overlay_from_file(file)); });
    backend_.declare(flags);
    declare_mobility_flags(flags, [this]() -> v1::Mobility& { return *request_.mutable_mobility(); });
  }

  int run() override {
    check_outputs();
    request_.set_world(backend_.world_name());
    GoingRasters going;
    const Status status = backend_.client().stream<v1::GetGoingGridResponse>(
        "GetGoingGrid", request_, [&](v1::GetGoingGridResponse& part) { going.add(part); });
    if (!status.ok()) {
      fail_usage(status.message());
    }
    if (std::ranges::all_of(going.classes.values, [](std::uint8_t value) { return value == 0; })) {
      print("No map. No cell of the extent is on the terrain.\n");
      return kExitNegative;
    }
    const v1::GridLayout& layout = going.heading.layout();
    if (!speed_.empty()) {
      write_geotiff(speed_, going.speeds_kmh, placement_of(layout), layout.crs(),
                    std::numeric_limits<double>::quiet_NaN());
    }
    if (!classes_.empty()) {
      write_geotiff(classes_, going.classes, placement_of(layout), layout.crs(), kLegend);
    }
    print(areas_by_class(going));
    return kExitDone;
  }

 private:
  void check_outputs() const {
    if (speed_.empty() && classes_.empty()) {
      fail_usage("give --classes FILE.tif, --speed FILE.tif, or both");
    }
    check_ending(speed_, ".tif", ".tiff");
    check_ending(classes_, ".tif", ".tiff");
    const auto resolved = [](const Flags::Path& file) {
      return std::filesystem::weakly_canonical(std::filesystem::absolute(file));
    };
    if (!speed_.empty() && !classes_.empty() && resolved(speed_) == resolved(classes_)) {
      fail_usage("--speed and --classes name one file; give each its own");
    }
  }

  Backend backend_;
  v1::GetGoingGridRequest request_;
  Flags::Path speed_;
  Flags::Path classes_;
};

}  // namespace

std::unique_ptr<Command> make_going_command() { return std::make_unique<GoingCommand>(); }

}  // namespace overland
