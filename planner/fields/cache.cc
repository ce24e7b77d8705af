#include "planner/fields/cache.h"

#include <fmt/core.h>

#include "planner/fields/changes.h"
#include "planner/fields/field.h"

namespace overland {
namespace {

// Comparing overlays takes time, and an exercise leaves a trail of outdated ones.
constexpr int kMostCompared = 64;

// Fields in use cannot be let go. They may hold this much beyond the budget before new ones are refused.
constexpr std::size_t kMostOverBudgetBytes = std::size_t{512} << 20;

}  // namespace

std::shared_ptr<CostField> FieldCache::find(const FieldWorld& world, FieldDefinition definition) {
  std::shared_ptr<CostField> like;
  std::unique_lock lock(mutex_);
  if (const auto same = find_same(world, definition, like); same != entries_.end()) {
    return lend(same);
  }
  check_room();
  lock.unlock();
  auto field = std::make_shared<CostField>(world, std::move(definition), like);
  lock.lock();
  const auto rival = find_same(world, field->definition(), like);
  return lend(rival != entries_.end() ? rival : entries_.insert(entries_.begin(), {std::move(field)}));
}

FieldCache::Entries::iterator FieldCache::find_same(const FieldWorld& world,
                                                    const FieldDefinition& definition,
                                                    std::shared_ptr<CostField>& most_like) {
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  int compared = 0;
  for (auto entry = entries_.begin(); entry != entries_.end() && compared < kMostCompared; ++entry) {
    const auto changes =
        entry->field->world() == world ? count_changes(entry->field->definition(), definition) : std::nullopt;
    if (!changes) {
      continue;
    }
    if (*changes == 0) {
      return entry;
    }
    ++compared;
    if (*changes < fewest) {
      fewest = *changes;
      most_like = entry->field;
    }
  }
  return entries_.end();
}

std::shared_ptr<CostField> FieldCache::lend(Entries::iterator entry) {
  entries_.splice(entries_.begin(), entries_, entry);
  ++entry->users;
  return {entry->field.get(), [this, entry](CostField*) { take_back(entry); }};
}

// Fields grow while they are lent, so this is when the budget is seen to.
void FieldCache::take_back(Entries::iterator entry) {
  Entries dropped;  // Freed once the lock is let go.
  const std::scoped_lock lock(mutex_);
  --entry->users;
  std::size_t bytes = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto each = next++;
    const std::size_t own = each->field->memory_bytes();
    if (each->users == 0 && bytes + own > budget_bytes_) {
      dropped.splice(dropped.end(), entries_, each);
    } else {
      bytes += own;
    }
  }
}

void FieldCache::check_room() const {
  std::size_t bytes = 0;
  for (const Entry& entry : entries_) {
    bytes += entry.users > 0 ? entry.field->memory_bytes() : 0;
  }
  if (bytes > budget_bytes_ + kMostOverBudgetBytes) {
    throw Failure(ErrorKind::kOverLimit,
                  fmt::format("other calls are using {} MB of fields; try again when they end", bytes >> 20));
  }
}

void FieldCache::keep_worlds(const std::function<bool(const World&)>& is_wanted) {
  const std::scoped_lock lock(mutex_);
  entries_.remove_if(
      [&](const Entry& entry) { return entry.users == 0 && !is_wanted(*entry.field->world().world); });
}

std::size_t FieldCache::memory_bytes() const {
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = 0;
  for (const Entry& entry : entries_) {
    bytes += entry.field->memory_bytes();
  }
  return bytes;
}

}  // namespace overland
