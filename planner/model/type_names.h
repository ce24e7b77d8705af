#pragma once

#include <span>
#include <string>
#include <string_view>

namespace overland {

constexpr std::string_view kOpenGround = "ground";

// Whether it names some of a world's types, or is a standard kind or class that any world might have.
bool is_known_type(std::string_view name, std::span<const std::string> world_types);

// The known type that a mistaken name most likely stands for.
std::string nearest_type(std::string_view name, std::span<const std::string> world_types);

}  // namespace overland
