#include "library/service.h"

#include <utility>
#include <vector>

#include "engine/memory/machine.h"

namespace overland {

Service::Service(std::shared_ptr<Engine> engine)
    : engine_(std::move(engine)), dispatcher_(*engine_, {.workers = available_cores()}) {}

Status Service::call(std::string_view method, std::string_view request, Encoding encoding,
                     const Receiver& receive, const void* tag) {
  std::stop_source stop;
  const std::stop_callback on_closing(closing_.get_token(), [&stop] { stop.request_stop(); });
  std::unique_lock lock(mutex_);
  const auto listed = live_.insert(live_.end(), {tag, stop});
  lock.unlock();
  const Reply<Status> ended = attempt([&]() -> Reply<Status> {
    return call_and_wait(dispatcher_, method, request, {.encoding = encoding, .peer = "local"}, receive,
                         stop.get_token());
  });
  lock.lock();
  live_.erase(listed);
  return ended ? *ended : ended.error();
}

bool Service::cancel(const void* tag) {
  std::vector<std::stop_source> stops;
  {
    const std::scoped_lock lock(mutex_);
    for (const LiveCall& call : live_) {
      if (call.tag == tag) {
        stops.push_back(call.stop);
      }
    }
  }
  for (std::stop_source& stop : stops) {
    stop.request_stop();
  }
  return !stops.empty();
}

void Service::cancel_all() { closing_.request_stop(); }

}  // namespace overland
