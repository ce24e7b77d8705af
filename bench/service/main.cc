#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "bench/service/rig.h"
#include "engine/wire/codec.h"
#include "terrain/sample/sample.h"

namespace overland::bench {
namespace {

constexpr const char* kUsage =
    R"(usage: service_bench BENCHMARK [--calls N] [--requests FILE] [FLAGS OF overland serve]

  overhead    a 200 m plan's round trip against an empty call's
  scaling     the throughput of two workers against one
  interrupts  how soon an interrupted plan ends, wherever it has got to
  soak        mixed calls with cancels, deadlines, bad requests and reloads

Each starts its own servers on loopback. With no flags, they serve the built-in sample.
)";

Requests between_the_samples_places() {
  Requests requests;
  const auto set = [](v1::Position& position, Geodetic place) {
    position.mutable_geodetic()->set_latitude_deg(place.latitude_deg);
    position.mutable_geodetic()->set_longitude_deg(place.longitude_deg);
  };
  const std::vector<std::string> profiles = {"foot", "offroad", "truck", "tracked"};
  for (const auto& from : sample_places()) {
    for (const auto& to : sample_places()) {
      if (from.name != to.name) {
        v1::MakePathRequest& request = requests.emplace_back();
        set(*request.mutable_start(), from.position);
        set(*request.mutable_goal(), to.position);
        request.set_profile(profiles[requests.size() % profiles.size()]);
      }
    }
  }
  return requests;
}

Setup read_setup(const test::Arguments& words) {
  Setup setup;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i] == "--calls") {
      setup.calls = std::stoi(words.at(++i));
    } else if (words[i] == "--requests") {
      for (const std::string& line : test::lines_of(read_text_file(words.at(++i)))) {
        if (!trimmed(line).empty()) {
          or_throw(decode(line, Encoding::kJson, setup.requests.emplace_back()));
        }
      }
    } else {
      setup.server_flags.push_back(words[i]);
    }
  }
  if (setup.requests.empty()) {
    setup.requests = between_the_samples_places();
  }
  return setup;
}

}  // namespace
}  // namespace overland::bench

int main(int argc, char** argv) try {
  using namespace overland::bench;
  const std::map<std::string, bool (*)(const Setup&)> benchmarks = {{"overhead", measure_overhead},
                                                                    {"scaling", measure_scaling},
                                                                    {"interrupts", measure_interrupts},
                                                                    {"soak", soak}};
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.empty() || !benchmarks.contains(words[0])) {
    fmt::print(stderr, "{}", kUsage);
    return 2;
  }
  return benchmarks.at(words[0])(read_setup(words)) ? 0 : 1;
} catch (const std::exception& fault) {
  fmt::print(stderr, "service_bench: {}\n", fault.what());
  return 2;
}
