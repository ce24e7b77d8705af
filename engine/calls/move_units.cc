#include "engine/calls/move_units.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/engine.h"
#include "engine/validation/limits.h"
#include "engine/wire/read_unit.h"
#include "engine/wire/write_result.h"
#include "engine/wire/write_unit.h"
#include "planner/units/move_unit.h"

namespace overland {
namespace {

// Each unit is one item of the stream for its plan, and then one for each member. This has each unit's first,
// and then their count.
std::vector<std::size_t> first_items(const v1::MoveUnitsRequest& request) {
  std::vector<std::size_t> firsts{0};
  for (const v1::Unit& unit : request.units()) {
    firsts.push_back(firsts.back() + 1 + unit.members_size());
  }
  return firsts;
}

// What one call carries from item to item. An item may be run again from its start, so it changes this only
// after its last report of progress.
class UnitsInOrder {
 public:
  UnitsInOrder(const v1::MoveUnitsRequest& request, Work& work)
      : served_(work.engine.worlds().find(request.units(0).route().world(), "units[0].route.world")),
        firsts_(first_items(request)) {
    for (int index = 0; index < request.units_size(); ++index) {
      work.control.on_progress({});
      units_.push_back(attempt([&]() -> Reply<Unit> {
        const std::string field = fmt::format("units[{}].route.world", index);
        if (work.engine.worlds().find(request.units(index).route().world(), field)->name != served_->name) {
          throw Failure(
              Error::in_field(field, "is not that of the first unit; make one call for each world"));
        }
        return read_unit(request, index, *served_, work.engine.overlays());
      }));
      const bool stands = units_.back() && units_.back()->falls_in();
      waiting_.push_back(stands ? std::make_shared<Traffic>(Traffic::waiting(*units_.back())) : nullptr);
    }
  }

  std::size_t item_count() const { return firsts_.back(); }

  // Empty for a member of a unit that has no route.
  std::optional<v1::MoveUnitsResponse> answer(std::size_t item, Work& work) {
    const std::size_t index = std::ranges::upper_bound(firsts_, item) - firsts_.begin() - 1;
    v1::MoveUnitsResponse response;
    response.set_unit(static_cast<std::uint32_t>(index));
    if (item == firsts_[index]) {
      move_.reset();
      if (const Reply<void> planned = attempt([&] { return plan(index, work, *response.mutable_plan()); });
          !planned) {
        write_error(planned.error(), *response.mutable_error());
      }
      return response;
    }
    if (!move_ || !move_->has_members()) {
      return std::nullopt;
    }
    const std::size_t member = item - firsts_[index] - 1;
    response.mutable_member()->set_index(static_cast<std::uint32_t>(member));
    write_path(move_->member_path(member, work.control), work.control,
               *response.mutable_member()->mutable_path());
    return response;
  }

 private:
  Reply<void> plan(std::size_t index, Work& work, v1::UnitPlan& message) {
    if (!units_[index]) {
      return tl::unexpected(units_[index].error());
    }
    std::vector<SharedTraffic> traffic = moved_;
    std::ranges::copy_if(std::span(waiting_).subspan(index + 1), std::back_inserter(traffic),
                         [](const SharedTraffic& one) { return one != nullptr; });
    UnitMove move = work.engine.move(served_, *units_[index], traffic, work.control);
    write_unit_plan(move.plan(), work.control, message);
    message.set_world_version(served_->world->version());
    std::ranges::copy(move.traffic(), std::back_inserter(moved_));
    move_ = std::move(move);
    return {};
  }

  const Worlds::Pinned served_;
  const std::vector<std::size_t> firsts_;
  std::vector<Reply<Unit>> units_;
  std::vector<SharedTraffic> waiting_;  // For each unit. Null unless its members have starts.
  std::vector<SharedTraffic> moved_;
  std::optional<UnitMove> move_;  // Of the unit that is being sent.
};

}  // namespace

Reply<void> move_units(const v1::MoveUnitsRequest& request, Work& work,
                       Stream<v1::MoveUnitsResponse> stream) {
  const auto units = std::make_shared<UnitsInOrder>(request, work);
  stream.for_each_in_turn(units->item_count(),
                          [units, stream](std::size_t item, Work& its_work) -> Reply<void> {
                            if (auto response = units->answer(item, its_work)) {
                              stream.write(*std::move(response));
                            }
                            return {};
                          });
  return {};
}

void name_units(const v1::MoveUnitsRequest& request, Call& call) {
  const RequestPath top;
  (top / "units").require(!request.units().empty(), "at least one unit");
  (top / "units").count_at_most(request.units_size(), kMaxUnits);
  const std::vector<std::size_t> firsts = first_items(request);
  if (const std::size_t members = firsts.back() - request.units_size(); members > kMaxMembersInAll) {
    (top / "units")
        .fail(fmt::format("have {} members in all, over the limit of {}; split the request, and give the "
                          "later part the reservations of the earlier",
                          members, kMaxMembersInAll));
  }
  for (const v1::Unit& unit : request.units()) {
    if (unit.route().replace()) {
      call.interrupt_plans(unit.route().plan_id());
    }
  }
  for (int index = 0; index < request.units_size(); ++index) {
    // An id that is too long fails its own unit.
    if (const std::string& id = request.units(index).route().plan_id(); id.size() <= kMaxPlanIdBytes) {
      call.name_item(firsts[index], id);
    }
  }
}

}  // namespace overland
