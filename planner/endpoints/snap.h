#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/control.h"
#include "planner/search/endpoint.h"

namespace overland {

// The nearest usable endpoint to a blocked point that `accept` agrees to: within the radius, and not across
// any impassable feature but those that the point lies in. A move that keeps to roads goes to the nearest
// road however far it is, and the radius then limits how much further it may go for one that is accepted.
// With a `coarseness_m`, only one point off road is tried in each square of that side.
std::optional<Endpoint> nearest_endpoint(QueryContext& context, PlanePoint at, EndpointRole role,
                                         double radius_m, const Control& control,
                                         const std::function<bool(const Endpoint&)>& accept,
                                         double coarseness_m = 0);

// Why the entity cannot start or stop at a point, to follow "the start": `lies in water "Long Lake"`.
std::string why_blocked(QueryContext& context, PlanePoint at);

// A sentence, with a space before it, if a point lies on a road that the entity may not use. Else empty.
std::string note_closed_road(QueryContext& context, PlanePoint at);

}  // namespace overland
