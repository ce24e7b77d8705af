#include "planner/fields/field.h"

#include <fmt/core.h>

#include "planner/costmap/world_resolution.h"
#include "planner/fields/changes.h"

namespace overland {
namespace {

constexpr int kHalvingsInLevel = 6;
constexpr std::size_t kMostLevels = 11;

// About what a context and a lattice hold before they have read anything.
constexpr std::size_t kEmptyBytes = std::size_t{256} << 10;
constexpr std::size_t kLargestPooledBytes = std::size_t{64} << 20;

}  // namespace

QuerySettings settings_of(const FieldWorld& world, const FieldDefinition& definition) {
  const Place& first = definition.goals.front().place;
  const Frame frame({first.latitude_deg, first.longitude_deg, 0}, 0);
  Resolution resolution = resolution_for_world(search_options_of(definition), *world.world, frame);
  // With eight directions, costs across flat ground would be up to 8% too high.
  resolution.directions = 2 * kFan;
  return {world.metrics.get(), Permissions(*world.world, definition.mover), frame, resolution};
}

CostField::CostField(FieldWorld world, FieldDefinition definition, std::weak_ptr<CostField> like)
    : world_(std::move(world)),
      definition_(std::move(definition)),
      context_(std::make_unique<QueryContext>(settings_of(world_, definition_))),
      like_(std::move(like)),
      search_bytes_(kEmptyBytes) {
  if (context_->steps.charges_turns()) {
    throw Failure(
        ErrorKind::kBadInput,
        fmt::format("metric: \"{}\" charges for turns, which a field cannot price; plan whole routes "
                    "with MakePath, or give another metric",
                    definition_.mover.metric));
  }
  for (const FieldGoal& goal : definition_.goals) {
    base_cost_ = std::min(base_cost_, goal.initial_cost);
    if (const double gap_m = distance(to_surface(goal.place.geodetic()), frame().origin());
        gap_m > kFarthestGoalM) {
      throw Failure(
          ErrorKind::kOverLimit,
          fmt::format("place {} of the field is {:.0f} km from its first, and the limit is {:.0f} km; "
                      "give it a field of its own",
                      &goal - definition_.goals.data(), gap_m / 1000, kFarthestGoalM / 1000));
    }
  }
}

// A bare mutex would go straight back to the thread that is growing the field.
std::unique_lock<std::mutex> CostField::take_turn() {
  const std::scoped_lock queued(turnstile_);
  return std::unique_lock(mutex_);
}

std::optional<LegResult> CostField::locate_goals(const Control& control) {
  const Control under_lock{.stop = control.stop, .memory_limit_bytes = control.memory_limit_bytes};
  while (true) {
    throw_if_stopped(control);
    auto turn = take_turn();
    if (goals_located_ == definition_.goals.size()) {
      return sources_.empty() ? first_refusal_ : std::nullopt;
    }
    auto refusal =
        add_sources(definition_, goals_located_, largest_component_, *context_, under_lock, sources_);
    if (goals_located_++ == 0) {
      first_refusal_ = std::move(refusal);
    }
    search_bytes_ = kEmptyBytes + context_->costmap.memory_bytes();
    turn.unlock();
    if (control.on_progress) {
      control.on_progress({});
    }
  }
}

CostField& CostField::with_goals_reconnected(const Control& control) {
  if (largest_component_ != kTinyComponent) {
    return *this;
  }
  std::call_once(reconnecting_, [this] {
    owned_reconnected_ = std::make_unique<CostField>(world_, definition_);
    // Many goals share the work that a few would get.
    owned_reconnected_->largest_component_ = std::clamp(4 * kLargestSmallComponent / definition_.goals.size(),
                                                        kTinyComponent + 1, kLargestSmallComponent);
    reconnected_ = owned_reconnected_.get();
  });
  CostField& other = *reconnected_;
  other.locate_goals(control);
  return other.sources_.size() > sources_.size() ? other : *this;
}

std::optional<Inheritance> CostField::inherit() {
  const std::shared_ptr<CostField> like = like_.lock();
  if (!like) {
    return std::nullopt;
  }
  // Always the older field's lock inside the newer's, so there is no cycle.
  auto turn = like->take_turn();
  FieldSearch* const known = like->searches_.empty() ? nullptr : like->searches_.front().get();
  std::shared_ptr<const Snapshot> snapshot = known == nullptr ? nullptr : known->snapshot();
  if (!snapshot) {
    return std::nullopt;
  }
  like->search_bytes_ = std::max(like->search_bytes_.load(), kEmptyBytes + known->memory_bytes());
  turn.unlock();
  auto changed = find_changes(like->definition_.mover, definition_.mover, *context_, snapshot->labels);
  return Inheritance{std::move(snapshot), std::move(changed)};
}

FieldSearch& CostField::field_search(std::size_t level) {
  if (level == kMostLevels) {
    throw Failure(ErrorKind::kBadMetric,
                  "metric: its costs span too wide a range for a field; refuse a step with infinity");
  }
  searches_.resize(std::max(searches_.size(), level + 1));
  if (!searches_[level]) {
    const GraphOptions options{.scale = CostScale(context_->segments.typical_step().cost,
                                                  kHalvingsInLevel * static_cast<int>(level)),
                               .search_direction = definition_.search_direction,
                               .directions = context_->directions()};
    searches_[level] = std::make_unique<FieldSearch>(*context_, options, sources_, base_cost_,
                                                     level == 0 ? inherit() : std::nullopt);
  }
  return *searches_[level];
}

void CostField::grow(const std::function<SearchStatus(FieldSearch&)>& step, SearchBudget& budget) {
  const Control& control = budget.control();
  Statistics& statistics = budget.statistics();
  for (std::size_t level = 0;;) {
    throw_if_stopped(control);
    auto turn = take_turn();
    FieldSearch& current = field_search(level);
    const SearchCounts before = current.counts();
    const std::uint64_t created_before = current.nodes_created();
    SearchStatus status = SearchStatus::kPaused;
    try {
      status = step(current);
    } catch (...) {
      searches_[level].reset();
      throw;
    }
    statistics.nodes_expanded += current.counts().expanded - before.expanded;
    statistics.nodes_pruned += current.counts().pruned - before.pruned;
    statistics.nodes_created += current.nodes_created() - created_before;
    std::size_t bytes = kEmptyBytes;
    for (const auto& each : searches_) {
      bytes += each ? each->memory_bytes() : 0;
    }
    search_bytes_ = bytes;
    turn.unlock();

    if (status == SearchStatus::kSettled || status == SearchStatus::kExhausted) {
      return;
    }
    if (bytes > control.memory_limit_bytes) {
      throw Failure(ErrorKind::kOverLimit,
                    fmt::format("the field needs more than the {} MB that one search may use; give a wider "
                                "node_spacing_m, or ask about less of it",
                                control.memory_limit_bytes >> 20));
    }
    if (status == SearchStatus::kOverflow) {
      ++level;
    }
    if (control.on_progress) {
      control.on_progress({.nodes_expanded = statistics.nodes_expanded});
    }
  }
}

// The cheapest way to a source that needs no node.
std::optional<ExtractedPath> CostField::shortest_way(const Endpoint& end) const {
  const double near_m = 2 * std::max(grid().spacing_m(), context_->roads.road_node_spacing_m());
  const bool is_backward = definition_.search_direction == SearchDirection::kBackward;
  std::optional<ExtractedPath> best;
  for (const Source& source : sources_) {
    const FieldGoal& goal = definition_.goals[source.goal];
    std::optional<ExtractedPath> way;
    if (goal.radius_m > 0 &&
        distance(end.point.at, frame().to_plane(to_surface(goal.place.geodetic()))) <= goal.radius_m) {
      way = {goal.initial_cost, direct_route(*context_, end, end).value_or(PricedRoute{{end.point}}).route,
             &source};
    } else if (distance(end.point.at, source.end.point.at) < near_m) {
      if (auto direct =
              direct_route(*context_, is_backward ? end : source.end, is_backward ? source.end : end)) {
        way = {source.cost + direct->cost, std::move(direct->route), &source};
      }
    }
    if (way && (!best || way->cost < best->cost)) {
      best = std::move(way);
    }
  }
  return best;
}

std::optional<ExtractedPath> CostField::extract_path(const Query& query, SearchBudget& budget) {
  std::optional<ExtractedPath> direct = with_context([&](QueryContext&) { return shortest_way(query.end); });
  if (direct && direct->cost > query.max_cost) {
    direct.reset();
  }
  const std::uint64_t expanded_before = budget.statistics().nodes_expanded;
  std::optional<ExtractedPath> found;
  grow(
      [&](FieldSearch& field_search) {
        const Cost most = field_search.label_of(direct ? direct->cost : query.max_cost);
        const Cost hoped = field_search.best_entrance(query.end).label;
        if (hoped == kNever && !direct &&
            budget.statistics().nodes_expanded - expanded_before > query.patience) {
          return SearchStatus::kSettled;
        }
        const SearchStatus status = field_search.advance(std::min(hoped, most));
        if (status == SearchStatus::kPaused) {
          return status;
        }
        const FieldSearch::Entrance entrance = field_search.best_entrance(query.end);
        if (entrance.label < most) {
          found = query.length_m > 0 ? field_search.extract_path(query.end, entrance, query.length_m)
                                     : ExtractedPath{.cost = field_search.cost_of(entrance.label)};
          return SearchStatus::kSettled;
        }
        const bool may_lie_beyond = entrance.label != kNever || status == SearchStatus::kOverflow;
        return most == kCostLimit && may_lie_beyond ? SearchStatus::kOverflow : SearchStatus::kSettled;
      },
      budget);
  return found ? std::move(found) : std::move(direct);
}

SettledLabels CostField::settle(double max_cost, SearchBudget& budget) {
  SettledLabels settled{.base_cost = base_cost_};
  grow(
      [&](FieldSearch& field_search) {
        settled.limit = field_search.label_of(max_cost);
        const SearchStatus status = field_search.advance(settled.limit);
        if (status == SearchStatus::kSettled || status == SearchStatus::kExhausted) {
          settled.snapshot = field_search.snapshot();
          settled.cost_per_label = field_search.cost_per_label();
        }
        return status;
      },
      budget);
  return settled;
}

std::shared_ptr<QueryContext> CostField::borrow_context() {
  const auto bytes_of = [](const QueryContext& context) {
    return kEmptyBytes + context.costmap.memory_bytes();
  };
  std::unique_ptr<QueryContext> context;
  if (const std::scoped_lock lock(pool_mutex_); !pool_.empty()) {
    context = std::move(pool_.back());
    pool_.pop_back();
    pool_bytes_ -= bytes_of(*context);
  }
  if (!context) {
    context = std::make_unique<QueryContext>(QuerySettings(*context_));
  }
  return {context.release(), [this, bytes_of](QueryContext* borrowed) {
            std::unique_ptr<QueryContext> returned(borrowed);
            if (bytes_of(*returned) <= kLargestPooledBytes) {
              const std::scoped_lock lock(pool_mutex_);
              pool_bytes_ += bytes_of(*returned);
              pool_.push_back(std::move(returned));
            }
          }};
}

}  // namespace overland
