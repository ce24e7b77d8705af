#pragma once

#include <chrono>
#include <string>
#include <thread>

#include "overland/v1/plan.pb.h"
#include "server/grpc/grpc_client.h"
#include "terrain/sample/sample.h"
#include "tests/cli/program.h"

namespace overland::test {

inline v1::Position position_of(Geodetic place) {
  v1::Position position;
  position.mutable_geodetic()->set_latitude_deg(place.latitude_deg);
  position.mutable_geodetic()->set_longitude_deg(place.longitude_deg);
  return position;
}

// Across the sample's river and ridge.
inline v1::MakePathRequest village_to_farm(const std::string& profile = "truck") {
  v1::MakePathRequest request;
  *request.mutable_start() = position_of(sample_places()[0].position);
  *request.mutable_goal() = position_of(sample_places()[1].position);
  request.set_profile(profile);
  return request;
}

// A plan that runs for many seconds unless it is stopped.
inline v1::MakePathRequest very_long_plan(const std::string& plan_id = {}) {
  v1::MakePathRequest request = village_to_farm("foot");
  request.set_plan_id(plan_id);
  request.set_move_type(v1::MOVE_TYPE_CROSS_COUNTRY);
  request.mutable_search()->set_node_spacing_m(0.25);
  request.mutable_search()->set_max_expansions(1'000'000'000);
  return request;
}

inline std::unique_ptr<Client> client_of(const Server& server,
                                         GrpcClientOptions options = {.retries = false}) {
  options.server = or_throw(Address::parse(server.address()));
  return make_grpc_client(options);
}

// The body, then a line with the HTTP status, which is 000 if there was no reply.
inline std::string curl(const Arguments& arguments, std::string_view input = {}) {
  return run(Arguments{"curl", "-s", "--noproxy", "*", "-w", "%{http_code}"} + arguments, input).output;
}

// Waits for a line of the server's metrics, such as "overland_calls_live 1".
inline void await_metric(const Server& server, const std::string& line) {
  while (curl({server.url() + "/metrics"}).find('\n' + line + '\n') == std::string::npos) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace overland::test
