#include <gmock/gmock.h>

#include "planner/profiles/profiles.h"
#include "tests/support/route.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;

Route plan_in(const Landscape& land, const std::string& profile, const std::string& conditions) {
  PlanRequest request = land.request({-500, 0}, {500, 0}, profile);
  request.mover =
      value_of(ProfileSet().make_mover({.profile = profile, .conditions = conditions}, land.world()));
  return land.plan(request);
}

TEST(Conditions, RainAndSnowSlowEveryProfileAndLowerItsSlopeLimits) {
  const Landscape land;
  const ProfileSet profiles;
  for (const Profile& profile : profiles.all()) {
    SCOPED_TRACE(profile.name);
    const double dry_s = plan_in(land, profile.name, "").path.duration_s;
    const double wet_s = plan_in(land, profile.name, "wet").path.duration_s;
    EXPECT_GT(wet_s, 1.1 * dry_s);
    EXPECT_GT(plan_in(land, profile.name, "snow").path.duration_s, wet_s);
    for (const char* const name : {"wet", "frozen", "snow"}) {
      const Mobility& mobility = profile.variants.at(name).mobility;
      EXPECT_LT(mobility.max_grade_up_percent, profile.mobility.max_grade_up_percent);
      EXPECT_LT(mobility.max_grade_down_percent, profile.mobility.max_grade_down_percent);
      EXPECT_LT(mobility.max_side_slope_percent, profile.mobility.max_side_slope_percent);
    }
  }
}

TEST(Conditions, FrozenMarshBearsAndWetMarshDoesNot) {
  Landscape land;
  land.area("landcover.wetland", rectangle({-200, -2000}, {200, 2000}));
  EXPECT_THAT(plan_in(land, "car", ""), HasOutcome(Outcome::kUnreachable));
  EXPECT_THAT(plan_in(land, "car", "frozen"), HasLength(1000, 1));
  EXPECT_THAT(plan_in(land, "truck", "wet"), HasOutcome(Outcome::kUnreachable));
  EXPECT_LT(plan_in(land, "truck", "frozen").path.duration_s, plan_in(land, "truck", "").path.duration_s / 2);
}

TEST(Conditions, ADryBedRunsWhenItIsWet) {
  Landscape land;
  land.line("landcover.dry_bed", {{0, -2000}, {0, 300}});
  EXPECT_THAT(plan_in(land, "truck", ""), HasLength(1000, 1));
  EXPECT_THAT(plan_in(land, "truck", "wet"), PassesThrough({0, 300}, 20));
  EXPECT_THAT(plan_in(land, "amphibious", "wet"), HasLength(1000, 1));
}

TEST(Conditions, AWetTrackIsClosedToACarAndSlowForATruck) {
  Landscape land;
  land.line("road.track", {{-500, 0}, {500, 0}});
  EXPECT_GT(plan_in(land, "truck", "wet").path.duration_s, 1.4 * plan_in(land, "truck", "").path.duration_s);
  land.line("road.service", {{-500, 0}, {-500, 900}, {500, 900}, {500, 0}});
  EXPECT_THAT(plan_in(land, "car", ""), PassesThrough({0, 0}));
  EXPECT_THAT(plan_in(land, "car", "wet"), PassesThrough({0, 900}));
}

class ConditionsInFiles : public ::testing::Test {
 protected:
  Expected<Mover> mover(const std::string& text, const MoverChoice& choice) {
    folder.write("mine.toml", text);
    return ProfileSet::load({&folder.path(), 1}, land.world(), MetricRegistry())
        .and_then([&](const ProfileSet& profiles) { return profiles.make_mover(choice, land.world()); });
  }
  std::string refusal(const std::string& text) { return error_of(mover("extends = 'truck'\n" + text, {})); }

  Landscape land{{.width_m = 200, .length_m = 200}};
  Scratch folder;
};

TEST_F(ConditionsInFiles, InheritedOnesApplyToTheHeirsOwnFigures) {
  const Mobility wet = value_of(mover(R"(
    extends = "truck"
    max_grade_percent = 10
    max_side_slope_percent = 1000
    impassable_types = ["landcover.forest"]
    time_factor_by_type = { "landcover.scrub" = 3 }
  )",
                                      {.profile = "mine", .conditions = "wet"}))
                           .mobility;
  EXPECT_DOUBLE_EQ(wet.max_grade_up_percent, 7);
  EXPECT_EQ(wet.max_side_slope_percent, 1000);
  EXPECT_THAT(wet.impassable_types, AllOf(Contains("landcover.forest"), Contains("landcover.wetland")));
  EXPECT_DOUBLE_EQ(wet.time_factor_by_type.find("landcover.scrub").value_or(0), 3 * 1.4);
}

TEST_F(ConditionsInFiles, AProfileMayNameItsOwnAndTheRequestHasTheLastWord) {
  const std::string text = R"(
    extends = "truck"
    [conditions.night]
    top_speed_kmh = 30
    scale.max_grade_percent = 0.5
  )";
  const Mobility night = value_of(mover(text, {.profile = "mine", .conditions = "night"})).mobility;
  EXPECT_EQ(night.top_speed_kmh, 30);
  EXPECT_EQ(night.max_grade_down_percent, 15);
  EXPECT_EQ(
      value_of(mover(text, {.profile = "mine", .mobility = {.top_speed_kmh = 40}, .conditions = "night"}))
          .mobility.top_speed_kmh,
      40);
  EXPECT_EQ(error_of(mover(text, {.profile = "truck", .conditions = "night"})),
            R"(conditions: the profile "truck" has no "night"; choose from frozen, snow, wet)");
}

TEST_F(ConditionsInFiles, AMistakeNamesItsLineAndKey) {
  EXPECT_THAT(refusal("[conditions.wet]\nclosed_types = ['wetland']"),
              AllOf(HasSubstr("mine.toml:3: conditions.wet.closed_types"), HasSubstr("landcover.wetland")));
  EXPECT_THAT(refusal("[conditions.wet]\nscale.mass_t = 0"), HasSubstr("mass_t: got 0; give a factor"));
  EXPECT_THAT(refusal("[conditions.wet]\nscale.mas_t = 2"), HasSubstr("conditions.wet.scale.mas_t"));
  EXPECT_THAT(refusal("[conditions.wet]\nmetric = 'distance'"), HasSubstr("conditions.wet.metric"));
  EXPECT_THAT(refusal("[conditions.wet]\nwidth_m = -1"), HasSubstr("conditions.wet.width_m: got -1"));
  EXPECT_THAT(refusal("[conditions.wet]\nfirm_types = ['road.track']"), HasSubstr("is a road"));
  EXPECT_THAT(refusal("conditions = 'wet'"), HasSubstr("give a table"));
}

}  // namespace
}  // namespace overland::test
