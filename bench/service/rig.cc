#include "bench/service/rig.h"

#include <grpcpp/create_channel.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "overland/v1/service.grpc.pb.h"
#include "terrain/geo/coordinates.h"

namespace overland::bench {
namespace {

using test::operator+;

Geocentric surface_of(const v1::Geodetic& place) {
  return to_surface({place.latitude_deg(), place.longitude_deg()});
}

}  // namespace

struct Rig::Stub {
  std::unique_ptr<v1::PathPlannerService::Stub> calls;
};

Rig::Rig(const Setup& setup, int threads)
    : server_(setup.server_flags + test::Arguments{"--threads", std::to_string(threads)}),
      stub_(std::make_unique<Stub>()) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  stub_->calls = v1::PathPlannerService::NewStub(
      grpc::CreateCustomChannel(server_.address(), grpc::InsecureChannelCredentials(), arguments));
}

Rig::~Rig() = default;

Reply<v1::MakePathResponse> Rig::plan(const v1::MakePathRequest& request, const Patience& patience) const {
  grpc::ClientContext context;
  if (patience.deadline) {
    context.set_deadline(std::chrono::system_clock::now() + *patience.deadline);
  }
  v1::MakePathResponse response;
  grpc::Status status;
  if (patience.cancel_after) {
    grpc::CompletionQueue queue;
    const auto call = stub_->calls->AsyncMakePath(&context, request, &queue);
    call->Finish(&response, &status, &status);
    void* tag = nullptr;
    bool ok = false;
    if (queue.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + *patience.cancel_after) ==
        grpc::CompletionQueue::TIMEOUT) {
      context.TryCancel();
      queue.Next(&tag, &ok);
    }
  } else {
    status = stub_->calls->MakePath(&context, request, &response);
  }
  if (!status.ok()) {
    return refusal(static_cast<Code>(status.error_code()), status.error_message());
  }
  return response;
}

bool Rig::interrupt(const std::string& plan_id) const {
  grpc::ClientContext context;
  v1::InterruptRequest request;
  request.set_plan_id(plan_id);
  v1::InterruptResponse response;
  if (const grpc::Status status = stub_->calls->Interrupt(&context, request, &response); !status.ok()) {
    throw std::runtime_error("Interrupt failed: " + status.error_message());
  }
  return response.interrupted();
}

Requests Rig::with_routes(const Requests& requests) const {
  Requests found;
  std::ranges::copy_if(requests, std::back_inserter(found), [this](const auto& request) {
    const auto reply = plan(request);
    return reply && reply->outcome() == v1::OUTCOME_FOUND;
  });
  if (found.empty()) {
    throw std::runtime_error("none of the requests has a route in this world");
  }
  return found;
}

Requests shortened(Requests requests, double length_m) {
  for (v1::MakePathRequest& request : requests) {
    const Geocentric start = surface_of(request.start().geodetic());
    const Geocentric goal = surface_of(request.goal().geodetic());
    const Geodetic near =
        to_geodetic(start + length_m / std::max(distance(start, goal), length_m) * (goal - start));
    request.mutable_goal()->mutable_geodetic()->set_latitude_deg(near.latitude_deg);
    request.mutable_goal()->mutable_geodetic()->set_longitude_deg(near.longitude_deg);
  }
  return requests;
}

double percentile(std::vector<double> values, double percent) {
  if (values.empty()) {
    return NAN;
  }
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(
      std::lround(percent / 100 * static_cast<double>(values.size() - 1)))];
}

}  // namespace overland::bench
