#include <fmt/format.h>

#include <chrono>

#include "engine/calls/fields.h"
#include "engine/engine.h"
#include "engine/validation/checks.h"
#include "engine/wire/read_field.h"
#include "engine/wire/read_position.h"
#include "engine/wire/write_result.h"
#include "planner/fields/field.h"
#include "planner/fields/steering.h"

namespace overland {
namespace {

// Steering answers are batched, since one takes less time than starting a job does.
constexpr std::size_t kSteeringsInJob = 128;

// One call's starts and their field, which it holds until the call ends.
struct Follower {
  const v1::FollowFieldRequest& request;
  Worlds::Pinned served;
  FieldRequest each;  // What every start shares.
  std::shared_ptr<CostField> field;

  void read_state(std::size_t index, FieldRequest& entity) const {
    const v1::StartState& state = request.start_states(static_cast<int>(index));
    entity.start_heading_deg = given(state.has_heading_deg(), state.heading_deg());
    entity.start_speed_mps = given(state.has_speed_mps(), state.speed_mps());
    entity.start_reversing = state.reversing();
    check_start_state(entity.start_heading_deg, entity.start_speed_mps, entity.start_reversing,
                      field->permissions().mobility(), (RequestPath() / "start_states")[index], "");
  }

  void write_steering(const FieldRequest& entity, const Control& control, v1::Steering& message) const {
    const Steering steering = steer(*field, entity, control);
    message.set_outcome(to_message(steering.outcome));
    message.set_remaining_cost(steering.remaining_cost);
    message.set_heading_deg(steering.heading_deg);
    message.set_distance_m(steering.distance_m);
    message.set_escaping(steering.escaping);
  }

  void write_route(const FieldRequest& entity, const Control& control, v1::FollowFieldResponse& item) const {
    const auto began = std::chrono::steady_clock::now();
    const FieldRoute route = or_throw(follow_field(*field, entity, control));
    v1::MakePathResponse& response = *item.mutable_response() = to_message(route.plan, control);
    response.set_world_version(served->world->version());
    response.mutable_statistics()->set_planning_time_ms(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
    if (route.goal) {
      item.set_goal_index(*route.goal);
    }
  }

  v1::FollowFieldResponse answer(std::size_t index, const Control& control) const {
    v1::FollowFieldResponse item;
    item.set_index(static_cast<std::uint32_t>(index));
    const Reply<void> done = attempt([&]() -> Reply<void> {
      FieldRequest entity = each;
      entity.start =
          read_position(request.starts(static_cast<int>(index)), *served, (RequestPath() / "starts")[index]);
      if (!request.start_states().empty()) {
        read_state(index, entity);
      }
      request.steering_only() ? write_steering(entity, control, *item.mutable_steering())
                              : write_route(entity, control, item);
      return {};
    });
    if (!done) {
      write_error(done.error(), *item.mutable_error());
    }
    return item;
  }
};

FieldRequest read_options(const v1::FollowFieldRequest& request) {
  const RequestPath top;
  (top / "starts").count_at_most(request.starts_size(), kMaxBatchItems);
  if (!request.start_states().empty() && request.start_states_size() != request.starts_size()) {
    (top / "start_states")
        .fail(fmt::format("got {} for {} starts; give one for each, or none", request.start_states_size(),
                          request.starts_size()));
  }
  if (request.steering_only() && (request.has_path() || request.has_horizon_m())) {
    (top / "steering_only")
        .fail("cannot be given with path or horizon_m, which shape routes; leave them out");
  }
  const PathOptions path = read_path_options(request.path());
  check_path_options(path, top / "path");
  return {.max_cost = read_max_cost(request.field().has_max_cost(), request.field().max_cost(),
                                    top / "field" / "max_cost"),
          .horizon_m = read_horizon(request.has_horizon_m(), request.horizon_m(), top / "horizon_m"),
          .path = path};
}

}  // namespace

Reply<void> follow_field_call(const v1::FollowFieldRequest& request, Work& work,
                              Stream<v1::FollowFieldResponse> stream) {
  Follower follower{request, work.engine.worlds().find(request.field().world(), "field.world"),
                    read_options(request)};
  FieldDefinition definition =
      read_field(request.field(), *follower.served, work.engine.overlays(), RequestPath() / "field");
  work.engine.views().add_to(definition.mover, *follower.served->world, work.control);
  follower.field = work.engine.fields().find(field_world(follower.served), std::move(definition));
  const auto starts = static_cast<std::size_t>(request.starts_size());
  const std::size_t in_job = request.steering_only() ? kSteeringsInJob : 1;
  stream.for_each(
      (starts + in_job - 1) / in_job,
      [follower, stream, starts, in_job](std::size_t job, Work& own) -> Reply<void> {
        // A job may be run again from its start, so it writes only once it has all its answers.
        std::vector<v1::FollowFieldResponse> items;
        for (std::size_t index = job * in_job; index < std::min(starts, (job + 1) * in_job); ++index) {
          items.push_back(follower.answer(index, own.control));
          throw_if_stopped(own.control);
        }
        std::ranges::for_each(items, [&](v1::FollowFieldResponse& item) { stream.write(std::move(item)); });
        return {};
      });
  return {};
}

}  // namespace overland
