#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "server/access/address.h"
#include "server/access/tls.h"
#include "server/access/tokens.h"
#include "server/http/page.h"

namespace overland {

class Monitor;
class Dispatcher;

struct HttpOptions {
  Address address;
  Tls tls;
  Tokens tokens;
  // The first of these that matches a path serves it. After them come status_pages().
  std::vector<Page> pages;
  // The names by which browsers may reach a server that has neither tokens nor TLS, beside IP addresses,
  // localhost and names with no dot.
  std::vector<std::string> hosts;
};

// Serves a Router over HTTP/1.1, on a thread of its own.
class HttpServer {
 public:
  // The dispatcher and the monitor must outlive the server. It is an error if the port is taken.
  static Expected<std::unique_ptr<HttpServer>> start(Dispatcher& dispatcher, const Monitor& monitor,
                                                     const HttpOptions& options);

  // Lets replies already made reach their clients, and cancels what is still live a moment later.
  ~HttpServer();

  const Address& address() const { return address_; }  // With the port that was chosen.

 private:
  class Listener;
  HttpServer(std::unique_ptr<Listener> listener, Address address);

  std::unique_ptr<Listener> listener_;
  Address address_;
};

}  // namespace overland
