#pragma once

#include <string_view>

#include "engine/validation/request_path.h"
#include "planner/model/request.h"
#include "planner/profiles/profiles.h"

namespace overland {

// The rules for what a request may hold, whichever front it came through. `at` is the value's place in its
// request. Each function throws a Failure that names the field at fault and the mend.

// The same place, with its longitude within 180 degrees of zero.
Place checked_place(const Place& place, const RequestPath& at);

// The mover that a request describes, without its overlay.
Mover checked_mover(const MoverChoice& choice, const ProfileSet& profiles, const World& world,
                    const RequestPath& at);

// A time on the scenario's clock.
double checked_time(double time_s, const RequestPath& at);

// For a call that has no clock. `why` is to follow "because".
void refuse_windows(const Mover& mover, const RequestPath& at, std::string_view why);

void check_plan_id(std::string_view plan_id);
void check_path_options(const PathOptions& options, const RequestPath& at);

// The three fields' names are `prefix` and "heading_deg", "speed_mps" and "reversing".
void check_start_state(std::optional<double> heading_deg, std::optional<double> speed_mps, bool reversing,
                       const Mobility& mobility, const RequestPath& at, const std::string& prefix);
// All but its places and its mover, which were checked as they were made.
void check_plan_request(const PlanRequest& request);

}  // namespace overland
