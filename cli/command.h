#pragma once

#include <memory>
#include <string_view>

#include "cli/flags.h"

namespace overland {

constexpr int kExitDone = 0;
constexpr int kExitNegative = 1;  // It ran, and the answer is no: no route, not healthy, does not conform.
constexpr int kExitBadInput = 2;

// One command of the program, such as `overland serve`.
class Command {
 public:
  struct About {
    std::string_view name;
    std::string_view summary;
    std::string_view examples;
  };

  virtual ~Command() = default;

  virtual About about() const = 0;
  virtual void declare(Flags& flags) = 0;
  // Returns the exit status. An exception ends the program with its message and kExitBadInput.
  virtual int run() = 0;
};

std::unique_ptr<Command> make_serve_command();
std::unique_ptr<Command> make_route_command();
std::unique_ptr<Command> make_march_command();
std::unique_ptr<Command> make_field_command();
std::unique_ptr<Command> make_going_command();
std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_sample_command();
std::unique_ptr<Command> make_health_command();
std::unique_ptr<Command> make_check_metric_command();

}  // namespace overland
