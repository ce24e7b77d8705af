#include "planner/fields/cache.h"

#include <fmt/core.h>

#include "planner/fields/changes.h"
#include "planner/fields/field.h"

namespace overland {
namespace {

// Comparing overlays takes time, and a long simulation leaves many outdated ones in the cache.
constexpr int kMostCompared = 64;

}  // namespace

std::shared_ptr<CostField> FieldCache::find(const FieldWorld& world, FieldDefinition definition) {
  std::shared_ptr<CostField> like;
  std::unique_lock lock(mutex_);
  if (const CostField* same = find_same(world, definition, like)) {
    return lend(same);
  }
  check_room();
  lock.unlock();
  const auto field = std::make_shared<CostField>(world, std::move(definition), like);
  lock.lock();
  if (const CostField* made_meanwhile = find_same(world, field->definition(), like)) {
    return lend(made_meanwhile);
  }
  fields_.insert(field.get(), {field}, field->memory_bytes());
  return lend(field.get());
}

const CostField* FieldCache::find_same(const FieldWorld& world, const FieldDefinition& definition,
                                       std::shared_ptr<CostField>& most_like) const {
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  int compared = 0;
  for (const Fields::Entry& entry : fields_.entries()) {
    const std::shared_ptr<CostField>& field = entry.value.field;
    const auto changes =
        field->world() == world ? count_changes(field->definition(), definition) : std::nullopt;
    if (!changes) {
      continue;
    }
    if (*changes == 0) {
      return field.get();
    }
    if (*changes < fewest) {
      fewest = *changes;
      most_like = field;
    }
    if (++compared == kMostCompared) {
      break;
    }
  }
  return nullptr;
}

std::shared_ptr<CostField> FieldCache::lend(const CostField* field) {
  Kept& kept = *fields_.find(field);
  ++kept.users;
  return {kept.field.get(), [this, &kept](CostField*) { take_back(kept); }};
}

// Fields grow while they are lent, so the budget is enforced as they come back.
void FieldCache::take_back(Kept& kept) {
  Fields::Entries dropped;  // Freed after the mutex is unlocked.
  const std::scoped_lock lock(mutex_);
  --kept.users;
  fields_.measure([](const Kept& each) { return each.field->memory_bytes(); });
  // A field that could never fit goes first, or it would push out all the others on its way.
  dropped = fields_.take_if([this](const Fields::Entry& entry) {
    return entry.value.users == 0 && entry.bytes > fields_.budget_bytes();
  });
  dropped.splice(dropped.end(),
                 fields_.trim([](const Fields::Entry& entry) { return entry.value.users == 0; }));
}

void FieldCache::check_room() const {
  std::size_t bytes = 0;
  for (const Fields::Entry& entry : fields_.entries()) {
    bytes += entry.value.users > 0 ? entry.value.field->memory_bytes() : 0;
  }
  if (bytes > most_in_use_bytes_) {
    throw Failure(ErrorKind::kOverLimit,
                  fmt::format("other calls are using {} MB of fields; try again when they end", bytes >> 20));
  }
}

void FieldCache::keep_worlds(const std::function<bool(const World&)>& is_wanted) {
  Fields::Entries dropped;  // Freed after the mutex is unlocked.
  const std::scoped_lock lock(mutex_);
  dropped = fields_.take_if([&](const Fields::Entry& entry) {
    return entry.value.users == 0 && !is_wanted(*entry.value.field->world().world);
  });
}

std::size_t FieldCache::memory_bytes() const {
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = 0;
  for (const Fields::Entry& entry : fields_.entries()) {
    bytes += entry.value.field->memory_bytes();
  }
  return bytes;
}

}  // namespace overland
