#include "server/http/status_pages.h"

#include "engine/dispatch/dispatcher.h"
#include "server/monitoring/monitor.h"

namespace overland {
namespace {

HttpResponse health(const PageContext& context) {
  const bool draining = context.dispatcher.is_draining();
  return {
      .status = draining ? 503 : 200, .content_type = "text/plain", .body = draining ? "draining\n" : "ok\n"};
}

HttpResponse metrics(const PageContext& context) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = context.monitor.report(context.dispatcher)};
}

}  // namespace

std::vector<Page> status_pages() {
  return {{.path = "/healthz", .handler = health, .guarded = false},
          {.path = "/metrics", .handler = metrics}};
}

}  // namespace overland
