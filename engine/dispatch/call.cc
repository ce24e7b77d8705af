#include "engine/dispatch/call.h"

#include <google/protobuf/message.h>

#include <utility>

#include "engine/dispatch/dispatcher.h"
#include "engine/dispatch/method.h"
#include "engine/validation/checks.h"
#include "engine/wire/codec.h"

namespace overland {
namespace {

// With this much unsent, a stream starts no more items.
constexpr std::size_t kOutboxBytes = std::size_t{256} * 1024;

// Enough that no worker idles between a stream's items, and so few that other calls barely wait for them.
constexpr std::size_t kItemsPerWorker = 2;

}  // namespace

Call::Call(Dispatcher& dispatcher, const Method& method, Envelope envelope, Replier& replier)
    : dispatcher_(dispatcher), method_(method), envelope_(std::move(envelope)), replier_(replier) {
  record_.method = method.name;
  record_.peer = envelope_.peer;
}

Call::~Call() = default;

void Call::cancel() {
  // A client hangs up at its own deadline, which its clock reaches a moment before ours.
  constexpr auto kSlack = std::chrono::milliseconds(5);
  const bool late = envelope_.deadline && std::chrono::system_clock::now() + kSlack >= *envelope_.deadline;
  cancel(late ? Status(Code::kDeadlineExceeded, "the deadline passed")
              : Status(Code::kCancelled, "the client cancelled the call"));
}

void Call::cancel(const Status& status) {
  fail(status);
  {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    outbox_.clear();
  }
  advance();
}

void Call::name_plan(const std::string& plan_id) {
  if (!plan_id.empty()) {
    check_plan_id(plan_id);
    record_.plan_id = plan_id;
    listing_.emplace(dispatcher_.live_plans(), caller(), plan_id, stop_);
  }
}

void Call::name_item(std::size_t index, const std::string& plan_id) {
  if (!plan_id.empty()) {
    NamedItem& item = named_items_[index];
    item.listing.emplace(dispatcher_.live_plans(), caller(), plan_id, item.stop);
  }
}

bool Call::interrupt_plans(const std::string& plan_id) {
  return dispatcher_.live_plans().interrupt(caller(), plan_id);
}

void Call::note_outcome(std::string_view outcome) {
  const std::lock_guard lock(mutex_);
  record_.outcome = outcome;
}

void Call::respond(const Message& response) { response_ = encode(response, envelope_.encoding); }

void Call::write(const Message& message) {
  std::string bytes = encode(message, envelope_.encoding);
  {
    const std::lock_guard lock(mutex_);
    if (cancelled_) {
      return;
    }
    outbox_bytes_ += bytes.size();
    outbox_.push_back(std::move(bytes));
  }
  advance();
}

bool Call::reader_keeps_up() const {
  const std::lock_guard lock(mutex_);
  return outbox_bytes_ < kOutboxBytes;
}

void Call::for_each(std::size_t count, ItemJob job) {
  const std::lock_guard lock(mutex_);
  item_job_ = std::move(job);
  item_count_ = count;
}

void Call::begin() {
  if (method_.needs_worker && admitted_bytes_) {
    submit(kHandler);
  } else {
    run(kHandler, stop_.get_token(), [] {});
  }
}

void Call::submit(std::size_t index) {
  const auto named = named_items_.find(index);
  const std::stop_token stop = (named == named_items_.end() ? stop_ : named->second.stop).get_token();
  dispatcher_.scheduler().submit([self = shared_from_this(), index,
                                  stop](const auto& checkpoint) { self->run(index, stop, checkpoint); },
                                 stop);
}

void Call::run(std::size_t index, std::stop_token stop, const Scheduler::Checkpoint& checkpoint) {
  std::unique_lock lock(mutex_);
  if (record_.queued == Clock::duration::zero()) {
    record_.queued = Clock::now() - arrived_;
  }
  if (record_.status.ok()) {
    lock.unlock();
    Work work{dispatcher_.engine(), *this,
              Control{.stop = std::move(stop),
                      .on_progress = [&checkpoint](const Progress&) { checkpoint(); },
                      .memory_limit_bytes = dispatcher_.engine().memory().plan_bytes}};
    const Reply<void> result =
        attempt([&] { return index == kHandler ? method_.handle(*request_, work) : item_job_(index, work); });
    if (!result) {
      fail(result.error());
    }
    lock.lock();
  }
  if (const auto named = named_items_.find(index); named != named_items_.end()) {
    named->second.listing.reset();
  }
  handled_ = true;
  --jobs_;
  lock.unlock();
  advance();
}

void Call::fail(const Status& status) {
  {
    const std::lock_guard lock(mutex_);
    if (ended_ || !record_.status.ok()) {
      return;
    }
    record_.status = status;
  }
  stop_.request_stop();
  for (auto& [index, item] : named_items_) {
    item.stop.request_stop();
  }
}

// One thread at a time does whatever has become possible. Others leave their changes for it to find, so the
// replier is never entered twice, even if it calls back at once.
void Call::advance() {
  std::unique_lock lock(mutex_);
  if (std::exchange(advancing_, true)) {
    return;
  }
  while (!ended_ && take_step(lock)) {
  }
  advancing_ = false;
}

bool Call::take_step(std::unique_lock<std::mutex>& lock) {
  const bool items_remain = handled_ && record_.status.ok() && next_item_ < item_count_;
  const std::size_t window = kItemsPerWorker * dispatcher_.options().workers;
  if (items_remain && jobs_ < window && outbox_bytes_ < kOutboxBytes) {
    ++jobs_;
    const std::size_t index = next_item_++;
    lock.unlock();
    submit(index);
  } else if (!sending_ && !outbox_.empty()) {
    send_next(lock);
  } else if (!sending_ && jobs_ == 0 && !items_remain) {
    ended_ = true;
    lock.unlock();
    end();
  } else {
    return false;
  }
  lock.lock();
  return true;
}

void Call::send_next(std::unique_lock<std::mutex>& lock) {
  std::string message = std::move(outbox_.front());
  outbox_.pop_front();
  outbox_bytes_ -= message.size();
  ++record_.messages_streamed;
  sending_ = true;
  const bool more = !outbox_.empty();
  lock.unlock();
  replier_.send(std::move(message), more, [self = shared_from_this()](bool delivered) {
    if (!delivered) {
      self->cancel();
    }
    {
      const std::lock_guard relock(self->mutex_);
      self->sending_ = false;
    }
    self->advance();
  });
}

void Call::end() {
  // A client that has its reply must find neither its plan on the list nor its place in the queue taken.
  listing_.reset();
  for (auto& [index, item] : named_items_) {
    item.listing.reset();
  }
  dispatcher_.release(*this);
  record_.total = Clock::now() - arrived_;
  replier_.finish(record_.status, std::move(response_));

  item_job_ = nullptr;
  request_.reset();
  dispatcher_.retire(*this);
}

}  // namespace overland
