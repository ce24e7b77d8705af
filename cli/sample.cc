#include "terrain/sample/sample.h"

#include <fmt/core.h>

#include "cli/command.h"
#include "cli/output.h"
#include "engine/validation/status.h"

namespace overland {
namespace {

class SampleCommand : public Command {
 public:
  About about() const override {
    return {"sample", "Write the built-in sample's files, and list its places", "  overland sample valley/"};
  }

  void declare(Flags& flags) override {
    flags.path("FOLDER", "", "Where to write dem.tif and features.gpkg", folder_);
  }

  int run() override {
    for (const char* name : {"dem.tif", "features.gpkg"}) {
      if (std::filesystem::exists(folder_ / name)) {
        fail_usage(fmt::format("{} exists already; give another folder", (folder_ / name).string()));
      }
    }
    or_throw(write_sample(folder_));
    for (const auto& place : sample_places()) {
      print(fmt::format("{:<14}{:.6f},{:.6f}\n", place.name, place.position.latitude_deg,
                        place.position.longitude_deg));
    }
    return kExitDone;
  }

 private:
  Flags::Path folder_;
};

}  // namespace

std::unique_ptr<Command> make_sample_command() { return std::make_unique<SampleCommand>(); }

}  // namespace overland
