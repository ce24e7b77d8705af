#include "engine/calls/client.h"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

#include "base/text.h"
#include "engine/calls/methods.h"
#include "engine/dispatch/dispatcher.h"

namespace overland {
namespace {

// Hands what the dispatcher sends to the thread that waits for it.
class Mailbox : public Replier {
 public:
  struct Delivery {
    Payload message;
    std::function<void(bool)> done;  // Set for a message of a stream.
    Status status;                   // How the call ended, if `done` is not set.
  };

  void send(Payload message, bool /*more*/, std::function<void(bool)> done) override {
    put({.message = std::move(message), .done = std::move(done)});
  }
  void finish(const Status& status, Payload response) override {
    put({.message = std::move(response), .status = status});
  }

  Delivery take() {
    std::unique_lock lock(mutex_);
    filled_.wait(lock, [this] { return delivery_.has_value(); });
    return *std::exchange(delivery_, std::nullopt);
  }

 private:
  void put(Delivery delivery) {
    const std::lock_guard lock(mutex_);
    delivery_ = std::move(delivery);
    filled_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable filled_;
  std::optional<Delivery> delivery_;
};

class LocalClient : public Client {
 public:
  LocalClient(Dispatcher& dispatcher, std::string caller)
      : dispatcher_(dispatcher), envelope_{.peer = "local", .caller = std::move(caller)} {}

 private:
  Status exchange(std::string_view method, const std::string& request, std::stop_token stop,
                  const Receiver& receive) override {
    return call_and_wait(dispatcher_, method, request, envelope_, receive, stop);
  }

  Dispatcher& dispatcher_;
  Envelope envelope_;
};

}  // namespace

Status call_and_wait(Dispatcher& dispatcher, std::string_view name, std::string_view request,
                     const Envelope& envelope, const Receiver& receive, std::stop_token stop) {
  const Method* method = find_method(name);
  if (method == nullptr) {
    std::vector<std::string_view> names(methods().size());
    std::ranges::transform(methods(), names.begin(), &Method::name);
    return {Code::kUnimplemented,
            fmt::format("there is no call named {}; is it {}?", name, nearest_word(name, names))};
  }
  Mailbox mailbox;
  const auto call = dispatcher.start(*method, request, envelope, mailbox);
  const std::stop_callback on_stop(stop, [&call] { call->cancel(); });
  Status received;
  while (true) {
    const Mailbox::Delivery delivery = mailbox.take();
    try {
      if (delivery.done || (delivery.status.ok() && !method->streams)) {
        receive(delivery.message.bytes);
      }
    } catch (const std::exception&) {
      received = status_of_exception();
    }
    if (!delivery.done) {
      return received.ok() ? delivery.status : received;
    }
    delivery.done(received.ok());
  }
}

std::unique_ptr<Client> make_local_client(Dispatcher& dispatcher, const std::string& caller) {
  return std::make_unique<LocalClient>(dispatcher, caller);
}

}  // namespace overland
