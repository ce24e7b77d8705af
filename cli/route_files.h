#pragma once

#include <filesystem>
#include <string>

#include "overland/v1/plan.pb.h"

namespace overland {

// Makes the content of a file from a response that has a path.
using RouteFormat = std::string (*)(const v1::MakePathResponse&);

// By the file's ending. Throws Failure if it is none of ours.
RouteFormat route_format_for(const std::filesystem::path& file);

}  // namespace overland
