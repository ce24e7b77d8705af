#pragma once

#include "engine/dispatch/call.h"
#include "overland/v1/world.pb.h"

namespace overland {

Reply<v1::SampleTerrainResponse> sample_terrain(const v1::SampleTerrainRequest& request, Work& work);

}  // namespace overland
