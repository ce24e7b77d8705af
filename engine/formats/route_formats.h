#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "engine/formats/path_parts.h"
#include "overland/v1/plan.pb.h"

namespace overland {

// A kind of file that a route can be saved as.
struct RouteFormat {
  std::string_view ending;
  std::string_view media_type;
  // From a response that has a path. Throws Failure if it needs the EGM96 grid and that is missing.
  std::string (*write)(const v1::MakePathResponse&);
};

// The format for a file's ending, in upper or lower case. For an unknown ending, the first gives null and the
// second throws Failure.
const RouteFormat* find_route_format(const std::filesystem::path& file);
const RouteFormat& route_format_for(const std::filesystem::path& file);

// A kind of file that several timed paths, such as those of a unit's members, can be saved as.
struct PathsFormat {
  std::string_view ending;
  // Leaves out a path with no points. Throws Failure as a RouteFormat does.
  std::string (*write)(std::span<const NamedPath>);
};

// Throws Failure for an unknown ending.
const PathsFormat& paths_format_for(const std::filesystem::path& file);

}  // namespace overland
