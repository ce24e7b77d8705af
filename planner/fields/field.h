#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "planner/fields/definition.h"
#include "planner/fields/field_search.h"
#include "planner/fields/large_components.h"

namespace overland {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// A field's labels, of which those up to `limit` are final.
struct SettledLabels {
  std::shared_ptr<const Snapshot> snapshot;
  Cost limit = 0;
  double base_cost = 0;
  double cost_per_label = 0;
};

// The cost from everywhere to the cheapest of some goals, worked out only as far as it is asked for.
//
// Thread-safe. Callers take turns at one search, a slice each, and hold no lock when they call
// on_progress. A caller that is interrupted leaves its work to the rest. No answer depends on what was
// asked before, or on whether the field was repaired from another. The calls that take a SearchBudget
// throw Interrupted or Failure.
class CostField {
 public:
  // If `like` is given, count_changes() must accept the two, and this field starts from that one's labels.
  // Throws Failure for a definition that no field can serve.
  CostField(FieldWorld world, FieldDefinition definition, std::weak_ptr<CostField> like = {});

  const FieldWorld& world() const { return world_; }
  const FieldDefinition& definition() const { return definition_; }
  const Frame& frame() const { return context_->frame; }
  const Permissions& permissions() const { return context_->permissions; }
  const Grid& grid() const { return context_->grid; }

  // Locates the goals, which must come before any of the calls below. Returns why, if none can be used.
  std::optional<LegResult> locate_goals(const Control& control);
  std::span<const Source> sources() const { return sources_; }

  // This field; or, if a goal proves to be in an enclosure that it can be led out of, a similar field that
  // also has a source outside the enclosure. Finding that out takes milliseconds, so it is put off until some
  // place turns out to be beyond this field's reach.
  CostField& with_goals_reconnected(const Control& control);

  struct Query {
    const Endpoint& end;
    double max_cost = kUnlimited;
    double length_m = kUnlimited;  // Of the route wanted. With 0, only its cost.
    // How many nodes may be expanded while the field has not yet reached the endpoint.
    std::uint64_t patience = std::numeric_limits<std::uint64_t>::max();
  };

  // Empty if the endpoint is cut off or costs too much, or if patience runs out before the field reaches it.
  std::optional<ExtractedPath> extract_path(const Query& query, SearchBudget& budget);

  SettledLabels settle(double max_cost, SearchBudget& budget);

  // Runs work on the field's own context, whose caches the search has filled. Other callers
  // wait, so be brief.
  template <class Work>
  auto with_context(const Work& work) {
    const auto turn = take_turn();
    return work(*context_);
  }

  // A context like the field's, for one thread to keep for a while. It must not outlive the field.
  std::shared_ptr<QueryContext> borrow_context();

  LargeComponents& large_components() { return large_components_; }

  std::size_t memory_bytes() const {
    const CostField* const other = reconnected_;
    return search_bytes_ + pool_bytes_ + view_bytes(definition_.mover) + large_components_.memory_bytes() +
           (other != nullptr ? other->memory_bytes() : 0);
  }

 private:
  std::unique_lock<std::mutex> take_turn();
  FieldSearch& field_search(std::size_t level);
  std::optional<Inheritance> inherit();
  std::optional<ExtractedPath> shortest_way(const Endpoint& end) const;

  // Calls `step` under the lock until it returns kSettled or kExhausted. It is given the search with the
  // finest cost scale that has not overflowed.
  void grow(const std::function<SearchStatus(FieldSearch&)>& step, SearchBudget& budget);

  const FieldWorld world_;
  const FieldDefinition definition_;
  const std::unique_ptr<QueryContext> context_;
  double base_cost_ = kUnlimited;
  // The most nodes in an enclosure that a goal is led out of.
  std::uint64_t largest_component_ = kTinyComponent;

  LargeComponents large_components_;
  std::once_flag reconnecting_;
  std::unique_ptr<CostField> owned_reconnected_;
  std::atomic<CostField*> reconnected_ = nullptr;

  std::mutex turnstile_;
  std::mutex mutex_;
  std::weak_ptr<CostField> like_;
  std::uint32_t goals_located_ = 0;
  std::vector<Source> sources_;
  std::optional<LegResult> first_refusal_;
  // Each has a coarser cost scale than the one before, for the costs that overflow that one.
  std::vector<std::unique_ptr<FieldSearch>> searches_;

  std::mutex pool_mutex_;
  std::vector<std::unique_ptr<QueryContext>> pool_;
  std::atomic<std::size_t> search_bytes_ = 0;
  std::atomic<std::size_t> pool_bytes_ = 0;
};

// A field's lattice is aligned to north at its first goal. Its spacing suits the whole world rather
// than any one journey.
QuerySettings settings_of(const FieldWorld& world, const FieldDefinition& definition);

}  // namespace overland
