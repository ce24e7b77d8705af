#pragma once

#include <span>
#include <string>

#include "engine/formats/path_parts.h"

namespace overland {

// A row for each point. Throws Failure if the EGM96 grid is missing.
std::string csv_of(const v1::Path& path);

// The same for each path in turn, after two more columns: its name, and the time on the scenario's clock.
// A name that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_of(std::span<const NamedPath> paths);

}  // namespace overland
