#include "cli/backend.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/request_lines.h"
#include "cli/route_files.h"
#include "cli/route_summary.h"
#include "cli/typed_position.h"
#include "cli/watch.h"

namespace overland {
namespace {

class RouteCommand : public Command {
 public:
  About about() const override {
    return {"route", "Plan a route, here or on a server",
            "  overland route --from village --to farm -o route.geojson\n"
            "  overland route --dem srtm/ --features andorra.osm.pbf --from 42.5,1.52 --to \"42.57N 1.6E\"\n"
            "  overland route --server localhost:50051 --requests requests.jsonl > responses.jsonl"};
  }

  void declare(Flags& flags) override {
    flags.one("from", "POSITION", "LAT,LON, degrees-minutes-seconds or MGRS",
              [this](auto& text) { *request_.mutable_start() = position_from(text); });
    flags.one("to", "POSITION", "The goal",
              [this](auto& text) { *request_.mutable_goal() = position_from(text); });
    flags.many("via", "POSITION", "Places to pass, in order",
               [this](auto& text) { *request_.add_via() = position_from(text); });
    flags.one("profile", "NAME",
              "foot, car, offroad (the default), truck, tracked, amphibious, or the world's own",
              [this](auto& name) { request_.set_profile(name); });
    flags.one("metric", "NAME", "What to minimise (default: the profile's)",
              [this](auto& name) { request_.set_metric(name); });
    flags.many("parameter", "NAME=NUMBER", "A setting of the metric", [this](auto& text) {
      const auto [name, value] = named_number_from(text);
      (*request_.mutable_metric_parameters())[name] = value;
    });
    flags.path("output", "FILE", "Write the route here, as the file's ending says", output_).letter = 'o';
    flags.toggle("json", "Print the whole response as JSON, not a summary", json_);
    flags.path("requests", "FILE", "Answer one JSON request a line, in order; - is standard input",
               requests_);
    backend_.declare(flags);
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
    const RouteFormat format = output_.empty() ? nullptr : route_format_for(output_);
    request_.set_world(backend_.world_name());
    const auto response = response_of(plan_with_progress(backend_.client(), request_));
    if (format != nullptr && response.has_path()) {
      write_file(output_, format(response));
    }
    print(json_ ? encode(response, Encoding::kJson) + '\n' : summarise(response));
    return response.has_path() ? kExitDone : kExitNegative;
  }

  int answer_file() {
    if (request_.ByteSizeLong() > 0) {
      fail_usage("with --requests, each line says what to plan; leave out --from, --profile and the like");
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
};

}  // namespace

std::unique_ptr<Command> make_route_command() { return std::make_unique<RouteCommand>(); }

}  // namespace overland
