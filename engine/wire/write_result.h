#pragma once

#include "base/control.h"
#include "engine/validation/status.h"
#include "overland/v1/plan.pb.h"
#include "planner/model/result.h"

namespace overland {

void write_geodetic(Geodetic point, v1::Geodetic& message);
void write_place(const Place& place, v1::Geodetic& message);
void write_geocentric(Geocentric point, v1::Geocentric& message);
void write_error(const Status& status, v1::Error& message);
// A long path is long work, so this reports progress.
void write_path(const Path& path, const Control& control, v1::Path& message);
v1::Outcome to_message(Outcome outcome);

// All but the world's version and the planning time.
v1::MakePathResponse to_message(const PlanResult& result, const Control& control);

}  // namespace overland
