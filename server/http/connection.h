#pragma once

#include <utility>

// Boost 1.74 needs <utility> first.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <cstddef>
#include <set>

#include "server/http/router.h"

namespace overland {

// One client's socket. It owns itself, and lives on the HTTP thread.
class Connection {
 public:
  // What all of a server's connections share.
  struct Shared {
    Router router;
    boost::asio::ssl::context* tls = nullptr;  // Null for plain HTTP.
    std::size_t body_budget_bytes = 0;         // What is left for bodies that are being read.
    std::set<Connection*> open;
    bool closing = false;
  };

  static void serve(boost::asio::ip::tcp::socket socket, Shared& shared);

  virtual ~Connection() = default;

  virtual bool is_idle() const = 0;
  virtual void close() = 0;  // Also cancels its request, and takes it from `open`.
};

}  // namespace overland
