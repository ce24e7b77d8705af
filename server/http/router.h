#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/http/exchange.h"
#include "server/http/page.h"

namespace overland {

class Monitor;
class Service;

// Answers HTTP requests: POST /v1/<Method> with the service's calls, and GET with pages.
class Router {
 public:
  // The first of `pages` that matches a path serves it, and after them come status_pages().
  // `hosts` are the names by which browsers may reach a server that has neither tokens nor TLS, beside IP
  // addresses, localhost and names with no dot.
  Router(Service& service, const Monitor& monitor, std::vector<Page> pages, std::vector<std::string> hosts,
         bool has_tls);

  // Why not, if a request should be turned away before its body is read.
  std::optional<HttpResponse> screen(const HttpRequest& request) const;

  // For a request that passed. Returns at once; the answer may come later, from another thread.
  void route(HttpRequest request, const std::shared_ptr<HttpResponder>& responder) const;

 private:
  const Page* page_at(std::string_view path) const;
  void check_site(const HttpRequest& request) const;
  void serve_page(const Page& page, HttpRequest request,
                  const std::shared_ptr<HttpResponder>& responder) const;

  Service& service_;
  const Monitor& monitor_;
  std::vector<Page> pages_;
  std::vector<std::string> hosts_;
  bool checks_host_;
};

}  // namespace overland
