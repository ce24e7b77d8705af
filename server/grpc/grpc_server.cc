#include "server/grpc/grpc_server.h"

#include <fmt/format.h>
#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>

#include <list>

#include "engine/calls/methods.h"
#include "engine/dispatch/dispatcher.h"
#include "server/grpc/buffers.h"
#include "server/monitoring/log.h"

namespace overland {
namespace {

using grpc::ByteBuffer;
using Context = grpc::CallbackServerContext;

constexpr auto kFlushTime = std::chrono::seconds(1);
constexpr int kKeepaliveMs = 60'000;
constexpr int kLeastPingIntervalMs = 10'000;

// How the server learns who is calling.
struct Admission {
  Tokens tokens;
  bool verifies_certificates = false;
};

Reply<std::string> caller_of(const Context& context, const Admission& access) {
  std::string_view authorization;
  if (const auto header = context.client_metadata().find("authorization");
      header != context.client_metadata().end()) {
    authorization = {header->second.data(), header->second.size()};
  }
  std::string certificate_name;
  if (access.verifies_certificates) {
    for (const grpc::string_ref& pem :
         context.auth_context()->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME)) {
      certificate_name = subject_of({pem.data(), pem.size()});
    }
  }
  return access.tokens.identify(authorization, certificate_name);
}

Envelope envelope_of(const Context& context, const Admission& access) {
  Envelope envelope{.peer = context.peer(), .caller = caller_of(context, access)};
  if (context.deadline() != std::chrono::system_clock::time_point::max()) {
    envelope.deadline = context.deadline();
  }
  return envelope;
}

grpc::Status to_grpc(const Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), status.message()};
}

// Takes the bytes without a copy. The reply counts against the memory budget until gRPC has sent or dropped
// it.
ByteBuffer buffer_owning(Payload payload) {
  auto* const owned = new Payload(std::move(payload));
  const grpc::Slice slice(
      owned->bytes.data(), owned->bytes.size(), [](void* self) { delete static_cast<Payload*>(self); },
      owned);
  return {&slice, 1};
}

// gRPC holds back a reactor's callbacks until the handler has returned it, by when begin() has set `call_`.
template <class Base>
class Reactor : public Base, public Replier {
 public:
  Base* begin(Dispatcher& dispatcher, const Method& method, Envelope envelope, const ByteBuffer& request) {
    const FlatBuffer flat(request);
    // gRPC would keep the request's bytes until the reply is read, where the memory budget does not count
    // them.
    const_cast<ByteBuffer&>(request).Clear();
    if (flat.ok()) {
      call_ = dispatcher.start(method, flat.bytes(), std::move(envelope), *this);
    } else {
      this->Finish({grpc::StatusCode::INVALID_ARGUMENT, "the request could not be read"});
    }
    return this;
  }

 private:
  void OnCancel() override {
    // Cancelling can end the call, and with it this reactor.
    if (const std::shared_ptr<Call> call = call_) {
      call->cancel();
    }
  }
  void OnDone() override { delete this; }

  std::shared_ptr<Call> call_;
};

class UnaryReactor final : public Reactor<grpc::ServerUnaryReactor> {
 public:
  explicit UnaryReactor(ByteBuffer& response) : response_(response) {}

 private:
  void send(Payload /*message*/, bool /*more*/, std::function<void(bool)> done) override { done(false); }
  void finish(const Status& status, Payload response) override {
    response_ = buffer_owning(std::move(response));
    Finish(to_grpc(status));
  }

  ByteBuffer& response_;
};

class StreamReactor final : public Reactor<grpc::ServerWriteReactor<ByteBuffer>> {
  void send(Payload message, bool more, std::function<void(bool)> done) override {
    message_ = buffer_owning(std::move(message));
    done_ = std::move(done);
    StartWrite(&message_, more ? grpc::WriteOptions().set_buffer_hint() : grpc::WriteOptions());
  }
  void OnWriteDone(bool ok) override {
    message_.Clear();
    std::exchange(done_, nullptr)(ok);
  }
  void finish(const Status& status, Payload /*response*/) override { Finish(to_grpc(status)); }

  ByteBuffer message_;
  std::function<void(bool)> done_;
};

