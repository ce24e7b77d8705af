#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace overland {

// Where a server listens.
struct Address {
  std::string host;  // A name or an IP address, without brackets.
  int port = 0;      // 0 lets the system choose.

  // "HOST:PORT" or "[IPV6]:PORT". With no host, as in "50051" or ":50051", the loopback interface.
  static Expected<Address> parse(std::string_view text);

  std::string text() const;
  bool is_loopback() const;
};

// Turns the host into one IP address, IPv4 if it has one. Given a name with several, gRPC would settle for
// any that is free, and a second server on a taken port would seem to start.
Expected<Address> resolve(const Address& address);

}  // namespace overland
