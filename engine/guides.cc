#include "engine/guides.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace overland {
namespace {

// Preparing takes as long as a hundred plans, so a mover that is seen once or twice is not worth it.
constexpr int kUsesBeforePreparing = 3;
// One that was pushed out must be used this often to come back, so that a small budget does not keep the
// thread busy.
constexpr int kUsesBeforePreparingAgain = 200;
constexpr std::size_t kMostMoversKnown = 64;
constexpr int kLowestPriority = 19;

}  // namespace

Guides::Guides(std::size_t budget_bytes, Control control)
    : budget_bytes_(budget_bytes), control_(std::move(control)) {}

std::shared_ptr<const PreparedGuide> Guides::find(const Worlds::Pinned& served, const Mover& mover) {
  const Mover bare = as_prepared(mover);
  const std::scoped_lock lock(mutex_);
  return use(served, bare, 1).guide;
}

void Guides::expect(const Worlds::Pinned& served, const Mover& mover) {
  const std::scoped_lock lock(mutex_);
  use(served, mover, kUsesBeforePreparing);
}

Guides::Entry& Guides::use(const Worlds::Pinned& served, const Mover& mover, int times) {
  const auto known = std::ranges::find_if(entries_, [&](const auto& entry) {
    return entry->served == served && share_a_guide(entry->mover, mover);
  });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
  } else {
    if (entries_.size() == kMostMoversKnown) {
      // Those with a guide go last, so that a stream of movers that are seen once does not push them out.
      const auto bare =
          std::find_if(entries_.rbegin(), entries_.rend(), [](const auto& entry) { return !entry->guide; });
      const auto oldest = std::prev(bare == entries_.rend() ? entries_.end() : bare.base());
      (*oldest)->stop.request_stop();
      entries_.erase(oldest);
    }
    entries_.push_front(std::make_shared<Entry>(Entry{served, mover}));
  }
  Entry& entry = *entries_.front();
  entry.uses = std::min(entry.uses + times, kUsesBeforePreparing);
  if (entry.uses == kUsesBeforePreparing && !entry.is_tried) {
    if (!thread_.joinable()) {
      thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
    }
    wanted_.notify_one();
  }
  return entry;
}

std::shared_ptr<Guides::Entry> Guides::next_due() const {
  const auto due = std::ranges::find_if(
      entries_, [](const auto& entry) { return entry->uses == kUsesBeforePreparing && !entry->is_tried; });
  return due == entries_.end() ? nullptr : *due;
}

void Guides::work(const std::stop_token& stop) {
  setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), kLowestPriority);
  std::unique_lock lock(mutex_);
  while (wanted_.wait(lock, stop, [this] { return next_due() != nullptr; }) && !stop.stop_requested()) {
    const std::shared_ptr<Entry> entry = next_due();
    entry->is_tried = is_working_ = true;
    std::stop_source this_one = entry->stop;
    lock.unlock();
    const std::stop_callback on_stop(stop, [&this_one] { this_one.request_stop(); });
    Control control = control_;
    control.stop = this_one.get_token();
    control.memory_limit_bytes = budget_bytes_;
    std::unique_ptr<const PreparedGuide> guide;
    try {
      guide = PreparedGuide::prepare(*entry->served->world, entry->served->metrics, entry->mover, control);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): plans do without it, and report their
                                       // own faults.
    }
    lock.lock();
    if (guide && !this_one.stop_requested()) {
      keep(*entry, std::move(guide));
    }
    is_working_ = false;
  }
}

void Guides::keep(Entry& entry, std::unique_ptr<const PreparedGuide> guide) {
  // A plan that holds the guide keeps its world alive too.
  entry.guide = {guide.release(), [served = entry.served](const PreparedGuide* made) { delete made; }};
  // Observers come and go, so a guide with any never displaces one with none.
  for (const bool has_observers : {true, false}) {
    for (auto oldest = entries_.rbegin(); oldest != entries_.rend() && bytes_held() > budget_bytes_;
         ++oldest) {
      Entry& other = **oldest;
      if (other.guide && (has_observers ? other.mover.overlay != nullptr : &other != &entry)) {
        push_out(other);
      }
    }
  }
}

void Guides::push_out(Entry& entry) {
  entry.guide.reset();
  entry.is_tried = false;
  entry.uses = kUsesBeforePreparing - kUsesBeforePreparingAgain;
  std::exchange(entry.stop, {}).request_stop();
}

void Guides::drop_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& entry : entries_) {
    push_out(*entry);
  }
}

void Guides::keep_worlds(std::span<const Worlds::Pinned> wanted) {
  const std::scoped_lock lock(mutex_);
  entries_.remove_if([&](const std::shared_ptr<Entry>& entry) {
    const bool is_unwanted = std::ranges::find(wanted, entry->served) == wanted.end();
    if (is_unwanted) {
      entry->stop.request_stop();
    }
    return is_unwanted;
  });
}

std::size_t Guides::bytes_held() const {
  std::size_t bytes = 0;
  for (const auto& entry : entries_) {
    bytes += entry->guide ? entry->guide->memory_bytes() : 0;
  }
  return bytes;
}

std::size_t Guides::memory_bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_held();
}

std::size_t Guides::ready() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count_if(entries_, [](const auto& entry) { return entry->guide != nullptr; });
}

bool Guides::is_idle() const {
  const std::scoped_lock lock(mutex_);
  return !is_working_ && next_due() == nullptr;
}

}  // namespace overland
