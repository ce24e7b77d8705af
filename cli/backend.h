#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/flags.h"
#include "cli/world_flags.h"
#include "engine/calls/client.h"
#include "server/grpc/grpc_client.h"

namespace overland {

class Engine;

constexpr const char* kDefaultListenAddress = "127.0.0.1:50051";

// The flags that say how to reach a server.
class ServerFlags {
 public:
  void declare(Flags& flags, const std::string& server_help);

  bool has_server() const { return server_.has_value(); }
  bool has_details() const;  // Whether a TLS or timeout flag is given. Those need a server.
  GrpcClientOptions options() const;

 private:
  std::optional<Address> server_;
  bool tls_ = false;
  TlsFiles tls_files_;
  std::string token_;
  std::optional<double> timeout_s_;
};

// What a command's calls go to: a server, or an engine in this process with the world that the flags name.
class Backend {
 public:
  Backend();
  ~Backend();

  void declare(Flags& flags);

  // The first use loads the world and prints its warnings, unless `quiet`. Throws Failure.
  Client& client(bool quiet = false);

  // For a request's `world` field. May be empty.
  const std::string& world_name() const { return world_name_; }

  // How many calls are worth making at once.
  int threads() const;

 private:
  WorldFlags world_flags_;
  ServerFlags server_flags_;
  std::string world_name_;
  std::optional<int> threads_;

  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Dispatcher> dispatcher_;
  std::unique_ptr<Client> client_;
};

// The response, or else fail_usage() with the call's message.
template <class Response>
Response response_of(Reply<Response> reply) {
  if (!reply) {
    fail_usage(reply.error().message());
  }
  return *std::move(reply);
}

}  // namespace overland
