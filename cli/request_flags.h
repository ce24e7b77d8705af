#pragma once

#include "cli/flags.h"
#include "overland/v1/plan.pb.h"

namespace overland {

// Both functions declare flags that write to the request, which must outlive the parsing. The engine checks
// their ranges.

// --from, --to and --via.
void declare_journey_flags(Flags& flags, v1::MakePathRequest& request);

// One for every other field but `world`, named after the field and described by its comment.
void declare_request_flags(Flags& flags, v1::MakePathRequest& request);

// The flags of a Mobility alone. `mobility` is called only for a flag that is given.
void declare_mobility_flags(Flags& flags, const std::function<v1::Mobility&()>& mobility);

// Throws a Failure that names the file.
v1::Overlay overlay_from_file(const std::string& file);

}  // namespace overland
