#include <gmock/gmock.h>

#include "overland/v1/field.pb.h"
#include "overland/v1/fleet.pb.h"
#include "overland/v1/units.pb.h"
#include "tests/engine/served.h"

namespace overland::test {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

class TimeAndUnitCalls : public ::testing::Test {
 protected:
  v1::Unit& add_unit(PlanePoint from, PlanePoint to, int members) {
    v1::Unit& unit = *request_.add_units();
    *unit.mutable_route() = served_.request(from, to, "truck");
    while (unit.members_size() < members) {
      unit.add_members();
    }
    return unit;
  }

  std::vector<v1::MoveUnitsResponse> move() const {
    std::vector<v1::MoveUnitsResponse> items;
    const Status status = served_.client->stream<v1::MoveUnitsResponse>(
        "MoveUnits", request_, [&](auto& item) { items.push_back(item); });
    EXPECT_EQ(status.message(), "");
    return items;
  }

  // A zone across the way from (0, 0) to (300, 0).
  v1::Overlay closed_until(double until_s) const {
    v1::Overlay overlay;
    v1::Zone& zone = *overlay.add_zones();
    *zone.mutable_circle()->mutable_center() = served_.position({300, 0});
    zone.mutable_circle()->set_radius_m(50);
    zone.set_closed(true);
    zone.mutable_during()->set_until_s(until_s);
    return overlay;
  }

