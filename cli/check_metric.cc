#include <fmt/core.h>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/world_flags.h"
#include "engine/validation/status.h"
#include "planner/metrics/conformance.h"
#include "planner/metrics/plugin.h"

namespace overland {
namespace {

Geodetic middle_of(const Extent& extent) {
  return {(extent.south_deg + extent.north_deg) / 2,
          std::remainder(extent.west_deg + extent.width_deg() / 2, 360)};
}

class CheckMetricCommand : public Command {
 public:
  About about() const override {
    return {"check-metric", "Test the metrics of a plug-in library; exit with 1 if any has a fault",
            "  overland check-metric ./libmine.so\n"
            "  overland check-metric ./libmine.so --profile truck --parameter danger=4"};
  }

  void declare(Flags& flags) override {
    flags.path("LIBRARY", "", "The shared library", library_);
    flags.text("metric", "NAME", "Test only this one of its metrics", only_);
    flags.text("profile", "NAME", "The entity to price for (default: offroad)", choice_.profile);
    flags.many("parameter", "NAME=NUMBER", "A setting of the metric", [this](auto& text) {
      const auto [name, value] = named_number_from(text);
      choice_.metric_parameters[name] = value;
    });
    world_flags_.declare(flags);
  }

  int run() override {
    // The plug-in is loaded into a new registry, since the world's may already hold its metrics.
    MetricRegistry registry;
    const std::vector<std::string> offered = or_throw(load_metric_plugin(library_, registry));
    const Worlds::Pinned served = world_flags_.load()->find("");
    bool conforms = true;
    for (const std::string& name : only_.empty() ? offered : std::vector{only_}) {
      choice_.metric = name;
      const Mover mover = or_throw(served->profiles.make_mover(choice_, *served->world));
      const auto faults =
          or_throw(check_metric(registry, *served->world, mover, middle_of(served->world->report().extent)));
      print(fmt::format("{}: {}\n", printable(name), faults.empty() ? "conforms" : "does not conform"));
      for (const std::string& fault : faults) {
        print(fmt::format("  {}\n", printable(fault)));
      }
      conforms = conforms && faults.empty();
    }
    return conforms ? kExitDone : kExitNegative;
  }

 private:
  WorldFlags world_flags_;
  Flags::Path library_;
  std::string only_;
  MoverChoice choice_;
};

}  // namespace

std::unique_ptr<Command> make_check_metric_command() { return std::make_unique<CheckMetricCommand>(); }

}  // namespace overland
