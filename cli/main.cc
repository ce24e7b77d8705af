#include <cstdio>
#include <exception>
#include <vector>

#include "cli/command.h"
#include "cli/command_line.h"
#include "cli/output.h"

int main(int argc, char** argv) try {
  using namespace overland;
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make : {
           make_serve_command,
           make_route_command,
           make_march_command,
           make_field_command,
           make_going_command,
           make_inspect_command,
           make_sample_command,
           make_health_command,
           make_check_metric_command,
       }) {
    commands.push_back(make());
  }
  return run_command_line(commands, argc, argv);
} catch (const std::exception& fault) {
  std::fprintf(stderr, "overland: %s\n", overland::printable(fault.what()).c_str());
  return overland::kExitBadInput;
}
