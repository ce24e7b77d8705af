#include <gmock/gmock.h>

#include <array>
#include <cmath>

#include "base/vectorised.h"
#include "planner/metrics/conformance.h"
#include "planner/metrics/plugin.h"
#include "planner/metrics/step_list.h"
#include "planner/profiles/profiles.h"
#include "tests/support/landscape.h"
#include "tests/support/random_world.h"

namespace overland::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Step = StepList::Step;

const std::filesystem::path kPlugins = PLUGIN_FOLDER;

Step sloping(float grade, Way way = Way::kOffRoad) {
  return {.to = {0, 100}, .rise_m = 100 * grade, .grade = grade, .way = way};
}

class Metrics : public ::testing::Test {
 protected:
  Metrics() {
    land.area("landcover.forest", circle({0, 0}, 50)).raster("mud", [](PlanePoint) { return 1.0; });
  }

  Expected<std::unique_ptr<PathMetric>> make(const MoverChoice& choice) {
    mover = value_of(ProfileSet().make_mover(choice, land.world()));
    return registry.make(mover.metric, {land.world(), frame, mover.mobility, mover.metric_parameters});
  }

  Price price(const MoverChoice& choice, const Step& step) {
    StepList steps(1);
    steps.add(step);
    return steps.prices(*value_of(make(choice))).front();
  }

  float bound(const MoverChoice& choice, float length_m, float rise_m, float speed_limit_mps = kRefused) {
    float cost = NAN;
    value_of(make(choice))->lower_bound({1, &length_m, &rise_m, speed_limit_mps, 1, 0}, {&cost, 1});
    return cost;
  }

  std::vector<std::string> faults(const MoverChoice& choice) {
    return value_of(
        check_metric(registry, land.world(), value_of(ProfileSet().make_mover(choice, land.world()))));
  }

  Landscape land{{.width_m = 200, .length_m = 200}};
  Frame frame{{47, 8}, 0};
  MetricRegistry registry;
  Mover mover;
};

TEST_F(Metrics, WalkingSpeedsAreThePublishedOnes) {
  const std::vector<std::array<float, 5>> table{{-0.3F, 0.695F, 0.758F, 0.817F, 0.543F},
                                                {-0.1F, 1.399F, 1.923F, 1.096F, 0.757F},
                                                {0.0F, 1.399F, 1.389F, 1.096F, 0.779F},
                                                {0.1F, 0.986F, 0.758F, 0.992F, 0.728F},
                                                {0.3F, 0.490F, 0.397F, 0.616F, 0.489F}};
  for (const auto& [grade, tobler, langmuir, on_path, off_path] : table) {
    EXPECT_NEAR(100 / price({"foot", "tobler"}, sloping(grade, Way::kRoad)).cost, tobler, 0.0006) << grade;
    EXPECT_NEAR(100 / price({"foot", "tobler"}, sloping(grade)).cost, 0.6 * tobler, 0.0006) << grade;
    EXPECT_NEAR(100 / price({"foot", "langmuir"}, sloping(grade)).cost, langmuir, 0.0006) << grade;
    EXPECT_NEAR(100 / price({"foot", "irmischer_clarke"}, sloping(grade, Way::kBridge)).cost, on_path, 0.0006)
        << grade;
    EXPECT_NEAR(100 / price({"foot", "irmischer_clarke"}, sloping(grade)).cost, off_path, 0.0006) << grade;
  }
  EXPECT_NEAR(100 / price({"foot", "langmuir"}, sloping(-0.2125F)).time_s, 3.39, 0.005);
}

TEST_F(Metrics, TimeFactorsDoNotStackOnAnOffPathFormula) {
  Step forest = sloping(0);
  forest.time_factor = 2;
  for (const char* metric : {"tobler", "irmischer_clarke", "langmuir"}) {
    EXPECT_NEAR(price({"foot", metric}, forest).time_s,
                2 * price({"foot", metric}, sloping(0, Way::kRoad)).time_s, 0.1)
        << metric;
  }
}

