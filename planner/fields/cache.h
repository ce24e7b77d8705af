#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "planner/fields/definition.h"

namespace overland {

class CostField;

// The fields last used, within a budget of memory. Thread-safe.
class FieldCache {
 public:
  explicit FieldCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // The one field with this definition. A new one is repaired from the most like it, if there is any.
  // The result must be let go before the cache is. Throws Failure for a definition that no field can serve,
  // or if the fields in use are far over the budget.
  std::shared_ptr<CostField> find(const FieldWorld& world, FieldDefinition definition);

  // Lets go of the fields whose worlds fail a test, and so of those worlds.
  void keep_worlds(const std::function<bool(const World&)>& is_wanted);

  std::size_t memory_bytes() const;

 private:
  struct Entry {
    std::shared_ptr<CostField> field;
    int users = 0;
  };
  using Entries = std::list<Entry>;  // The last used is first.

  Entries::iterator find_same(const FieldWorld& world, const FieldDefinition& definition,
                              std::shared_ptr<CostField>& most_like);
  std::shared_ptr<CostField> lend(Entries::iterator entry);
  void take_back(Entries::iterator entry);
  void check_room() const;

  const std::size_t budget_bytes_;
  mutable std::mutex mutex_;
  Entries entries_;
};

}  // namespace overland
