#include "server/http/router.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/calls/methods.h"
#include "engine/dispatch/dispatcher.h"
#include "engine/wire/codec.h"
#include "server/http/status_pages.h"

namespace overland {
namespace {

constexpr std::string_view kCallPrefix = "/v1/";

const Method* method_at(std::string_view path) {
  return path.starts_with(kCallPrefix) ? find_method(path.substr(kCallPrefix.size())) : nullptr;
}

// Whether this is an address or a local name, which no other site could point at this server through DNS.
bool is_local_name(std::string_view host) {
  return host.starts_with('[') || host.find('.') == std::string_view::npos || host.ends_with(".localhost") ||
         host.find_first_not_of("0123456789.") == std::string_view::npos;
}

HttpResponse not_found(const HttpRequest& request) {
  std::vector<std::string_view> names;
  std::ranges::transform(methods(), std::back_inserter(names), &Method::name);
  return error_response(
      {Code::kNotFound, fmt::format("there is nothing at {}; calls are POSTed to /v1/ and one of {}",
                                    request.path, fmt::join(names, ", "))});
}

HttpResponse wrong_verb(const char* allowed) {
  HttpResponse response =
      error_response({Code::kInvalidArgument, fmt::format("this path takes {}", allowed)});
  response.status = 405;
  response.headers.emplace_back("Allow", allowed);
  return response;
}

// Owns itself from the start of a call to its end.
class JsonReplier final : public Replier {
 public:
  JsonReplier(std::shared_ptr<HttpResponder> responder, bool streams)
      : responder_(std::move(responder)), streams_(streams) {}

  void send(Payload message, bool /*more*/, std::function<void(bool)> done) override {
    has_sent_ = true;
    message.bytes += '\n';
    responder_->send_line(std::move(message), std::move(done));
  }

  void finish(const Status& status, Payload response) override {
    if (!status.ok() && !has_sent_) {
      responder_->respond(error_response(status));
    } else if (streams_) {
      responder_->end_lines(status.ok() ? "" : error_json(status) + '\n');
    } else {
      responder_->respond({.body = std::move(response.bytes) + '\n', .lease = std::move(response.lease)});
    }
    delete this;
  }

 private:
  std::shared_ptr<HttpResponder> responder_;
  bool streams_;
  bool has_sent_ = false;
};

HttpResponse render(const Page& page, const PageContext& context) {
  try {
    throw_if_stopped(context.control);
    HttpResponse response = page.handler(context);
    if (page.needs_worker) {
      Payload body = context.dispatcher.engine().memory().hold_reply(std::move(response.body));
      response.body = std::move(body.bytes);
      response.lease = std::move(body.lease);
    }
    return response;
  } catch (const std::exception&) {
    return error_response(status_of_exception());
  }
}

}  // namespace

Router::Router(Dispatcher& dispatcher, const Monitor& monitor, const HttpOptions& options)
    : dispatcher_(dispatcher),
      monitor_(monitor),
      tokens_(options.tokens),
      pages_(options.pages),
      hosts_(options.hosts),
      checks_host_(options.tls.certificate.empty() && options.tokens.empty()) {
  std::ranges::copy(status_pages(), std::back_inserter(pages_));
}

const Page* Router::page_at(std::string_view path) const {
  const auto found = std::ranges::find_if(pages_, [path](const Page& page) {
    return page.path.ends_with('*') ? path.starts_with(page.path.substr(0, page.path.size() - 1))
                                    : path == page.path;
  });
  return found == pages_.end() ? nullptr : &*found;
}

Envelope Router::envelope_of(const HttpRequest& request) const {
  return {.encoding = Encoding::kJson,
          .peer = request.peer,
          .caller = tokens_.identify(request.header("authorization"), request.certificate_name)};
}

// A browser lets any site's page send requests to loopback. It tells us so in Origin or Sec-Fetch-Site,
// unless that site has pointed its own name at us, which shows in Host.
void Router::check_site(const HttpRequest& request) const {
  const std::string authority = folded(request.header("host"));
  const std::string host = authority.substr(0, authority.rfind(':'));
  const bool listed =
      std::ranges::any_of(hosts_, [&](const std::string& name) { return folded(name) == host; });
  if (checks_host_ && !listed && !is_local_name(host)) {
    throw Refused(Code::kPermissionDenied,
                  fmt::format("this server does not answer to \"{}\"; name it with --http-host",
                              request.header("host")));
  }
  const std::string origin = folded(request.header("origin"));
  const std::string site = request.header("sec-fetch-site");
  const bool foreign_origin =
      !origin.empty() && origin != "http://" + authority && origin != "https://" + authority;
  if (site != "same-origin" && (foreign_origin || site == "cross-site" || site == "same-site")) {
    throw Refused(Code::kPermissionDenied, "another site's page may not call this server");
  }
}

std::optional<HttpResponse> Router::screen(const HttpRequest& request) const {
  const Method* method = method_at(request.path);
  const Page* page = method == nullptr ? page_at(request.path) : nullptr;
  if (method == nullptr && page == nullptr) {
    return not_found(request);
  }
  const bool posted = method != nullptr || page->takes_body;
  if (posted ? request.method != "POST" : request.method != "GET" && request.method != "HEAD") {
    return wrong_verb(posted ? "POST" : "GET, HEAD");
  }
  try {
    if (method != nullptr || page->guarded) {
      check_site(request);
      if (const Reply<std::string> caller = envelope_of(request).caller; !caller) {
        throw Refused(caller.error().code(), caller.error().message());
      }
    }
    return {};
  } catch (const Refused& refused) {
    if (const auto& record = dispatcher_.options().on_call_ended; record && method != nullptr) {
      record({.method = method->name, .peer = request.peer, .status = refused.status()});
    }
    return error_response(refused.status());
  }
}

void Router::route(HttpRequest request, const std::shared_ptr<HttpResponder>& responder) const {
  if (const Method* method = method_at(request.path)) {
    const std::string_view body = trimmed(request.body).empty() ? std::string_view("{}") : request.body;
    const std::weak_ptr<Call> call =
        dispatcher_.start(*method, body, envelope_of(request), *new JsonReplier(responder, method->streams));
    responder->on_close([call] {
      if (const auto live = call.lock()) {
        live->cancel();
      }
    });
  } else {
    const Page& page = *page_at(request.path);
    serve_page(page, std::move(request), responder);
  }
}

void Router::serve_page(const Page& page, HttpRequest request,
                        const std::shared_ptr<HttpResponder>& responder) const {
  if (!page.needs_worker) {
    responder->respond(render(page, {request, dispatcher_, monitor_, {}}));
    return;
  }
  const auto lease = attempt([&]() -> Reply<std::shared_ptr<Lease>> {
    return std::make_shared<Lease>(dispatcher_.engine().memory().lease_request(request.body.size()));
  });
  if (!lease) {
    responder->respond(error_response(lease.error()));
    return;
  }
  std::stop_source stop;
  responder->on_close([stop]() mutable { stop.request_stop(); });
  dispatcher_.submit(
      [&page, &dispatcher = dispatcher_, &monitor = monitor_, request = std::move(request), lease = *lease,
       responder](const Control& control) {
        responder->respond(render(page, {request, dispatcher, monitor, control}));
      },
      stop.get_token());
}

}  // namespace overland
