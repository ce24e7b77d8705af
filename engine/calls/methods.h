#pragma once

#include <span>
#include <string_view>

#include "engine/dispatch/method.h"

namespace overland {

constexpr std::string_view kServiceName = "overland.v1.PathPlannerService";

// Every rpc of the service.
std::span<const Method> methods();
const Method* find_method(std::string_view name);  // Null if there is none.

}  // namespace overland
