#include "cli/backend.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/request_flags.h"
#include "cli/request_lines.h"
#include "cli/route_summary.h"
#include "cli/watch.h"
#include "engine/formats/route_formats.h"

namespace overland {
namespace {

class RouteCommand : public Command {
 public:
  About about() const override {
    return {"route", "Plan a route, here or on a server",
            "  overland route --from village --to farm -o route.geojson\n"
            "  overland route --dem srtm/ --features andorra.osm.pbf --from 42.5,1.52 --to \"42.57N 1.6E\"\n"
            "  overland route --from village --to farm --profile truck --max-grade-percent 20 -o route.gpx\n"
            "  overland route --from village --to farm --close-circle south_bridge,200\n"
            "  overland route --server localhost:50051 --requests requests.jsonl > responses.jsonl"};
  }

  void declare(Flags& flags) override {
    declare_journey_flags(flags, request_);
    flags
        .path("output", "FILE",
              "Write the route as .geojson, .gpx, .kml, .csv or .czml; or the responses to --requests",
              output_)
        .letter = 'o';
    flags.toggle("json", "Print the whole response as JSON, not a summary", json_);
    flags.toggle("steps", "Print a route card after the summary: each road, and the turn into it", steps_);
    flags.path("requests", "FILE", "Answer one JSON request a line, in order; - is standard input",
               requests_);
    flags.toggle("print-request", "Print the request as JSON, and plan nothing", print_request_);
    backend_.declare(flags);
    declare_request_flags(flags, request_);
  }

  int run() override {
    if (!output_.empty()) {
      check_writable(output_);
    }
    return requests_.empty() ? plan_one() : answer_file();
  }

 private:
  int plan_one() {
    if (!request_.has_start() || !request_.has_goal()) {
      fail_usage("give --from and --to, or --requests");
    }
    const RouteFormat* format = output_.empty() ? nullptr : &route_format_for(output_);
    request_.set_world(backend_.world_name());
    if (print_request_) {
      print(encode(request_, Encoding::kJson) + '\n');
      return kExitDone;
    }
    const auto response = response_of(plan_with_progress(backend_.client(), request_));
    if (format != nullptr && response.has_path()) {
      write_file(output_, format->write(response));
    }
    print(json_ ? encode(response, Encoding::kJson) + '\n' : summarise(response));
    if (steps_ && !json_ && response.has_path()) {
      print('\n' + route_card(response.path()));
    }
    return response.has_path() ? kExitDone : kExitNegative;
  }

  int answer_file() {
    if (request_.ByteSizeLong() > 0 || print_request_) {
      fail_usage("with --requests, each line says what to plan; leave out --from, --profile and the like");
    }
    if (std::error_code absent; std::filesystem::equivalent(requests_, output_, absent)) {
      fail_usage("--output: this is the file of requests; give another for the responses");
    }
    if (const RouteFormat* format = find_route_format(output_);
        format != nullptr && format->ending != ".json") {
      fail_usage(
          "--output: with --requests, it takes one JSON response a line; give a name that ends in .jsonl");
    }
    RequestLines lines(requests_);
    std::string answers;
    answer_requests(lines, backend_, [&](std::string_view answer) {
      output_.empty() ? print(answer) : static_cast<void>(answers += answer);
    });
    if (!output_.empty()) {
      write_file(output_, answers);
    }
    return kExitDone;
  }

  Backend backend_;
  v1::MakePathRequest request_;
  Flags::Path output_;
  Flags::Path requests_;
  bool json_ = false;
  bool steps_ = false;
  bool print_request_ = false;
};

}  // namespace

std::unique_ptr<Command> make_route_command() { return std::make_unique<RouteCommand>(); }

}  // namespace overland