TEST_F(Metrics, PandolfClimbsAtTheWalkersSustainedPower) {
  for (const auto& [load_kg, metres_an_hour] : {std::pair(0.0, 460), {45, 250}}) {
    const Price step = price({"foot", "pandolf", {{"load_kg", load_kg}}}, sloping(0.25F));
    EXPECT_NEAR(step.cost / step.time_s, 550, 0.1);
    EXPECT_NEAR(25 * 3600 / step.time_s, metres_an_hour, 10);
  }
}

TEST_F(Metrics, PandolfGivesThePublishedPowerAndNeverGainsDownhill) {
  const auto watts = [&](float grade) {
    const Price step = price({"foot", "pandolf", {{"max_power_w", 1000}}}, sloping(grade, Way::kRoad));
    return step.cost / step.time_s;
  };
  EXPECT_NEAR(watts(0), 401.8, 0.06);
  EXPECT_NEAR(watts(0.1F), 870.8, 0.06);
  EXPECT_EQ(watts(-0.3F), watts(0));
  EXPECT_NEAR(price({"foot", "pandolf", {{"load_kg", 0}, {"speed_mps", 1}}}, sloping(0)).cost,
              100 * (120 + 1.1 * 120), 0.1);
}

TEST_F(Metrics, AVehicleGoesAtTheLeastOfItsSpeeds) {
  const MoverChoice truck{.profile = "truck", .mobility = {.mass_t = 10, .power_kw = 156}};
  const auto kmh = [&](const Step& step) { return 360 / price(truck, step).time_s; };
  EXPECT_NEAR(kmh(sloping(0)), 50.0, 0.15);
  EXPECT_NEAR(kmh(sloping(0.1F)), 22.3, 0.1);
  EXPECT_NEAR(kmh(sloping(0, Way::kRoad)), 85, 0.01);
  EXPECT_NEAR(kmh(sloping(-0.2F)), 3.6 * 1.2 / 0.2, 0.01);
  EXPECT_NEAR(kmh({.to = {0, 100}, .speed_limit_mps = 5}), 18, 0.01);
  EXPECT_NEAR(kmh({.to = {0, 100}, .rise_m = 90, .grade = 0, .way = Way::kRoad}), 85, 0.01)
      << "a spike in the DEM";
}

TEST_F(Metrics, DistanceCostsMetresAndTakesTheEntitysTime) {
  EXPECT_EQ(price({"foot", "distance"}, sloping(0.2F)).cost, 100);
  EXPECT_EQ(price({"truck", "distance"}, sloping(0.2F)).cost, 100);
  EXPECT_EQ(price({"foot", "distance"}, sloping(0.2F)).time_s,
            price({"foot", "langmuir"}, sloping(0.2F)).time_s);
  EXPECT_EQ(price({"truck", "distance"}, sloping(0.2F)).time_s, price({"truck"}, sloping(0.2F)).time_s);
}

TEST_F(Metrics, BoundsKnowTheRise) {
  EXPECT_NEAR(bound({"foot", "langmuir"}, 1000, 100), 720 + 600, 0.01);
  EXPECT_NEAR(bound({"foot", "langmuir"}, 1000, -100), 720 - 199.98, 0.01);
  EXPECT_NEAR(bound({"foot", "langmuir"}, 1000, -212.5), 295.04, 0.01);
  // Pandolf's bound must allow for ground that slows the walker to a more economical speed.
  for (const auto& [metric, share] :
       {std::pair("tobler", 0.95), {"irmischer_clarke", 0.95}, {"pandolf", 0.92}}) {
    for (const float grade : {-0.25F, -0.1F, 0.0F, 0.1F, 0.25F}) {
      EXPECT_GT(bound({"foot", metric}, 100, 100 * grade),
                share * price({"foot", metric}, sloping(grade)).cost)
          << metric << grade;
    }
  }
}

// A bound that is the greatest of some lines holds for every journey if it holds for every single step.
TEST_F(Metrics, NoStepOfAnyGradeBeatsItsBound) {
  for (const std::string& name : registry.names()) {
    const auto metric = value_of(make({name == "vehicle" ? "truck" : "foot", name}));
    StepList steps;
    for (int i = -6000; i <= 6000; ++i) {
      steps.add(sloping(std::sinh(static_cast<float>(i) / 1500)));
    }
    const std::vector<Price> prices = steps.prices(*metric);
    std::vector<float> bounds(steps.size());
    metric->lower_bound({steps.size(), steps.view().length_m, steps.view().rise_m, kRefused, 1, 0}, bounds);
    for (std::size_t i = 0; i < bounds.size(); ++i) {
      ASSERT_LE(bounds[i], prices[i].cost * 1.000001) << name << " at " << steps.view().grade[i];
    }
  }
}

