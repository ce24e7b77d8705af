#pragma once

#include "engine/dispatch/method.h"
#include "overland/v1/fleet.pb.h"

namespace overland {

Reply<void> make_paths(const v1::MakePathsRequest& request, Work& work, Stream<v1::MakePathsResponse> stream);
void name_batch(const v1::MakePathsRequest& request, Call& call);

Reply<void> watch_path(const v1::WatchPathRequest& request, Work& work, Stream<v1::WatchPathResponse> stream);
void name_watched_plan(const v1::WatchPathRequest& request, Call& call);

}  // namespace overland
