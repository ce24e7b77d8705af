#pragma once

#include <memory>

#include "base/error.h"
#include "server/access/address.h"
#include "server/access/tls.h"
#include "server/access/tokens.h"

namespace overland {

class Dispatcher;

// Serves every method over gRPC, with the standard health and reflection services.
class GrpcServer {
 public:
  // The dispatcher must outlive the server. It is an error if the port is taken.
  static Expected<std::unique_ptr<GrpcServer>> start(Dispatcher& dispatcher, const Address& address,
                                                     const Tls& tls = {}, const Tokens& tokens = {});

  // Lets replies already made reach their clients, and cancels what is still live a moment later.
  ~GrpcServer();

  const Address& address() const { return address_; }  // With the port that was chosen.

  // Tells health checks that the server is going away.
  void report_draining();

 private:
  struct Parts;
  GrpcServer(std::unique_ptr<Parts> parts, Address address);

  std::unique_ptr<Parts> parts_;
  Address address_;
};

// Sends gRPC's and Protobuf's own messages through LogLine, so that writing them cannot block a call. For the
// whole process.
void adopt_library_logs();

}  // namespace overland