TEST_F(Metrics, EveryBuiltInConforms) {
  ASSERT_THAT(registry.names(),
              ElementsAre("distance", "irmischer_clarke", "langmuir", "pandolf", "tobler", "vehicle"));
  for (const std::string& name : registry.names()) {
    EXPECT_THAT(faults({"foot", name}), IsEmpty()) << name;
    EXPECT_THAT(faults({"truck", name}), IsEmpty()) << name;
  }
}

TEST_F(Metrics, EveryInstructionSetGivesTheSameBits) {
  value_of(load_metric_plugin(kPlugins / "example/libthreat.so", registry));
  Dice dice(1);
  StepList steps;
  for (int i = 0; i < 333; ++i) {
    Step step = sloping(static_cast<float>(dice.between(-1, 1)), dice.one_of({Way::kRoad, Way::kOffRoad}));
    step.from = dice.within(500);
    steps.add(step);
  }
  for (const std::string& name : registry.names()) {
    const MoverChoice choice{
        "truck", name,
        name == "threat" ? MetricParameters{{"latitude_deg", 47}, {"longitude_deg", 8}} : MetricParameters{}};
    const std::vector<Price> widest = steps.prices(*value_of(make(choice)));
    for (const InstructionSet set : {InstructionSet::kAvx2, InstructionSet::kPortable}) {
      instruction_set = std::min(set, best_instruction_set());
      const std::vector<Price> narrower = steps.prices(*value_of(make(choice)));
      EXPECT_TRUE(std::ranges::equal(widest, narrower, [](Price a, Price b) {
        return a.cost == b.cost && a.time_s == b.time_s;
      })) << name;
    }
    instruction_set = best_instruction_set();
  }
}

TEST(PortableExp, IsAsGoodAsItSays) {
  for (int i = -60'000; i <= 60'000; ++i) {
    const float x = static_cast<float>(i) / 1000;
    ASSERT_NEAR(portable_exp(x) / std::exp(static_cast<double>(x)), 1, 3e-7) << x;
  }
  EXPECT_EQ(portable_exp(kRefused), portable_exp(60));
}

TEST_F(Metrics, MistakenNamesAndValuesAreRefusedWithTheirField) {
  EXPECT_THAT(error_of(make({"foot", "toblre"})), AllOf(HasSubstr("metric: "), HasSubstr("tobler, vehicle")));
  EXPECT_THAT(error_of(make({"foot", "pandolf", {{"load", 3}}})),
              AllOf(HasSubstr("metric_parameters.load: "), HasSubstr("load_kg")));
  EXPECT_THAT(error_of(make({"foot", "tobler", {{"load", 3}}})), HasSubstr("it takes none"));
  EXPECT_EQ(error_of(make({"foot", "pandolf", {{"load_kg", NAN}}})),
            "metric_parameters.load_kg: got nan; give 0 to 300");
}

class Plugins : public Metrics {
 protected:
  std::string load(const std::string& file) {
    return error_of(load_metric_plugin(kPlugins / file, registry));
  }
};

TEST_F(Plugins, TheExampleChargesForDangerAndTurnsAndConforms) {
  EXPECT_THAT(value_of(load_metric_plugin(kPlugins / "example/libthreat.so", registry)),
              ElementsAre("threat"));
  const Place threat = land.place({1000, 50});
  const MoverChoice choice{
      "truck",
      "threat",
      {{"latitude_deg", threat.latitude_deg}, {"longitude_deg", threat.longitude_deg}, {"range_m", 100}}};
  EXPECT_NEAR(price(choice, {.from = {1000, 0}, .to = {1000, 100}, .speed_limit_mps = 10}).cost, 110, 0.01);
  EXPECT_NEAR(price(choice, {.from = {0, 0}, .to = {0, 100}, .speed_limit_mps = 10}).cost, 10, 0.01);
  const auto metric = value_of(make(choice));
  EXPECT_TRUE(metric->needs().position && metric->needs().turns && !metric->needs().rasters);
  EXPECT_FLOAT_EQ(metric->turn_cost(-90), 5);
  EXPECT_THAT(faults(choice), IsEmpty());
}

