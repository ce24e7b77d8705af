#pragma once

#include "engine/dispatch/method.h"
#include "overland/v1/field.pb.h"

namespace overland {

Reply<void> follow_field_call(const v1::FollowFieldRequest& request, Work& work,
                              Stream<v1::FollowFieldResponse> stream);
Reply<v1::FindReachResponse> find_reach_call(const v1::FindReachRequest& request, Work& work);
Reply<v1::MakeCostMatrixResponse> make_cost_matrix(const v1::MakeCostMatrixRequest& request, Work& work);
Reply<void> get_field_grid(const v1::GetFieldGridRequest& request, Work& work,
                           Stream<v1::GetFieldGridResponse> stream);

}  // namespace overland
