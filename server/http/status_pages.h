#pragma once

#include <vector>

#include "server/http/page.h"

namespace overland {

// "/healthz" and "/metrics".
std::vector<Page> status_pages();

}  // namespace overland
