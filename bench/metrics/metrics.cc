// On the built-in sample: the example metric loaded against the same class built in, then what each metric
// costs for a step, and what every request pays for its profile and its trajectory. Times are the thread's
// CPU time.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "bench/stopwatch.h"
#include "bench/table.h"
#include "examples/metric/threat.h"
#include "planner/costmap/rules.h"
#include "planner/metrics/built_in.h"
#include "planner/metrics/plugin.h"
#include "planner/metrics/step_list.h"
#include "planner/plan.h"
#include "planner/profiles/profiles.h"
#include "planner/trajectory/trajectory.h"
#include "terrain/sample/sample.h"

namespace overland {
namespace {

using bench::figure;
using bench::print_headings;
using bench::print_row;

constexpr int kRounds = 9;
constexpr int kBatch = 1000;

template <class T>
T or_throw(Expected<T> expected) {
  if (!expected) {
    throw Failure(expected.error().kind, expected.error().message);
  }
  return *std::move(expected);
}

template <class Work>
double mean_s(int repeats, const Work& work) {
  const bench::Stopwatch stopwatch;
  for (int i = 0; i < repeats; ++i) {
    work();
  }
  return stopwatch.cpu_ms() / 1e3 / repeats;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

template <class Work>
double median_s(int repeats, const Work& work) {
  std::vector<double> times_s(kRounds);
  std::ranges::generate(times_s, [&] { return mean_s(repeats, work); });
  return median(times_s);
}

void compare_plans(const World& world, const MetricRegistry& loaded, double right_angle_s) {
  MetricRegistry built_in;
  if (const auto added = built_in.add("threat", BuiltIn<Threat>::make); !added) {
    throw Failure(added.error().kind, added.error().message);
  }
  const auto places = sample_places();
  const MetricParameters parameters{{"latitude_deg", places[2].position.latitude_deg},
                                    {"longitude_deg", places[2].position.longitude_deg},
                                    {"right_angle_s", right_angle_s}};
  const PlanRequest request{
      .start = {places[0].position.latitude_deg, places[0].position.longitude_deg},
      .goal = {places[1].position.latitude_deg, places[1].position.longitude_deg},
      .mover = or_throw(ProfileSet().make_mover({"tracked", "threat", parameters}, world))};
  const auto plan = [&](const MetricRegistry& metrics) {
    return or_throw(plan_route(world, metrics, request));
  };
  if (plan(loaded).outcome != Outcome::kFound || plan(loaded).path.cost != plan(built_in).path.cost) {
    throw Failure(ErrorKind::kBadMetric, "the two did not find the same route");
  }
  std::vector<double> loaded_s;
  std::vector<double> built_in_s;
  for (int round = 0; round < kRounds; ++round) {
    loaded_s.push_back(mean_s(3, [&] { plan(loaded); }));
    built_in_s.push_back(mean_s(3, [&] { plan(built_in); }));
  }
  print_row({right_angle_s > 0 ? "With turn costs" : "Without turn costs",
             figure(1e3 * median(loaded_s), 2, "ms"), figure(1e3 * median(built_in_s), 2, "ms"),
             bench::ratio(median(loaded_s) / median(built_in_s))});
}

void time_steps(const World& world, const MetricRegistry& metrics) {
  StepList list;
  for (int i = 0; i < kBatch; ++i) {
    const float grade = 0.4F * std::sin(static_cast<float>(i));
    list.add({.to = {0, 30}, .rise_m = 30 * grade, .grade = grade, .speed_limit_mps = 5});
  }
  const Steps steps = list.view();
  const Frame frame({}, 0);
  std::vector<float> cost(kBatch);
  std::vector<float> time_s(kBatch);
  print_headings({"Metric", "A step"});
  for (const std::string& name : metrics.names()) {
    const Mover mover =
        or_throw(ProfileSet().make_mover({name == "vehicle" ? "truck" : "foot", name}, world));
    const auto metric = or_throw(metrics.make(name, {world, frame, mover.mobility, mover.metric_parameters}));
    const double batch_s = median_s(1000, [&] { metric->price(steps, cost, time_s); });
    print_row({'`' + name + '`', figure(1e9 / kBatch * batch_s, 2, "ns")});
  }
}

void time_overheads(const World& world, const MetricRegistry& metrics) {
  const ProfileSet profiles;
  const Frame frame(sample_places().front().position, 0);
  const MoverChoice choice{
      .profile = "truck",
      .mobility = {.max_grade_percent = 25, .impassable_types = {{"river", "water", "building"}}}};
  const double setup_s = median_s(1000, [&] {
    const Mover mover = or_throw(profiles.make_mover(choice, world));
    const Rules rules(world, mover.mobility);
    or_throw(metrics.make(mover.metric, {world, frame, mover.mobility, mover.metric_parameters}));
  });
  print_headings({"Each request's", "Time"});
  print_row({"Profile, rules and metric", figure(1e6 * setup_s, 1, "µs")});
  std::vector<std::vector<Station>> legs(1);
  for (int i = 0; i < kBatch; ++i) {
    legs[0].push_back({.surface = frame.to_surface({30.0 * i, 20 * std::sin(i / 9.0)}),
                       .height_m = std::sin(i),
                       .slope_window_m = 60,
                       .time_s = 8 + std::sin(i)});
  }
  const double trajectory_s =
      median_s(50, [&] { make_trajectory(legs, world, profiles.find("truck")->mobility, {}, {}); });
  print_row({fmt::format("Trajectory, of {} points", kBatch), figure(1e6 * trajectory_s, 0, "µs")});
}

}  // namespace
}  // namespace overland

int main() try {
  using namespace overland;
  const auto world = or_throw(load_sample());
  MetricRegistry loaded;
  or_throw(load_metric_plugin(THREAT_PLUGIN, loaded));
  time_steps(*world, loaded);
  time_overheads(*world, loaded);
  print_headings({"A plan", "Plug-in", "Built in", "Ratio"});
  compare_plans(*world, loaded, 0);
  compare_plans(*world, loaded, 5);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return EXIT_FAILURE;
}
