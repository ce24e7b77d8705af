#include "engine/dispatch/call.h"

#include <google/protobuf/message.h>

#include <utility>

#include "engine/dispatch/dispatcher.h"
#include "engine/dispatch/method.h"
#include "engine/validation/checks.h"
#include "engine/wire/payload.h"

namespace overland {
namespace {

// With this much unsent, a stream starts no more items.
constexpr std::size_t kOutboxBytes = std::size_t{256} * 1024;

// Enough to keep every worker busy with a stream's items, yet so few that other calls barely wait.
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

Payload Call::encode_reply(std::unique_ptr<Message> reply) const {
  if (!method_.needs_worker) {
    return {encode(*reply, envelope_.encoding)};  // It is tiny, and must get through however full memory is.
  }
  MemoryBudget& memory = dispatcher_.engine().memory();
  const auto& type = *reply->GetDescriptor();
  std::string binary = serialize_reply(*reply, memory);
  reply.reset();
  return make_payload(std::move(binary), type, envelope_.encoding, memory);
}

void Call::respond(std::unique_ptr<Message> response) { response_ = encode_reply(std::move(response)); }

void Call::write(std::unique_ptr<Message> message) {
  Payload payload = encode_reply(std::move(message));
  {
    const std::lock_guard lock(mutex_);
    if (cancelled_) {
      return;
    }
    outbox_bytes_ += payload.bytes.size();
    outbox_.push_back(std::move(payload));
  }
  advance();
}

bool Call::reader_keeps_up() const {
  const std::lock_guard lock(mutex_);
  return outbox_bytes_ < kOutboxBytes;
}

void Call::for_each(std::size_t count, ItemJob job, bool in_turn) {
  const std::lock_guard lock(mutex_);
  item_job_ = std::move(job);
  item_count_ = count;
  items_go_in_turn_ = in_turn;
}

void Call::begin() {
  if (method_.needs_worker && admission_) {
    submit(kHandler);
  } else {
    run(kHandler, {.stop = stop_.get_token()});
  }
}

void Call::submit(std::size_t index) {
  const auto named = named_items_.find(index);
  const std::stop_token stop = (named == named_items_.end() ? stop_ : named->second.stop).get_token();
  dispatcher_.submit(
      [self = shared_from_this(), index](const Control& control) { self->run(index, control); }, stop);
}

void Call::run(std::size_t index, const Control& control) {
  std::unique_lock lock(mutex_);
  if (record_.queued == Clock::duration::zero()) {
    record_.queued = Clock::now() - arrived_;
  }
  if (record_.status.ok()) {
    lock.unlock();
    Work work{dispatcher_.engine(), *this, control};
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

// One thread at a time does whatever has become possible. Other threads only change the state, so the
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
  const std::size_t window = items_go_in_turn_ ? 1 : kItemsPerWorker * dispatcher_.options().workers;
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
  Payload message = std::move(outbox_.front());
  outbox_.pop_front();
  outbox_bytes_ -= message.bytes.size();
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
