#pragma once

#include <vector>

#include "server/http/page.h"

namespace overland {

// The map page at "/", and what it fetches from under "/map/". Only the page relies on those paths.
std::vector<Page> map_pages();

}  // namespace overland