TEST_F(Plugins, TheManualsMetricReadsTypesAndRastersAndConforms) {
  ASSERT_EQ(load("libcover.so"), "accepted");
  const std::uint16_t forest = land.world().features().all().front().type;
  EXPECT_FLOAT_EQ(price({"foot", "cover"}, {.to = {0, 100}}).cost, 300);
  EXPECT_FLOAT_EQ(price({"foot", "cover"}, {.to = {0, 100}, .type = forest}).cost, 100);
  EXPECT_EQ(price({"foot", "cover"}, {.to = {0, 100}, .raster_value = 1}).cost, kRefused);
  EXPECT_THAT(faults({"foot", "cover"}), IsEmpty());
}

TEST_F(Plugins, OneBuiltForVersionOneWorksAndOutlivesItsRegistry) {
  ASSERT_EQ(load("libversion_1_plugin.so"), "accepted");
  const MoverChoice choice{"truck", "toll", {{"toll", 2}}};
  const Price step = price(choice, {.from = {0, 11'117}, .to = {10, 11'117}, .time_factor = 3});
  EXPECT_FLOAT_EQ(step.cost, 2 * 10 * 3 + 90);
  EXPECT_NEAR(step.time_s, 47.1, 1e-4);
  EXPECT_FLOAT_EQ(bound(choice, 7, 0), 14);
  const auto metric = value_of(make(choice));
  registry = MetricRegistry();
  EXPECT_TRUE(metric->needs().position && metric->needs().turns && !metric->needs().side_slope);
  EXPECT_FLOAT_EQ(metric->turn_cost(-2), 30);
}

TEST_F(Plugins, WhatCannotBeLoadedIsNamedWithTheCause) {
  EXPECT_THAT(load("missing.so"), AllOf(HasSubstr("missing.so: "), HasSubstr("No such file")));
  EXPECT_THAT(load("cover.cc"), HasSubstr("cover.cc: cannot load"));
  EXPECT_THAT(load("libnot_a_plugin.so"), HasSubstr("OVERLAND_EXPORT_METRICS"));
  EXPECT_THAT(load("libfuture_plugin.so"), HasSubstr("version 1000"));
  EXPECT_EQ(load("libfaulty_plugin.so"), "accepted");
  EXPECT_THAT(load("libfaulty_plugin.so"), HasSubstr("already a metric called \"faulty\""));
}

TEST_F(Plugins, AFailureInsideOneBecomesAnError) {
  ASSERT_EQ(load("libfaulty_plugin.so"), "accepted");
  EXPECT_EQ(error_of(make({"foot", "faulty", {{"throws", 1}}})), "metric: faulty failed: no licence");
  EXPECT_THAT(error_of(make({"foot", "misspelt"})), HasSubstr("weight_t"));
  EXPECT_THROW(price({"foot", "faulty", {{"throws", 2}}}, {}), Failure);
}

TEST_F(Plugins, TheConformanceCheckNamesEachMistake) {
  ASSERT_EQ(load("libfaulty_plugin.so"), "accepted");
  EXPECT_THAT(faults({"foot", "faulty", {{"bound_per_m", 1}}}), IsEmpty());
  const std::vector<std::tuple<std::string, double, std::string>> mistakes{
      {"bound_per_m", 1.001, "the lower bound overestimates"},
      {"bound_per_m", -1, "the lower bound is -"},
      {"cost_per_rise", 2, "the cost is negative"},
      {"root_of", -1, "the cost is NaN"},
      {"time_per_m", -1, "the time is -"},
      {"cost_per_index", 1, "in a batch but"},
      {"turn_cost", -1, "degrees costs -1"},
      {"turn_cost", 1, "set `turns`"},
      {"throws", 2, "out of cheese"}};
  for (const auto& [parameter, value, complaint] : mistakes) {
    EXPECT_THAT(faults({"foot", "faulty", {{parameter, value}}}), Contains(HasSubstr(complaint)));
  }
}

}  // namespace
}  // namespace overland::test
