// A gRPC client that plans, interrupts and replans, as a simulator does when an entity's orders change.
// It needs only what protoc makes of proto/overland/v1. Run it against the built-in sample:
//
//   overland serve &
//   replan localhost:50051

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <iostream>
#include <stdexcept>
#include <string>

#include "overland/v1/service.grpc.pb.h"

namespace {

namespace v1 = overland::v1;
using Planner = v1::PathPlannerService::Stub;
using namespace std::chrono_literals;

constexpr const char* kRetryPolicy = R"({"methodConfig": [{
  "name": [{"service": "overland.v1.PathPlannerService"}],
  "retryPolicy": {"maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "2s", "backoffMultiplier": 3,
                  "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED"]}}]})";

std::unique_ptr<Planner> connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kRetryPolicy);
  arguments.SetMaxReceiveMessageSize(-1);  // A long route is over gRPC's default of 4 MB.
  return v1::PathPlannerService::NewStub(
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
}

void check(const grpc::Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.error_message());
  }
}

// "No route" and "interrupted" are outcomes of a call that succeeded.
v1::MakePathResponse plan(Planner& planner, const v1::MakePathRequest& request) {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + 60s);
  v1::MakePathResponse response;
  check(planner.MakePath(&context, request, &response));
  return response;
}

void interrupt(Planner& planner, const std::string& plan_id) {
  grpc::ClientContext context;
  v1::InterruptRequest request;
  request.set_plan_id(plan_id);
  v1::InterruptResponse response;
  check(planner.Interrupt(&context, request, &response));
}

void set_place(v1::Position& position, double latitude_deg, double longitude_deg) {
  position.mutable_geodetic()->set_latitude_deg(latitude_deg);
  position.mutable_geodetic()->set_longitude_deg(longitude_deg);
}

void print(const char* what, const v1::MakePathResponse& response) {
  std::cout << what << ": " << v1::Outcome_Name(response.outcome());
  if (response.has_path()) {
    std::cout << ", " << response.path().length_m() << " m in " << response.path().duration_s() << " s";
  }
  std::cout << '\n';
}

// Starts a search far too fine to wait for, and stops it.
v1::MakePathResponse plan_and_interrupt(Planner& planner, v1::MakePathRequest request) {
  request.set_move_type(v1::MOVE_TYPE_CROSS_COUNTRY);
  request.mutable_search()->set_node_spacing_m(0.5);
  auto answer = std::async(std::launch::async, [&] { return plan(planner, request); });
  // An interrupt that overtakes its plan is not remembered, so ask until the plan has ended.
  while (answer.wait_for(20ms) != std::future_status::ready) {
    interrupt(planner, request.plan_id());
  }
  return answer.get();
}

void close_first_bridge(const v1::Path& path, v1::Overlay& overlay) {
  const auto bridge = std::ranges::find(path.points(), v1::WAY_BRIDGE, &v1::PathPoint::way);
  if (bridge == path.points().end()) {
    throw std::runtime_error("the route crosses no bridge; is the server on the built-in sample?");
  }
  v1::Zone& zone = *overlay.add_zones();
  *zone.mutable_circle()->mutable_center()->mutable_geocentric() = bridge->geocentric();
  zone.mutable_circle()->set_radius_m(100);
  zone.set_closed(true);
}

}  // namespace

int main(int argc, char** argv) try {
  const auto planner = connect(argc > 1 ? argv[1] : "localhost:50051");
  v1::MakePathRequest request;
  set_place(*request.mutable_start(), 46.98322, 9.02498);
  set_place(*request.mutable_goal(), 46.99217, 9.10653);
  request.set_profile("truck");
  request.set_plan_id("truck-1");

  const v1::MakePathResponse first = plan(*planner, request);
  print("planned", first);
  print("interrupted", plan_and_interrupt(*planner, request));
  close_first_bridge(first.path(), *request.mutable_overlay());
  print("replanned", plan(*planner, request));
  return 0;
} catch (const std::exception& fault) {
  std::cerr << "replan: " << fault.what() << '\n';
  return 1;
}
