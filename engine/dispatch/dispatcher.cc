#include "engine/dispatch/dispatcher.h"

#include <fmt/format.h>
#include <google/protobuf/message.h>

#include <utility>

#include "engine/dispatch/method.h"
#include "engine/wire/codec.h"

namespace overland {
namespace {

constexpr const char* kShuttingDown = "the server is shutting down; send the call again";

}  // namespace

Dispatcher::Dispatcher(Engine& engine, DispatcherOptions options)
    : engine_(engine),
      options_(std::move(options)),
      scheduler_({.workers = options_.workers, .long_jobs = engine.memory().long_plans}) {}

Dispatcher::~Dispatcher() {
  drain(std::chrono::milliseconds(0));
  std::unique_lock lock(mutex_);
  all_ended_.wait(lock, [this] { return live_.empty(); });
}

std::shared_ptr<Call> Dispatcher::start(const Method& method, std::string_view request, Envelope envelope,
                                        Replier& replier) {
  auto call = std::make_shared<Call>(*this, method, std::move(envelope), replier);
  Status status;
  try {
    receive(*call, request);
  } catch (const std::exception&) {
    status = status_of_exception();
  }
  {
    // Only now may drain() find it, since on_arrival changes what cancelling reads.
    const std::lock_guard lock(mutex_);
    live_.emplace(call.get(), call);
    if (status.ok() && draining_ && method.needs_worker) {
      status = Status(Code::kUnavailable, kShuttingDown);
    }
  }
  if (!status.ok()) {
    call->fail(status);
  }
  call->begin();
  return call;
}

void Dispatcher::receive(Call& call, std::string_view request) {
  const Method& method = call.method_;
  const Reply<std::string>& caller = call.envelope_.caller;
  if (!caller) {
    throw Refused(caller.error().code(), caller.error().message());
  }
  call.record_.caller = *caller;
  if (request.size() > kMaxRequestBytes) {
    throw Refused(Code::kResourceExhausted,
                  fmt::format("the request is over the limit of {} MB", kMaxRequestBytes / kBytesPerMb));
  }
  const auto& type = *method.request_prototype->GetDescriptor();
  std::string converted;
  if (call.envelope_.encoding == Encoding::kJson) {
    converted = or_throw(json_to_binary(request, type));
    request = converted;
  }
  if (method.needs_worker) {
    admit(call, parsed_size_bytes(request, type));
  }
  call.request_.reset(method.request_prototype->New());
  or_throw(decode(request, Encoding::kBinary, *call.request_));
  if (method.on_arrival) {
    method.on_arrival(*call.request_, call);
  }
}

void Dispatcher::admit(Call& call, std::size_t bytes) {
  const std::size_t budget = engine_.memory().requests_bytes;
  if (bytes > budget) {
    throw Refused(
        Code::kResourceExhausted,
        fmt::format("the request would take {} MB, over the limit of {} MB that the server's memory "
                    "budget sets; split it",
                    bytes / kBytesPerMb + 1, budget / kBytesPerMb));
  }
  const std::lock_guard lock(mutex_);
  if (draining_) {
    throw Refused(Code::kUnavailable, kShuttingDown);  // Before it can replace a live plan.
  }
  if (admitted_ >= options_.queue + options_.workers || admitted_bytes_ + bytes > budget) {
    throw Refused(Code::kResourceExhausted,
                  fmt::format("the queue is full, with {} calls live; try again shortly", admitted_));
  }
  ++admitted_;
  admitted_bytes_ += bytes;
  call.admitted_bytes_ = bytes;
}

void Dispatcher::release(Call& call) {
  if (call.admitted_bytes_) {
    const std::lock_guard lock(mutex_);
    --admitted_;
    admitted_bytes_ -= *call.admitted_bytes_;
  }
}

void Dispatcher::retire(Call& call) {
  if (options_.on_call_ended) {
    options_.on_call_ended(call.record_);
  }
  const std::lock_guard lock(mutex_);
  live_.erase(&call);
  if (live_.empty()) {
    all_ended_.notify_all();
  }
}

void Dispatcher::drain(std::chrono::milliseconds grace) {
  std::unique_lock lock(mutex_);
  draining_ = true;
  all_ended_.wait_for(lock, grace, [this] { return live_.empty(); });
  const auto remaining = live_;
  lock.unlock();
  for (const auto& [address, call] : remaining) {
    call->cancel(Status(Code::kUnavailable, kShuttingDown));
  }
}

bool Dispatcher::is_draining() const {
  const std::lock_guard lock(mutex_);
  return draining_;
}

std::size_t Dispatcher::live_calls() const {
  const std::lock_guard lock(mutex_);
  return live_.size();
}

}  // namespace overland
