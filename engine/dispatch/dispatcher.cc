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
      scheduler_({.workers = options_.workers, .long_jobs = engine.memory().shares().long_plans}) {}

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
    // The call is listed only after on_arrival has named its plans, since drain() reads those to cancel it.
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
    const Lease room = engine_.memory().make_room(request.size());
    converted = or_throw(json_to_binary(request, type));
    request = converted;
  }
  const std::size_t parsed_bytes = parsed_size_bytes(request, type);
  if (method.needs_worker) {
    admit(call, parsed_bytes);
  }
  const Lease room = engine_.memory().make_room(parsed_bytes);
  call.request_.reset(method.request_prototype->New());
  or_throw(decode(request, Encoding::kBinary, *call.request_));
  if (method.on_arrival) {
    method.on_arrival(*call.request_, call);
  }
}

void Dispatcher::admit(Call& call, std::size_t bytes) {
  Lease lease = engine_.memory().lease_request(bytes);
  const std::lock_guard lock(mutex_);
  if (draining_) {
    throw Refused(Code::kUnavailable, kShuttingDown);  // Before it can replace a live plan.
  }
  if (admitted_ >= options_.queue + options_.workers) {
    throw Refused(Code::kResourceExhausted,
                  fmt::format("the queue is full, with {} calls live; try again shortly", admitted_));
  }
  ++admitted_;
  call.admission_ = std::move(lease);
}

void Dispatcher::submit(std::function<void(const Control&)> job, std::stop_token stop) {
  scheduler_.submit(
      [job = std::move(job), stop, &memory = engine_.memory()](const Scheduler::Checkpoint& checkpoint) {
        const auto long_from = std::chrono::steady_clock::now() + SchedulerOptions().slice;
        job({.stop = stop,
             .on_progress =
                 [&](const Progress&) {
                   checkpoint();
                   memory.check(std::chrono::steady_clock::now() >= long_from);
                 },
             .memory_limit_bytes = memory.shares().plan_bytes,
             .set_aside =
                 [&memory](std::size_t bytes) { return std::make_shared<Lease>(memory.make_room(bytes)); }});
      },
      stop);
}

void Dispatcher::release(Call& call) {
  if (call.admission_) {
    call.admission_.reset();
    const std::lock_guard lock(mutex_);
    --admitted_;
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
