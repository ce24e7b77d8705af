#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "engine/memory/budget.h"
#include "engine/validation/status.h"
#include "engine/wire/codec.h"

namespace overland {

// What passes between a Dispatcher and whatever carries its calls: gRPC, HTTP or a client in the same
// process.

// What a transport knows of a call.
struct Envelope {
  Encoding encoding = Encoding::kBinary;  // Of the request and its responses.
  std::string peer;                       // The client's address, for the log.
  // Who is calling, which is empty where nobody is asked; or why the transport turns them away.
  Reply<std::string> caller;
  // The transport cancels the call when this passes.
  std::optional<std::chrono::system_clock::time_point> deadline;
};

// The way back to the client. It keeps each payload's lease for as long as it keeps the bytes.
// It is called from any thread but never from two at once, and must not block for
// long. It must last until finish() is called, and is not touched after that.
class Replier {
 public:
  virtual ~Replier() = default;

  // Sends one message of a stream, then calls `done` with whether the client is still there. Nothing else is
  // called until then. With `more`, another message follows at once, so this one need not be flushed.
  virtual void send(Payload message, bool more, std::function<void(bool)> done) = 0;

  // Called exactly once. `response` is the reply of a call that succeeded and is not a stream.
  virtual void finish(const Status& status, Payload response) = 0;
};

// A call that has ended, for logs and metrics.
struct CallRecord {
  std::string_view method;
  std::string caller;
  std::string peer;
  std::string plan_id;
  std::string outcome;  // Of its plan, if it was for one.
  Status status;
  std::uint64_t messages_streamed = 0;
  std::chrono::steady_clock::duration queued{};  // Until its first job began.
  std::chrono::steady_clock::duration total{};
};

}  // namespace overland
