#pragma once

#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "base/control.h"
#include "engine/dispatch/live_plans.h"
#include "engine/dispatch/scheduler.h"
#include "engine/dispatch/transport.h"
#include "engine/validation/status.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace overland {

class Call;
class Dispatcher;
class Engine;
struct Method;

// What a job has to work with.
struct Work {
  Engine& engine;
  Call& call;
  // Work that takes long must call its `on_progress` often. That is a Scheduler::Checkpoint, so it may block
  // or throw.
  Control control;
};

// One call, from its arrival until its transport has been told how it ended. Thread-safe.
//
// Its work is done in jobs: first its method's handler, then any items that the handler asked for. It ends
// when they all have and every message is sent. The first job to fail or throw ends it with that status.
class Call : public std::enable_shared_from_this<Call> {
 public:
  using Message = google::protobuf::Message;
  using ItemJob = std::function<Reply<void>(std::size_t index, Work& work)>;

  Call(Dispatcher& dispatcher, const Method& method, Envelope envelope, Replier& replier);
  ~Call();

  // Ends the call as soon as its jobs notice. With no status given, it ends as CANCELLED, or as
  // DEADLINE_EXCEEDED if its deadline has come.
  void cancel();
  void cancel(const Status& status);

  // Who is calling: the name on their token or certificate. Empty where the server asks for neither.
  const std::string& caller() const { return record_.caller; }

  // For a method's on_arrival hook: lets Interrupt stop the whole call's jobs, or one item's, from now until
  // they end. Such a job still runs, to report that. An empty id names nothing.
  void name_plan(const std::string& plan_id);
  void name_item(std::size_t index, const std::string& plan_id);

  // Interrupts the caller's live plans with this id, as Interrupt does. False if there are none.
  bool interrupt_plans(const std::string& plan_id);

  // For the log and the metrics.
  void note_outcome(std::string_view outcome);

  // Handlers reach these through Stream and the wrappers of method.h.
  void respond(std::unique_ptr<Message> response);
  void write(std::unique_ptr<Message> message);
  bool reader_keeps_up() const;
  void for_each(std::size_t count, ItemJob job, bool in_turn);

 private:
  friend class Dispatcher;
  class Engine;
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t kHandler = std::numeric_limits<std::size_t>::max();

  struct NamedItem {
    std::stop_source stop;
    std::optional<LivePlans::Listing> listing;
  };

  Payload encode_reply(std::unique_ptr<Message> reply) const;
  void begin();
  void submit(std::size_t index);
  void run(std::size_t index, const Control& control);
  void fail(const Status& status);
  void advance();
  bool take_step(std::unique_lock<std::mutex>& lock);
  void send_next(std::unique_lock<std::mutex>& lock);
  void end();

  Dispatcher& dispatcher_;
  const Method& method_;
  const Envelope envelope_;
  Replier& replier_;
  const Clock::time_point arrived_ = Clock::now();
  std::unique_ptr<Message> request_;
  std::optional<Lease> admission_;  // The request's memory. Set while the call counts against the queue.

  std::stop_source stop_;
  std::optional<LivePlans::Listing> listing_;
  std::map<std::size_t, NamedItem> named_items_;  // Its keys are fixed on arrival.

  mutable std::mutex mutex_;
  CallRecord record_;
  std::size_t jobs_ = 1;  // Submitted and not ended. The handler counts from the start.
  ItemJob item_job_;
  std::size_t next_item_ = 0;
  std::size_t item_count_ = 0;
  Payload response_;
  std::deque<Payload> outbox_;
  std::size_t outbox_bytes_ = 0;
  bool items_go_in_turn_ = false;
  bool handled_ = false;
  bool sending_ = false;
  bool cancelled_ = false;
  bool advancing_ = false;
  bool ended_ = false;
};

}  // namespace overland
