#pragma once

#include <filesystem>
#include <string>
#include <string_view>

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

// "WAY_OFF_ROAD" gives "off_road".
std::string short_name(const std::string& enum_value_name);

}  // namespace overland
