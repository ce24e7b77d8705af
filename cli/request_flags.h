#pragma once

#include "cli/flags.h"
#include "overland/v1/plan.pb.h"

namespace overland {

// The flags of both write to the request, which must outlive the parsing. Ranges are the service's to check.

// --from, --to and --via.
void declare_journey_flags(Flags& flags, v1::MakePathRequest& request);

// One for every other field but `world`, named after the field and described by its comment.
void declare_request_flags(Flags& flags, v1::MakePathRequest& request);

}  // namespace overland
