#include <fmt/format.h>

#include <limits>

#include "cli/backend.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/raster_output.h"
#include "cli/request_flags.h"
#include "engine/formats/reach_geojson.h"
#include "engine/wire/typed_position.h"
#include "overland/v1/field.pb.h"
#include "terrain/gis/writing.h"

namespace overland {
namespace {

// "90s", "20min" or "1.5h".
double seconds_from(std::string_view text) {
  for (const auto& [unit, seconds] :
       {std::pair<std::string_view, double>{"s", 1}, {"min", 60}, {"h", 3600}}) {
    if (text.ends_with(unit)) {
      return seconds * number_from(text.substr(0, text.size() - unit.size()));
    }
  }
  fail_usage(fmt::format("got \"{}\"; give a time with its unit, such as 90s, 20min or 1.5h", text));
}

int report_no_field(const std::string& detail) {
  print("No field. " + printable(detail) + '\n');
  return kExitNegative;
}

class FieldCommand : public Command {
 public:
  About about() const override {
    return {"field", "Map the cost to or from some places, and the ground in reach",
            "  overland field --to village -o cost.tif\n"
            "  overland field --from farm --profile foot --within 10min,20min --polygons reach.geojson"};
  }

  void declare(Flags& flags) override {
    flags.many("to", "POSITION", "Goals: map the way to the cheapest",
               [this](auto& text) { goals_.push_back(position_from(text)); });
    flags.many("from", "POSITION", "Or starts: map the way out from the nearest",
               [this](auto& text) { starts_.push_back(position_from(text)); });
    flags.text("profile", "NAME",
               "foot, car, offroad (the default), truck, tracked, amphibious, or the world's own",
               *field_.mutable_profile());
    flags.text("conditions", "NAME", "wet, frozen, snow, or the profile's own (default: none)",
               *field_.mutable_conditions());
    flags.many("overlay", "FILE", "An Overlay, as JSON",
               [this](auto& file) { field_.mutable_overlay()->MergeFrom(overlay_from_file(file)); });
    flags.text("metric", "NAME", "What to minimise (default: the profile's)", *field_.mutable_metric());
    flags.many("parameter", "NAME=NUMBER", "A setting of the metric", [this](auto& text) {
      const auto [name, value] = named_number_from(text);
      (*field_.mutable_metric_parameters())[name] = value;
    });
    flags.one("node-spacing-m", "METRES", "The size of a cell (default: chosen for the world)",
              [this](auto& text) { field_.set_node_spacing_m(number_from(text)); });
    flags.path("output", "FILE", "Write the costs here, as a GeoTIFF", output_).letter = 'o';
    flags.one("max-cost", "COST", "Leave out of it what costs more, in the metric's unit",
              [this](auto& text) { field_.set_max_cost(number_from(text)); });
    flags.many("within", "TIMES", "Find the ground in reach in these times, such as 90s,20min,1.5h",
               [this](const std::string& text) {
                 for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
                   end = text.find(',', begin);
                   times_s_.push_back(seconds_from(text.substr(begin, end - begin)));
                 }
               });
    flags.path("polygons", "FILE", "Write that ground here, as GeoJSON", polygons_);
    backend_.declare(flags);
  }

  int run() override {
    check_flags();
    check_ending(output_, ".tif", ".tiff");
    check_ending(polygons_, ".geojson", ".json");
    field_.set_world(backend_.world_name());
    const int status = times_s_.empty() ? kExitDone : write_reach();
    return output_.empty() || status != kExitDone ? status : write_costs();
  }

 private:
  const std::vector<v1::Position>& places() const { return goals_.empty() ? starts_ : goals_; }

  void check_flags() const {
    if (goals_.empty() == starts_.empty()) {
      fail_usage("give either --to or --from");
    }
    if (!polygons_.empty() && times_s_.empty()) {
      fail_usage("--polygons: give the times with --within");
    }
    if (output_.empty() && (times_s_.empty() || field_.has_max_cost())) {
      fail_usage(field_.has_max_cost() ? "--max-cost: give the raster that it limits with -o"
                                       : "give -o FILE.tif, --within TIMES, or both");
    }
  }

  int write_reach() {
    v1::FindReachRequest request;
    request.mutable_starts()->Assign(places().begin(), places().end());
    request.mutable_times_s()->Assign(times_s_.begin(), times_s_.end());
    request.set_inbound(starts_.empty());
    request.set_world(field_.world());
    request.set_profile(field_.profile());
    request.set_conditions(field_.conditions());
    *request.mutable_overlay() = field_.overlay();
    request.set_metric(field_.metric());
    *request.mutable_metric_parameters() = field_.metric_parameters();
    if (field_.has_node_spacing_m()) {
      request.set_node_spacing_m(field_.node_spacing_m());
    }
    const auto response = response_of(backend_.client().call<v1::FindReachResponse>("FindReach", request));
    if (response.outcome() != v1::OUTCOME_FOUND) {
      return report_no_field(response.detail());
    }
    if (!polygons_.empty()) {
      write_file(polygons_, geojson_of({response.reaches().begin(), response.reaches().end()}));
    }
    for (const v1::Reach& reach : response.reaches()) {
      print(fmt::format("Within {:g} min: {:.3f} km2\n", reach.time_s() / 60, reach.area_m2() / 1e6));
    }
    return kExitDone;
  }

  int write_costs() {
    v1::GetFieldGridRequest request;
    *request.mutable_field() = field_;
    request.set_outbound(goals_.empty());
    for (const v1::Position& place : places()) {
      *request.mutable_field()->add_goals()->mutable_position() = place;
    }
    v1::GetFieldGridResponse heading;
    Cells<float> cells;
    const Status status = backend_.client().stream<v1::GetFieldGridResponse>(
        "GetFieldGrid", request, [&](v1::GetFieldGridResponse& part) {
          if (part.costs().empty()) {
            heading = part;
            cells = {window_of(part.layout()), 0};
          } else {
            copy_rows(part.costs(), part.first_row(), cells);
          }
        });
    if (!status.ok()) {
      fail_usage(status.message());
    }
    if (heading.outcome() != v1::OUTCOME_FOUND) {
      return report_no_field(heading.detail());
    }
    const v1::GridLayout& layout = heading.layout();
    write_geotiff(output_, cells, placement_of(layout), layout.crs(),
                  std::numeric_limits<double>::quiet_NaN());
    print(fmt::format("Costs: {} by {} cells of {:g} m\n", layout.columns(), layout.rows(),
                      layout.cell_size_m()));
    return kExitDone;
  }

  Backend backend_;
  v1::Field field_;
  std::vector<v1::Position> goals_;
  std::vector<v1::Position> starts_;
  std::vector<double> times_s_;
  Flags::Path output_;
  Flags::Path polygons_;
};

}  // namespace

std::unique_ptr<Command> make_field_command() { return std::make_unique<FieldCommand>(); }

}  // namespace overland
