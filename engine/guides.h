#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

#include "engine/worlds/worlds.h"
#include "planner/guide/prepared.h"

namespace overland {

// Prepares the guides of movers that are in use, one at a time on a thread of low priority, and keeps those
// last used within a budget of memory. No plan ever waits for one. Thread-safe.
class Guides {
 public:
  // Its work is done under `control`, whose stop token and memory limit are replaced.
  Guides(std::size_t budget_bytes, Control control);

  // Null until it is ready. A mover is prepared once it has been asked for a few times.
  std::shared_ptr<const PreparedGuide> find(const Worlds::Pinned& served, const Mover& mover);
  // Prepares a mover that is expected to be used.
  void expect(const Worlds::Pinned& served, const Mover& mover);
  // Drops the guides of every other world, and interrupts the making of one.
  void keep_worlds(std::span<const Worlds::Pinned> wanted);
  // Frees every guide, and interrupts the making of one, for when memory is short.
  void drop_all();

  std::size_t memory_bytes() const;
  std::size_t ready() const;
  bool is_idle() const;

 private:
  struct Entry {
    Worlds::Pinned served;
    Mover mover;
    int uses = 0;
    bool is_tried = false;
    std::stop_source stop;
    std::shared_ptr<const PreparedGuide> guide;
  };

  Entry& use(const Worlds::Pinned& served, const Mover& mover, int times);
  std::shared_ptr<Entry> next_due() const;
  std::size_t bytes_held() const;
  void work(const std::stop_token& stop);
  void keep(Entry& entry, std::unique_ptr<const PreparedGuide> guide);
  static void push_out(Entry& entry);

  const std::size_t budget_bytes_;
  const Control control_;
  mutable std::mutex mutex_;
  std::condition_variable_any wanted_;
  std::list<std::shared_ptr<Entry>> entries_;  // The most recently used is first.
  bool is_working_ = false;
  std::jthread thread_;  // Last, so that it ends first. It starts when it is first needed.
};

}  // namespace overland
