#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "engine/calls/client.h"
#include "server/access/address.h"
#include "server/access/tls.h"

namespace overland {

struct GrpcClientOptions {
  Address server;
  std::optional<Tls> tls;  // If it names no authority, the system's are trusted.
  std::string token;
  std::optional<std::chrono::microseconds> timeout;  // Of each call, its retries included.
  bool retries = true;                               // By the policy in docs/operating.md.
};

// Connects on the first call.
std::unique_ptr<Client> make_grpc_client(const GrpcClientOptions& options);

// Asks the standard health service. OK if the server is serving.
Status check_health(const GrpcClientOptions& options);

}  // namespace overland
