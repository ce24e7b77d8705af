#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>

#include "base/lru_cache.h"
#include "planner/fields/definition.h"

namespace overland {

class CostField;

// The fields last used, within a budget of memory. Thread-safe.
class FieldCache {
 public:
  // Fields in use cannot be dropped, so they may exceed the budget. Once they hold more than
  // `most_in_use_bytes`, new fields are refused.
  explicit FieldCache(std::size_t budget_bytes,
                      std::size_t most_in_use_bytes = std::numeric_limits<std::size_t>::max())
      : most_in_use_bytes_(most_in_use_bytes), fields_(budget_bytes) {}

  // The one field with this definition. A new one is repaired from the most similar field, if there is any.
  // The result must not outlive the cache. Throws Failure for a definition that no field can serve, or if the
  // fields in use hold too much memory.
  std::shared_ptr<CostField> find(const FieldWorld& world, FieldDefinition definition);

  // Drops the idle fields of every other world, so that those worlds can be freed.
  void keep_worlds(const std::function<bool(const World&)>& is_wanted);

  std::size_t memory_bytes() const;

 private:
  struct Kept {
    std::shared_ptr<CostField> field;
    int users = 0;
  };
  using Fields = LruCache<const CostField*, Kept>;

  const CostField* find_same(const FieldWorld& world, const FieldDefinition& definition,
                             std::shared_ptr<CostField>& most_like) const;
  std::shared_ptr<CostField> lend(const CostField* field);
  void take_back(Kept& kept);
  void check_room() const;

  const std::size_t most_in_use_bytes_;
  mutable std::mutex mutex_;
  Fields fields_;
};

}  // namespace overland
