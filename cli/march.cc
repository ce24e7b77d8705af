#include <fmt/format.h>

#include "base/text.h"
#include "cli/backend.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/route_summary.h"
#include "engine/formats/route_formats.h"

namespace overland {
namespace {

class MarchCommand : public Command {
 public:
  About about() const override {
    return {"march", "Move units on a timetable, and print their march tables",
            "  overland march examples/units/company.json\n"
            "  overland march units.json --world bayreuth.toml -o members.czml"};
  }

  void declare(Flags& flags) override {
    flags.path("UNITS", "FILE", "A MoveUnitsRequest, as JSON", units_);
    flags.path("output", "FILE", "Write the members' paths as .csv, .geojson or .czml", output_).letter = 'o';
    flags.toggle("json", "Print each response as a line of JSON, not the tables", json_);
    backend_.declare(flags);
  }

  int run() override {
    const PathsFormat* format = output_.empty() ? nullptr : &paths_format_for(output_);
    if (std::error_code absent; std::filesystem::equivalent(units_, output_, absent)) {
      fail_usage("--output: this is the file of units; give another for the paths");
    }
    if (format != nullptr) {
      check_writable(output_);
    }
    read_request();
    const Status status = backend_.client().stream<v1::MoveUnitsResponse>(
        "MoveUnits", request_, [&](v1::MoveUnitsResponse& response) { take(response); });
    if (!status.ok()) {
      fail_usage(status.message());
    }
    if (format != nullptr && !paths_.empty()) {
      write_file(output_, format->write(paths_));
    }
    return exit_status_;
  }

 private:
  void read_request() {
    if (const auto read = decode(read_text_file(units_), Encoding::kJson, request_); !read) {
      fail_usage(fmt::format("{}: {}", units_.string(), read.error().message));
    }
    for (v1::Unit& unit : *request_.mutable_units()) {
      if (unit.has_route() && unit.route().world().empty()) {
        unit.mutable_route()->set_world(backend_.world_name());
      }
    }
  }

  void take(v1::MoveUnitsResponse& response) {
    const v1::Unit& unit = request_.units().at(static_cast<int>(response.unit()));
    const std::string name = unit.name().empty() ? fmt::format("Unit {}", response.unit()) : unit.name();
    if (json_) {
      print(encode(response, Encoding::kJson) + '\n');
    } else if (response.has_plan()) {
      print(fmt::format("{}{}: {}", response.unit() > 0 ? "\n" : "", printable(name),
                        march_summary(response.plan())));
    }
    if (response.has_error()) {
      fmt::print(stderr, "error: {}: {}\n", units_.string(), printable(response.error().message()));
      exit_status_ = kExitBadInput;
    } else if (response.has_plan() && !response.plan().has_route()) {
      exit_status_ = std::max(exit_status_, kExitNegative);
    } else if (response.has_member() && !output_.empty()) {
      paths_.push_back({fmt::format("{} / {}", name, response.member().index()),
                        std::move(*response.mutable_member()->mutable_path())});
    }
  }

  Backend backend_;
  Flags::Path units_;
  Flags::Path output_;
  bool json_ = false;
  v1::MoveUnitsRequest request_;
  std::vector<NamedPath> paths_;
  int exit_status_ = kExitDone;
};

}  // namespace

std::unique_ptr<Command> make_march_command() { return std::make_unique<MarchCommand>(); }

}  // namespace overland
