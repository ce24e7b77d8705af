// Moves units of trucks over gRPC: columns beside one MakePath, or many units in one call.
//
//   bench_units WORLD_FOLDER column|many
//
// Times are of the processor, for the client and the server together.

#include <fmt/core.h>

#include <ctime>
#include <thread>

#include "bench/fleet/position.h"
#include "bench/fleet/setting.h"
#include "engine/dispatch/dispatcher.h"
#include "overland/v1/units.pb.h"
#include "server/grpc/grpc_client.h"
#include "server/grpc/grpc_server.h"

namespace overland::bench {
namespace {

struct Tally {
  int found = 0;
  int points = 0;
  double length_m = 0;
};

Tally plan(Client& client, const v1::MakePathRequest& request) {
  const auto response = client.call<v1::MakePathResponse>("MakePath", request).value();
  return {static_cast<int>(response.has_path()), response.path().points_size(), response.path().length_m()};
}

Tally move(Client& client, const v1::MoveUnitsRequest& request) {
  Tally tally;
  const Status status =
      client.stream<v1::MoveUnitsResponse>("MoveUnits", request, [&](const v1::MoveUnitsResponse& item) {
        tally.found += static_cast<int>(item.plan().has_route());
        tally.points += item.member().path().points_size();
        tally.length_m += item.plan().route().length_m();
      });
  if (!status.ok()) {
    throw Refused(status.code(), status.message());
  }
  return tally;
}

void print_best_of(int runs, const std::function<Tally()>& work) {
  Tally tally;
  double best_ms = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    const std::clock_t began = std::clock();
    tally = work();
    best_ms = std::min(best_ms, 1000 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
  }
  fmt::print("{},{},{:.0f},{:.2f}\n", tally.found, tally.points, tally.length_m, best_ms);
}

v1::MakePathRequest random_route(Scatter& scatter) {
  v1::MakePathRequest route;
  route.set_profile("truck");
  *route.mutable_start() = position_of(scatter.next());
  *route.mutable_goal() = position_of(scatter.next());
  return route;
}

void add_unit(const v1::MakePathRequest& route, int members, v1::MoveUnitsRequest& request) {
  v1::Unit& unit = *request.add_units();
  *unit.mutable_route() = route;
  while (unit.members_size() < members) {
    unit.add_members();
  }
}

void measure_columns(Client& client, Scatter& scatter) {
  v1::MakePathRequest chosen;
  double least_off_m = HUGE_VAL;
  for (int i = 0; i < 200; ++i) {
    v1::MakePathRequest route = random_route(scatter);
    *route.add_via() = position_of(scatter.next());
    if (const double off_m = std::abs(plan(client, route).length_m - 20'000); off_m < least_off_m) {
      least_off_m = off_m;
      chosen = route;
    }
  }
  print_best_of(5, [&] { return plan(client, chosen); });
  for (const int members : {10, 100}) {
    v1::MoveUnitsRequest request;
    add_unit(chosen, members, request);
    print_best_of(5, [&] { return move(client, request); });
  }
}

void measure_many(Client& client, Scatter& scatter) {
  v1::MoveUnitsRequest request;
  while (request.units_size() < 50) {
    if (const v1::MakePathRequest route = random_route(scatter); plan(client, route).length_m > 2000) {
      add_unit(route, 20, request);
    }
  }
  print_best_of(1, [&] { return move(client, request); });
}

void run(const std::filesystem::path& folder, std::string_view what) {
  Engine engine(or_throw(Worlds::load({.sources = sources_in(folder)})));
  engine.prepare({"truck"});
  while (!engine.guides().is_idle()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  Dispatcher dispatcher(engine, {});
  const auto server = or_throw(GrpcServer::start(dispatcher, {.host = "127.0.0.1"}));
  const auto client = make_grpc_client({.server = server->address()});
  Scatter scatter(*engine.worlds().find({})->world, 1);
  fmt::print("# prepare_ms 0\nfound,points,length_m,cpu_ms\n");
  (what == "column" ? measure_columns : measure_many)(*client, scatter);
}

}  // namespace
}  // namespace overland::bench

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::fputs("usage: bench_units WORLD_FOLDER column|many\n", stderr);
    return 2;
  }
  overland::bench::run(argv[1], argv[2]);
} catch (const std::exception& fault) {
  std::fprintf(stderr, "bench_units: %s\n", fault.what());
  return 2;
}