  const Landscape land_;
  Served served_{land_, {.workers = 2}};
  v1::MoveUnitsRequest request_;
};

TEST_F(TimeAndUnitCalls, UnitsComeInOrderABadOneFailsAloneAndAllRepeatToTheBit) {
  add_unit({-500, 0}, {500, 0}, 2);
  add_unit({0, -500}, {0, 500}, 2).mutable_members(1)->mutable_mobility()->set_turning_radius_m(-3);
  add_unit({0, -500}, {0, 500}, 3).set_formation(v1::FORMATION_WEDGE);
  const auto items = move();
  const auto again = move();
  ASSERT_EQ(again.size(), items.size());
  std::vector<std::string> order;
  for (std::size_t i = 0; i < items.size(); ++i) {
    order.push_back(std::to_string(items[i].unit()) +
                    (items[i].has_plan()    ? " plan"
                     : items[i].has_error() ? " error"
                                            : "." + std::to_string(items[i].member().index())));
    EXPECT_TRUE(items[i].SerializeAsString() == again[i].SerializeAsString()) << order.back();
  }
  ASSERT_THAT(order, ElementsAre("0 plan", "0.0", "0.1", "1 error", "2 plan", "2.0", "2.1", "2.2"));
  EXPECT_THAT(items[3].error().message(),
              StartsWith("units[1].members[1].mobility.turning_radius_m: got -3"));
}

TEST_F(TimeAndUnitCalls, EachMistakeInAUnitIsNamed) {
  const std::vector<std::pair<std::string, std::function<void(v1::Unit&)>>> mistakes{
      {"members", [](auto& unit) { unit.clear_members(); }},
      {"members[1].profile", [](auto& unit) { unit.mutable_members(1)->set_profile("tank"); }},
      {"members[1].start",
       [](auto& unit) { *unit.mutable_members(0)->mutable_start() = unit.route().start(); }},
      {"route.goal", [](auto& unit) { unit.mutable_route()->clear_goal(); }},
      {"route.via_waits_s", [](auto& unit) { unit.mutable_route()->add_via_waits_s(5); }},
      {"route.search.horizon_m",
       [](auto& unit) { unit.mutable_route()->mutable_search()->set_horizon_m(100); }},
      {"halts.for_s", [](auto& unit) { unit.mutable_halts()->set_every_s(600); }},
      {"catch_up_speed_kmh", [](auto& unit) { unit.set_speed_kmh(40), unit.set_catch_up_speed_kmh(30); }},
      {"gap_m", [](auto& unit) { unit.set_formation(v1::FORMATION_LINE), unit.set_gap_m(4); }}};
  for (const auto& [field, spoil] : mistakes) {
    request_.Clear();
    spoil(add_unit({-500, 0}, {500, 0}, 2));
    EXPECT_THAT(move().at(0).error().message(), StartsWith("units[0]." + field + ": "));
  }
}

TEST_F(TimeAndUnitCalls, AUnitCanBeInterrupted) {
  v1::MakePathRequest& route = *add_unit({-900, -900}, {900, 900}, 2).mutable_route();
  route.set_plan_id("column");
  Occupant one(served_.dispatcher.scheduler());
  const Occupant other(served_.dispatcher.scheduler());
  Pending pending(served_.dispatcher, *find_method("MoveUnits"), request_);
  EXPECT_TRUE(served_.interrupt("column"));
  one.release();
  v1::MoveUnitsResponse item;
  ASSERT_TRUE(item.ParseFromString(pending.read().value_or("")));
  EXPECT_EQ(item.plan().outcome(), v1::OUTCOME_INTERRUPTED);
  EXPECT_FALSE(pending.read());
}

TEST_F(TimeAndUnitCalls, ReservationsAreAnOverlayForALaterCall) {
  add_unit({-500, 0}, {500, 0}, 4);
  const v1::UnitPlan first = move().at(0).plan();
  request_.Clear();
  v1::Unit& crossing = add_unit({0, -500}, {0, 500}, 2);
  const double alone_s = move().at(0).plan().route().duration_s();
  *crossing.mutable_route()->mutable_overlay() = first.reservations();
  EXPECT_GT(move().at(0).plan().route().duration_s(), alone_s + 5);
}

TEST_F(TimeAndUnitCalls, AKeptOverlayKeepsItsWindows) {
  const auto hash_of = [&](double until_s) {
    v1::PutOverlayRequest put;
    *put.mutable_overlay() = closed_until(until_s);
    return served_.client->call<v1::PutOverlayResponse>("PutOverlay", put).value().overlay_hash();
  };
  v1::MakePathRequest request = served_.request({0, 0}, {300, 0}, "truck");
  for (const double until_s : {500, 900}) {
    request.set_overlay_hash(hash_of(until_s));
    EXPECT_NEAR(served_.plan(request)->path().duration_s(), until_s + 20, 10);
  }
}

TEST_F(TimeAndUnitCalls, WhatHasNoClockRefusesAWindowByName) {
  v1::MakePathRequest plan = served_.request({0, 0}, {300, 0}, "truck");
  *plan.mutable_overlay() = closed_until(500);
  plan.mutable_search()->set_horizon_m(100);
  EXPECT_THAT(served_.plan(plan).error().message(), StartsWith("overlay.zones: a window"));
  v1::FindReachRequest reach;
  *reach.add_starts() = served_.position({0, 0});
  reach.add_times_s(60);
  *reach.mutable_overlay() = closed_until(500);
  EXPECT_THAT(served_.client->call<v1::FindReachResponse>("FindReach", reach).error().message(),
              StartsWith("overlay.zones: a window"));
  plan.clear_search();
  plan.mutable_overlay()->mutable_zones(0)->mutable_during()->set_from_s(600);
  EXPECT_THAT(served_.plan(plan).error().message(), StartsWith("overlay.zones[0].during.until_s: got 500"));
}

TEST_F(TimeAndUnitCalls, CheckPathKnowsTheTime) {
  v1::CheckPathRequest check;
  *check.mutable_request() = served_.request({0, 0}, {600, 0}, "truck");
  check.mutable_request()->set_depart_at_s(1000);
  *check.mutable_path() = served_.plan(check.request())->path();
  *check.mutable_request()->mutable_overlay() = closed_until(900);
  const auto is_valid = [&] {
    return served_.client->call<v1::CheckPathResponse>("CheckPath", check).value().still_valid();
  };
  EXPECT_TRUE(is_valid());
  check.set_now_s(700);
  EXPECT_FALSE(is_valid());
}

}  // namespace
}  // namespace overland::test
