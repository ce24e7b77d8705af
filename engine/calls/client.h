#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "engine/dispatch/transport.h"
#include "engine/validation/status.h"
#include "engine/wire/codec.h"

namespace overland {

class Dispatcher;

// Takes each reply of a call. If it throws, the call is cancelled and the exception becomes its status.
using Receiver = std::function<void(std::string_view)>;

// Makes any call in this process, as bytes in the envelope's encoding, and gives each reply to `receive` on
// this thread. Stopping cancels the call.
Status call_and_wait(Dispatcher& dispatcher, std::string_view name, std::string_view request,
                     const Envelope& envelope, const Receiver& receive, std::stop_token stop = {});

// Makes the service's calls by name, and waits for them, wherever the service is. Thread-safe.
class Client {
 public:
  using Message = google::protobuf::Message;

  virtual ~Client() = default;

  template <class Response>
  Reply<Response> call(std::string_view method, const Message& request, std::stop_token stop = {}) {
    Response response;
    const Status status =
        stream<Response>(method, request, [&](Response& one) { response = std::move(one); }, stop);
    return status.ok() ? Reply<Response>(std::move(response)) : tl::unexpected(status);
  }

  // Calls `on_response` on this thread, for each response as it comes. Stopping cancels the call.
  template <class Response>
  Status stream(std::string_view method, const Message& request,
                const std::function<void(Response&)>& on_response, std::stop_token stop = {}) {
    return exchange(method, encode(request, Encoding::kBinary), stop, [&](std::string_view bytes) {
      Response response;
      or_throw(decode(bytes, Encoding::kBinary, response));
      on_response(response);
    });
  }

 protected:
  virtual Status exchange(std::string_view method, const std::string& request, std::stop_token stop,
                          const Receiver& receive) = 0;
};

// A client of a dispatcher in this process, which must outlive it.
std::unique_ptr<Client> make_local_client(Dispatcher& dispatcher, const std::string& caller = {});

}  // namespace overland
