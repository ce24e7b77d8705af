#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string_view>

#include "engine/calls/client.h"
#include "engine/dispatch/dispatcher.h"

namespace overland {

// An engine's calls by name, for the threads of the program that links the library. Thread-safe.
class Service {
 public:
  explicit Service(std::shared_ptr<Engine> engine);

  // Returns when the call has ended. cancel() finds it by `tag`.
  Status call(std::string_view method, std::string_view request, Encoding encoding, const Receiver& receive,
              const void* tag);

  // False if no call under way has the tag.
  bool cancel(const void* tag);
  // Also cancels any call that comes later.
  void cancel_all();

 private:
  struct LiveCall {
    const void* tag = nullptr;
    std::stop_source stop;
  };

  std::shared_ptr<Engine> engine_;
  Dispatcher dispatcher_;
  std::stop_source closing_;
  std::mutex mutex_;
  std::list<LiveCall> live_;
};

}  // namespace overland

// The C interface's handle. Each call holds the service too, so it outlasts a close in the middle of one.
struct overland_engine {  // NOLINT(readability-identifier-naming)
  std::shared_ptr<overland::Service> service;
};
