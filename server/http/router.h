#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/dispatch/transport.h"
#include "server/http/exchange.h"
#include "server/http/http_server.h"
#include "server/http/page.h"

namespace overland {

class Monitor;
class Dispatcher;

// Answers HTTP requests: POST /v1/<Method> with the service's calls, and GET with pages.
class Router {
 public:
  Router(Dispatcher& dispatcher, const Monitor& monitor, const HttpOptions& options);

  // Why not, if a request should be turned away before its body is read.
  std::optional<HttpResponse> screen(const HttpRequest& request) const;

  // For a request that passed. Returns at once; the answer may come later, from another thread.
  void route(HttpRequest request, const std::shared_ptr<HttpResponder>& responder) const;

 private:
  const Page* page_at(std::string_view path) const;
  Envelope envelope_of(const HttpRequest& request) const;
  void check_site(const HttpRequest& request) const;
  void serve_page(const Page& page, HttpRequest request,
                  const std::shared_ptr<HttpResponder>& responder) const;

  Dispatcher& dispatcher_;
  const Monitor& monitor_;
  Tokens tokens_;
  std::vector<Page> pages_;
  std::vector<std::string> hosts_;
  bool checks_host_;
};

}  // namespace overland
