#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/error.h"
#include "server/address.h"
#include "server/http/page.h"
#include "server/tls.h"

namespace overland {

class Monitor;
class Service;

struct HttpOptions {
  Address address;
  Tls tls;
  // As Router's.
  std::vector<Page> pages;
  std::vector<std::string> hosts;
};

// Serves a Router over HTTP/1.1, on a thread of its own.
class HttpServer {
 public:
  // The service and the monitor must outlive the server. It is an error if the port is taken.
  static Expected<std::unique_ptr<HttpServer>> start(Service& service, const Monitor& monitor,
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
