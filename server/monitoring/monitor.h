#pragma once

#include <memory>
#include <string>

#include "engine/dispatch/transport.h"

namespace overland {

class Dispatcher;

// A server's Prometheus metrics. No label holds a client's text. Thread-safe.
class Monitor {
 public:
  Monitor();
  ~Monitor();

  void count_call(const CallRecord& call);
  void count_reload(bool succeeded);

  // In Prometheus's text format.
  std::string report(Dispatcher& dispatcher) const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace overland
