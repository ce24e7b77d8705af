#include "server/grpc/grpc_client.h"

#include <fmt/format.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include "engine/calls/methods.h"
#include "engine/validation/limits.h"
#include "grpc/health/v1/health.pb.h"
#include "server/grpc/buffers.h"

namespace overland {
namespace {

constexpr const char* kRetryPolicy = R"({"methodConfig": [{
  "name": [{"service": "overland.v1.PathPlannerService"}],
  "retryPolicy": {
    "maxAttempts": 5, "initialBackoff": "0.1s", "maxBackoff": "2s", "backoffMultiplier": 3,
    "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED", "CANCELLED"]
  }}]})";

std::shared_ptr<grpc::Channel> open_channel(const GrpcClientOptions& options) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  if (options.retries) {
    arguments.SetServiceConfigJSON(kRetryPolicy);
    arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, static_cast<int>(kMaxRequestBytes));
  }
  if (options.server.is_loopback()) {
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  }
  const auto credentials = options.tls ? grpc::SslCredentials({.pem_root_certs = options.tls->authority,
                                                               .pem_private_key = options.tls->key,
                                                               .pem_cert_chain = options.tls->certificate})
                                       : grpc::InsecureChannelCredentials();
  return grpc::CreateCustomChannel("dns:///" + options.server.text(), credentials, arguments);
}

// One call, taken a step at a time. On the wire, a unary call is a stream of one message each way.
class Exchange {
 public:
  Exchange(grpc::GenericStub& stub, grpc::ClientContext& context, const std::string& path,
           const std::string& request)
      : call_(stub.PrepareCall(&context, path, &queue_)) {
    call_->StartCall(this);
    if (wait()) {
      call_->WriteLast(to_buffer(request), {}, this);
      wait();
    }
  }

  bool read(grpc::ByteBuffer& message) {
    call_->Read(&message, this);
    return wait();
  }

  grpc::Status finish() {
    grpc::Status status;
    call_->Finish(&status, this);
    wait();
    queue_.Shutdown();
    wait();
    return status;
  }

 private:
  bool wait() {
    void* tag = nullptr;
    bool ok = false;
    return queue_.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> call_;
};

class GrpcClient : public Client {
 public:
  GrpcClient(const GrpcClientOptions& options, std::string_view service)
      : options_(options), dispatcher_(service), stub_(open_channel(options)) {}

 private:
  Status exchange(std::string_view method, const std::string& request, std::stop_token stop,
                  const Receiver& receive) override {
    grpc::ClientContext context;
    if (!options_.token.empty()) {
      context.AddMetadata("authorization", "Bearer " + options_.token);
    }
    if (options_.timeout) {
      context.set_deadline(std::chrono::system_clock::now() + *options_.timeout);
    }
    const std::stop_callback on_stop(stop, [&context] { context.TryCancel(); });
    Exchange call(stub_, context, fmt::format("/{}/{}", dispatcher_, method), request);
    Status received;
    for (grpc::ByteBuffer message; call.read(message);) {
      try {
        if (received.ok()) {
          receive(FlatBuffer(message).bytes());
        }
      } catch (const std::exception&) {
        received = status_of_exception();
        context.TryCancel();
      }
    }
    const grpc::Status status = call.finish();
    return received.ok() ? from_grpc(status) : received;
  }

  Status from_grpc(const grpc::Status& status) const {
    const auto code = static_cast<Code>(status.error_code());
    if (code == Code::kUnavailable) {
      return {code, fmt::format("no answer from {}: {}", options_.server.text(), status.error_message())};
    }
    return {code, status.error_message()};
  }

  GrpcClientOptions options_;
  std::string_view dispatcher_;
  grpc::GenericStub stub_;
};

}  // namespace

std::unique_ptr<Client> make_grpc_client(const GrpcClientOptions& options) {
  return std::make_unique<GrpcClient>(options, kServiceName);
}

Status check_health(const GrpcClientOptions& options) {
  using grpc::health::v1::HealthCheckResponse;
  const auto response = GrpcClient(options, "grpc.health.v1.Health")
                            .call<HealthCheckResponse>("Check", grpc::health::v1::HealthCheckRequest());
  if (!response) {
    return response.error();
  }
  return response->status() == HealthCheckResponse::SERVING
             ? Status()
             : Status(Code::kUnavailable, "the server is shutting down");
}

}  // namespace overland
