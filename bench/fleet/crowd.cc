// Sends a crowd to the middle of a world over gRPC: by a MakePath call each, by FollowField, and by steering.
//
//   bench_crowd WORLD_FOLDER PROFILE ENTITIES
//
// Times are of the processor, for the client and the server together. Each way has a new server, so a field's
// time includes growing it.

#include <fmt/core.h>

#include <ctime>

#include "bench/fleet/position.h"
#include "bench/fleet/setting.h"
#include "engine/dispatch/dispatcher.h"
#include "overland/v1/field.pb.h"
#include "server/grpc/grpc_client.h"
#include "server/grpc/grpc_server.h"

namespace overland::bench {
namespace {

struct Tally {
  int found = 0;
  double cost = 0;

  void add(v1::Outcome outcome, double its_cost) {
    found += static_cast<int>(outcome == v1::OUTCOME_FOUND);
    cost += its_cost;
  }
};

Tally plan_each(Client& client, const v1::FollowFieldRequest& crowd) {
  Tally tally;
  v1::MakePathRequest request;
  request.set_profile(crowd.field().profile());
  *request.mutable_goal() = crowd.field().goals(0).position();
  for (const v1::Position& start : crowd.starts()) {
    *request.mutable_start() = start;
    const auto response = client.call<v1::MakePathResponse>("MakePath", request).value();
    tally.add(response.outcome(), response.path().cost());
  }
  return tally;
}

Tally follow(Client& client, const v1::FollowFieldRequest& crowd) {
  Tally tally;
  const Status status =
      client.stream<v1::FollowFieldResponse>("FollowField", crowd, [&](const v1::FollowFieldResponse& item) {
        item.has_steering() ? tally.add(item.steering().outcome(), item.steering().remaining_cost())
                            : tally.add(item.response().outcome(), item.response().path().cost());
      });
  if (!status.ok()) {
    throw Refused(status.code(), status.message());
  }
  return tally;
}

// Each way starts with no field kept.
void measure(Engine& engine, Tally (*way)(Client&, const v1::FollowFieldRequest&),
             const v1::FollowFieldRequest& crowd) {
  engine.fields().keep_worlds([](const World&) { return false; });
  Dispatcher dispatcher(engine, {});
  const auto server = or_throw(GrpcServer::start(dispatcher, {.host = "127.0.0.1"}));
  const auto client = make_grpc_client({.server = server->address()});
  const std::clock_t began = std::clock();
  const Tally tally = way(*client, crowd);
  fmt::print("{},{:.1f},{:.1f}\n", tally.found,
             1000 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC, tally.cost);
}

void run(const std::filesystem::path& folder, const std::string& profile, int entities) {
  Engine engine(or_throw(Worlds::load({.sources = sources_in(folder)})));
  Scatter scatter(*engine.worlds().find({})->world, 1);
  v1::FollowFieldRequest crowd;
  crowd.mutable_field()->set_profile(profile);
  *crowd.mutable_field()->add_goals()->mutable_position() = position_of(scatter.at(0.5, 0.5));
  for (int i = 0; i < entities; ++i) {
    *crowd.add_starts() = position_of(scatter.next());
  }
  fmt::print("# prepare_ms 0\nfound,cpu_ms,cost\n");
  measure(engine, plan_each, crowd);
  measure(engine, follow, crowd);
  crowd.set_steering_only(true);
  measure(engine, follow, crowd);
}

}  // namespace
}  // namespace overland::bench

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::fputs("usage: bench_crowd WORLD_FOLDER PROFILE ENTITIES\n", stderr);
    return 2;
  }
  overland::bench::run(argv[1], argv[2], std::stoi(argv[3]));
} catch (const std::exception& fault) {
  std::fprintf(stderr, "bench_crowd: %s\n", fault.what());
  return 2;
}
