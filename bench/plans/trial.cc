#include "bench/plans/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

#include "base/vectorised.h"
#include "bench/stopwatch.h"
#include "engine/views.h"
#include "engine/wire/codec.h"
#include "engine/wire/read_request.h"
#include "engine/wire/write_result.h"
#include "planner/alternatives/alternatives.h"
#include "planner/guide/guide.h"
#include "planner/plan.h"

namespace overland::bench {
namespace {

struct Measured {
  PlanResult result;
  double cpu_ms = INFINITY;
  double wall_ms = INFINITY;
  double first_ms = 0;  // Before the elevation that it needs is cached.
};

Measured measure(const ServedWorld& world, const PlanRequest& request, int runs, bool with_reply,
                 const PreparedSource& prepared) {
  Measured best;
  for (int run = 0; run < runs; ++run) {
    const Stopwatch watch;
    Expected<PlanResult> result = plan_route(*world.world, world.metrics, request, {}, prepared);
    if (result) {
      add_alternatives(*world.world, world.metrics, request, {}, prepared, *result);
    }
    if (with_reply && result) {
      encode(to_message(*result, {}), Encoding::kBinary);
    }
    best.cpu_ms = std::min(best.cpu_ms, watch.cpu_ms());
    best.wall_ms = std::min(best.wall_ms, watch.wall_ms());
    best.first_ms = run == 0 ? best.cpu_ms : best.first_ms;
    best.result = or_throw(std::move(result));
  }
  return best;
}

// Both zones lie on the route that is best without them, so that neither can be ignored.
std::shared_ptr<const Overlay> zones_across(const Path& path) {
  const auto circle_at = [&](double fraction, double radius_m) {
    const auto point =
        std::ranges::lower_bound(path.points, fraction * path.length_m, {}, &PathPoint::distance_m);
    return ZoneBuffer{.points = {to_surface(point->geodetic)}, .radius_m = radius_m};
  };
  return std::make_shared<Overlay>(
      Overlay{.zones = {{.shape = circle_at(0.6, std::min(100.0, path.length_m / 50))},
                        {.shape = circle_at(0.3, path.length_m / 20), .cost_factor = 3}}});
}

PlanRequest read_request(const std::string& line, const ServedWorld& world, const Trial& trial) {
  v1::MakePathRequest message;
  or_throw(decode(line, Encoding::kJson, message));
  PlanRequest request = read_plan_request(message, world);
  SearchOptions& search = request.search;
  search = trial.default_search ? SearchOptions() : search;
  search.node_spacing_m = trial.node_spacing_m ? trial.node_spacing_m : search.node_spacing_m;
  search.grid_bearing_deg = trial.grid_bearing_deg ? trial.grid_bearing_deg : search.grid_bearing_deg;
  if (trial.zones) {
    const Path path = or_throw(plan_route(*world.world, world.metrics, request)).path;
    request.mover.overlay = path.length_m > 0 ? zones_across(path) : nullptr;
  }
  search.fast = search.fast || trial.fast;
  search.road_heuristic = !trial.straight_bound;
  return request;
}

Worlds::Pinned load(const Trial& trial) {
  WorldsOptions options{.sources = {.elevation = {{.path = trial.dem}}}};
  for (const auto& file : trial.features) {
    options.sources.features.push_back({.path = file});
  }
  return or_throw(Worlds::load(std::move(options)))->find("");
}

// A prepared guide for each mover that the requests use, as a server has once it is warm.
class Guides {
 public:
  const PreparedGuide* find(const Mover& mover) const {
    const Mover bare = as_prepared(mover);
    const auto found =
        std::ranges::find_if(guides_, [&](const Entry& entry) { return share_a_guide(entry.first, bare); });
    return found == guides_.end() ? nullptr : found->second.get();
  }

  void prepare(const ServedWorld& world, const PlanRequest& request) {
    if (!fixes_grid(request.search) && can_be_prepared(request.mover) && find(request.mover) == nullptr) {
      const Mover bare = as_prepared(request.mover);
      guides_.emplace_back(bare, PreparedGuide::prepare(*world.world, world.metrics, bare));
    }
  }

  double greatest_mb() const {
    std::size_t bytes = 0;
    for (const auto& [mover, guide] : guides_) {
      bytes = std::max(bytes, guide ? guide->memory_bytes() : 0);
    }
    return static_cast<double>(bytes) / kBytesPerMb;
  }

 private:
  using Entry = std::pair<Mover, std::unique_ptr<const PreparedGuide>>;
  std::vector<Entry> guides_;
};

void print_row(int line, const Measured& plan) {
  const PlanResult& result = plan.result;
  const Statistics& statistics = result.statistics;
  fmt::print("{},{:d},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{:.3f},{},{},{}\n", line,
             result.outcome == Outcome::kFound, plan.cpu_ms, plan.wall_ms, plan.first_ms,
             statistics.search_cost, result.path.cost, result.path.length_m, statistics.nodes_expanded,
             statistics.costs_calculated, statistics.node_spacing_m);
}

}  // namespace

void run_trial(const Trial& trial) {
  std::ifstream requests(trial.requests);
  if (!requests) {
    throw Failure(ErrorKind::kUnreadable, trial.requests.string() + ": cannot be read");
  }
  if (trial.portable) {
    instruction_set = InstructionSet::kPortable;
  }
  const Stopwatch loading;
  const Worlds::Pinned world = load(trial);
  std::vector<PlanRequest> plans;
  Guides guides;
  Views views(SIZE_MAX);
  for (std::string line; std::getline(requests, line);) {
    plans.push_back(read_request(line, *world, trial));
    views.add_to(plans.back().mover, *world->world, {});
    if (!trial.cold) {
      guides.prepare(*world, plans.back());
    }
  }
  fmt::print("# prepared_mb {:.1f} prepare_ms {:.1f}\n", guides.greatest_mb(), loading.cpu_ms());
  fmt::print("line,found,cpu_ms,wall_ms,first_ms,search_cost,cost,length_m,expanded,priced,spacing_m\n");
  int number = 0;
  double total_ms = 0;
  double total_cost = 0;
  for (const PlanRequest& request : plans) {
    const Measured plan =
        measure(*world, request, trial.runs, trial.with_reply, [&] { return guides.find(request.mover); });
    print_row(++number, plan);
    total_ms += plan.cpu_ms;
    total_cost += plan.result.path.cost;
  }
  fmt::print("# in all: {} plans, cpu_ms {:.1f}, cost {:.1f}\n", number, total_ms, total_cost);
}

}  // namespace overland::bench
