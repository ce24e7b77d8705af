#pragma once

#include <memory>
#include <span>

#include "cli/command.h"

namespace overland {

// Parses the arguments, then runs the command that they name or prints the help. Returns the exit status.
int run_command_line(std::span<const std::unique_ptr<Command>> commands, int argc, char** argv);

}  // namespace overland