// Registers each method of the table as generated code registers a raw callback method. The generic service
// would be simpler, but reflection would not list it, and each unary call would cost two more steps.
class TableService : public grpc::Service {
 public:
  TableService(Dispatcher& dispatcher, Admission access) : access_(std::move(access)) {
    using grpc::internal::RpcMethod;
    int index = 0;
    for (const Method& method : methods()) {
      const char* path = paths_.emplace_back(fmt::format("/{}/{}", kServiceName, method.name)).c_str();
      const auto begin = [this, &dispatcher, &method](auto* reactor, Context* context,
                                                      const ByteBuffer* request) {
        return reactor->begin(dispatcher, method, envelope_of(*context, access_), *request);
      };
      AddMethod(new grpc::internal::RpcServiceMethod(
          path, method.streams ? RpcMethod::SERVER_STREAMING : RpcMethod::NORMAL_RPC, nullptr));
      if (method.streams) {
        MarkMethodRawCallback(index++,
                              new grpc::internal::CallbackServerStreamingHandler<ByteBuffer, ByteBuffer>(
                                  [begin](Context* context, const ByteBuffer* request) {
                                    return begin(new StreamReactor(), context, request);
                                  }));
      } else {
        MarkMethodRawCallback(index++,
                              new grpc::internal::CallbackUnaryHandler<ByteBuffer, ByteBuffer>(
                                  [begin](Context* context, const ByteBuffer* request, ByteBuffer* response) {
                                    return begin(new UnaryReactor(*response), context, request);
                                  }));
      }
    }
  }

 private:
  Admission access_;
  std::list<std::string> paths_;
};

std::shared_ptr<grpc::ServerCredentials> credentials_of(const Tls& tls) {
  if (tls.certificate.empty()) {
    return grpc::InsecureServerCredentials();
  }
  grpc::SslServerCredentialsOptions options(tls.authority.empty()
                                                ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                                                : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  options.pem_root_certs = tls.authority;
  options.pem_key_cert_pairs.push_back({.private_key = tls.key, .cert_chain = tls.certificate});
  return grpc::SslServerCredentials(options);
}

}  // namespace

struct GrpcServer::Parts {
  Parts(Dispatcher& dispatcher, Admission access) : table(dispatcher, std::move(access)) {}

  TableService table;
  std::unique_ptr<grpc::Server> server;
};

Expected<std::unique_ptr<GrpcServer>> GrpcServer::start(Dispatcher& dispatcher, const Address& address,
                                                        const Tls& tls, const Tokens& tokens) {
  const Expected<Address> wanted = resolve(address);
  if (!wanted) {
    return tl::unexpected(wanted.error());
  }
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  auto parts = std::make_unique<Parts>(dispatcher, Admission{tokens, !tls.authority.empty()});
  Address bound = *wanted;

  grpc::ServerBuilder builder;
  builder.AddListeningPort(wanted->text(), credentials_of(tls), &bound.port);
  builder.RegisterService(&parts->table);
  builder.SetMaxReceiveMessageSize(static_cast<int>(kMaxRequestBytes));
  // By default a second server shares the port in silence, and takes half the connections.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // Pings find a client that vanished without closing, and so end its calls.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, kLeastPingIntervalMs);
  parts->server = builder.BuildAndStart();
  if (!parts->server) {
    return bad_input(
        fmt::format("cannot listen on {}: the port is taken or the address is not this machine's; "
                    "give another with --listen",
                    address.text()));
  }
  parts->server->GetHealthCheckService()->SetServingStatus(std::string(kServiceName), true);
  return std::unique_ptr<GrpcServer>(new GrpcServer(std::move(parts), std::move(bound)));
}

GrpcServer::GrpcServer(std::unique_ptr<Parts> parts, Address address)
    : parts_(std::move(parts)), address_(std::move(address)) {}

GrpcServer::~GrpcServer() { parts_->server->Shutdown(std::chrono::system_clock::now() + kFlushTime); }

void GrpcServer::report_draining() { parts_->server->GetHealthCheckService()->Shutdown(); }

void adopt_library_logs() {
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel, const char*, int, const std::string& message) {
        LogLine(LogLevel::kWarning, "protobuf").with("message", message).write();
      });
  gpr_set_log_function([](gpr_log_func_args* entry) {
    LogLine(entry->severity == GPR_LOG_SEVERITY_ERROR ? LogLevel::kWarning : LogLevel::kInfo, "grpc")
        .with("message", entry->message)
        .write();
  });
}

}  // namespace overland
