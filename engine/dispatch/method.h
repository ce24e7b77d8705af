#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include "engine/dispatch/call.h"
#include "engine/validation/status.h"

namespace overland {

// One call of the service, as every transport sees it. Make one with unary() or streaming().
//
// A handler is a plain function. It may return a refusal, or throw Failure or Refused; either ends the call.
// It runs as a job of the Scheduler, so it may be run again from its start.
struct Method {
  using Message = google::protobuf::Message;

  std::string_view name;
  const Message* request_prototype = nullptr;
  bool streams = false;
  // Otherwise it runs on the transport's thread, even when the queue is full, and must take microseconds.
  bool needs_worker = true;
  // Runs on the transport's thread before the call is queued, to name its plans. May be empty.
  std::function<void(const Message&, Call&)> on_arrival;
  std::function<Reply<void>(const Message&, Work&)> handle;
};

// The responses of a streaming call. Cheap to copy, and good for as long as any of the call's jobs runs.
template <class Response>
class Stream {
 public:
  explicit Stream(Call& call) : call_(&call) {}

  // Never blocks. Throws Failure if the memory budget has no room for it. Thread-safe.
  void write(Response response) const { call_->write(std::make_unique<Response>(std::move(response))); }

  // False while much is unsent. A handler may then skip a message that a later one will outdate.
  bool reader_keeps_up() const { return call_->reader_keeps_up(); }

  // Once the handler has returned, runs `job` for each index below `count`: a few at a time, each as a job of
  // its own, and only while the reader keeps up. The request outlives them. For the handler to call, once.
  void for_each(std::size_t count, Call::ItemJob job) const { call_->for_each(count, std::move(job), false); }
  // The same, one at a time and in order.
  void for_each_in_turn(std::size_t count, Call::ItemJob job) const {
    call_->for_each(count, std::move(job), true);
  }

 private:
  Call* call_;
};

template <class Request>
using ArrivalHook = std::type_identity_t<void (*)(const Request&, Call&)>;

template <class Request>
Method method_taking(std::string_view name, ArrivalHook<Request> on_arrival) {
  Method method{.name = name, .request_prototype = &Request::default_instance()};
  if (on_arrival != nullptr) {
    method.on_arrival = [on_arrival](const Method::Message& request, Call& call) {
      on_arrival(static_cast<const Request&>(request), call);
    };
  }
  return method;
}

template <class Request, class Response>
Method unary(std::string_view name, Reply<Response> (*handler)(const Request&, Work&),
             ArrivalHook<Request> on_arrival = nullptr) {
  Method method = method_taking<Request>(name, on_arrival);
  method.handle = [handler](const Method::Message& request, Work& work) -> Reply<void> {
    Reply<Response> response = handler(static_cast<const Request&>(request), work);
    if (!response) {
      return tl::unexpected(response.error());
    }
    work.call.respond(std::make_unique<Response>(*std::move(response)));
    return {};
  };
  return method;
}

template <class Request, class Response>
Method streaming(std::string_view name, Reply<void> (*handler)(const Request&, Work&, Stream<Response>),
                 ArrivalHook<Request> on_arrival = nullptr) {
  Method method = method_taking<Request>(name, on_arrival);
  method.streams = true;
  method.handle = [handler](const Method::Message& request, Work& work) {
    return handler(static_cast<const Request&>(request), work, Stream<Response>(work.call));
  };
  return method;
}

inline Method without_worker(Method method) {
  method.needs_worker = false;
  return method;
}

}  // namespace overland
