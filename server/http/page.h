#pragma once

#include <string_view>

#include "base/control.h"
#include "server/http/exchange.h"

namespace overland {

class Monitor;
class Dispatcher;

struct PageContext {
  const HttpRequest& request;
  Dispatcher& dispatcher;
  const Monitor& monitor;
  Control control;  // Stopped if the client leaves. On a worker, as Work's.
};

// Something to fetch that is not one of the service's calls.
struct Page {
  std::string_view path;  // Ending in '*', every path that begins with the rest.
  // May throw Failure or Refused.
  HttpResponse (*handler)(const PageContext&) = nullptr;
  // Otherwise anyone may have it, under any host name: it must tell nothing of the worlds or the calls.
  bool guarded = true;
  // Otherwise it runs on the one HTTP thread, even when every worker is busy, and must be quick.
  bool needs_worker = false;
  bool takes_body = false;  // It is asked for with POST, not GET.
};

}  // namespace overland
