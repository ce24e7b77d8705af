#include "planner/fields/field.h"

#include <fmt/core.h>

#include "planner/fields/changes.h"
#include "planner/resolution.h"

namespace overland {
namespace {

constexpr int kHalvingsInLevel = 6;
constexpr std::size_t kMostLevels = 11;

// About what a ground and a lattice hold before they have looked at anything.
constexpr std::size_t kEmptyBytes = std::size_t{256} << 10;
constexpr std::size_t kLargestSpareBytes = std::size_t{64} << 20;

// The spacing suits a journey across a third of the world, up to the longest that the finer spacings serve.
std::unique_ptr<Ground> make_ground(const FieldWorld& served, const FieldDefinition& definition) {
  constexpr double kLongestJourneyM = 50'000;
  const World& world = *served.world;
  const auto& extent = world.report().extent;
  const double across_m = distance(to_surface({extent.south_deg, extent.west_deg, 0}),
                                   to_surface({extent.north_deg, extent.east_deg, 0}));
  const Place& first = definition.goals.front().place;
  const Frame frame({first.latitude_deg, first.longitude_deg, 0}, 0);
  return std::make_unique<Ground>(
      world, *served.metrics, definition.mover, frame,
      choose_resolution(search_options_of(definition), std::min(across_m / 3, kLongestJourneyM),
                        Relief(world, frame).cell_size({})));
}

}  // namespace

CostField::CostField(FieldWorld world, FieldDefinition definition, std::weak_ptr<CostField> like)
    : world_(std::move(world)),
      definition_(std::move(definition)),
      ground_(make_ground(world_, definition_)),
      like_(std::move(like)),
      search_bytes_(kEmptyBytes) {
  if (ground_->steps.charges_turns()) {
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

std::optional<Answer> CostField::locate_goals(const Control& control) {
  const Control under_lock{.stop = control.stop, .memory_limit_bytes = control.memory_limit_bytes};
  while (true) {
    throw_if_stopped(control);
    auto turn = take_turn();
    if (goals_located_ == definition_.goals.size()) {
      return sources_.empty() ? first_refusal_ : std::nullopt;
    }
    auto refusal = add_sources(world_, definition_, goals_located_, *ground_, under_lock, sources_);
    if (goals_located_++ == 0) {
      first_refusal_ = std::move(refusal);
    }
    search_bytes_ = kEmptyBytes + ground_->scenery.memory_bytes();
    turn.unlock();
    if (control.on_progress) {
      control.on_progress({});
    }
  }
}

std::optional<Inheritance> CostField::inherit() {
  const std::shared_ptr<CostField> like = like_.lock();
  if (!like) {
    return std::nullopt;
  }
  // Always the older field's lock inside the newer's, so there is no cycle.
  auto turn = like->take_turn();
  Growth* const known = like->growths_.empty() ? nullptr : like->growths_.front().get();
  std::shared_ptr<const Snapshot> snapshot = known == nullptr ? nullptr : known->snapshot();
  if (!snapshot) {
    return std::nullopt;
  }
  like->search_bytes_ = std::max(like->search_bytes_.load(), kEmptyBytes + known->memory_bytes());
  turn.unlock();
  auto changed = find_changes(like->definition_.mover, definition_.mover, *ground_, snapshot->keys);
  return Inheritance{std::move(snapshot), std::move(changed)};
}

Growth& CostField::growth(std::size_t level) {
  if (level == kMostLevels) {
    throw Failure(ErrorKind::kBadMetric,
                  "metric: its costs span too wide a range for a field; refuse a step with infinity");
  }
  growths_.resize(std::max(growths_.size(), level + 1));
  if (!growths_[level]) {
    const LatticeRules rules{
        .scale = CostScale(ground_->typical_step().cost, kHalvingsInLevel * static_cast<int>(level)),
        .sense = definition_.sense};
    growths_[level] = std::make_unique<Growth>(*ground_, rules, sources_, base_cost_,
                                               level == 0 ? inherit() : std::nullopt);
  }
  return *growths_[level];
}

void CostField::grow(const std::function<Halt(Growth&)>& step, Effort& effort) {
  const Control& control = effort.control();
  Statistics& statistics = effort.statistics();
  for (std::size_t level = 0;;) {
    throw_if_stopped(control);
    auto turn = take_turn();
    Growth& current = growth(level);
    const SearchCounts before = current.counts();
    const std::uint64_t created_before = current.nodes_created();
    Halt halt = Halt::kPaused;
    try {
      halt = step(current);
    } catch (...) {
      growths_[level].reset();
      throw;
    }
    statistics.nodes_expanded += current.counts().expanded - before.expanded;
    statistics.nodes_pruned += current.counts().pruned - before.pruned;
    statistics.nodes_created += current.nodes_created() - created_before;
    std::size_t bytes = kEmptyBytes;
    for (const auto& each : growths_) {
      bytes += each ? each->memory_bytes() : 0;
    }
    search_bytes_ = bytes;
    turn.unlock();

    if (halt == Halt::kSettled || halt == Halt::kExhausted) {
      return;
    }
    if (bytes > control.memory_limit_bytes) {
      throw Failure(ErrorKind::kOverLimit,
                    fmt::format("the field needs more than the {} MB that one search may use; give a wider "
                                "node_spacing_m or a lower max_cost",
                                control.memory_limit_bytes >> 20));
    }
    level += halt == Halt::kOverflow ? 1 : 0;
    if (control.on_progress) {
      control.on_progress({.nodes_expanded = statistics.nodes_expanded});
    }
  }
}

// The cheapest way to a source that needs no node.
std::optional<Descent> CostField::shortest_way(const End& end) const {
  const double near_m = 2 * std::max(grid().spacing_m(), ground_->lines.post_spacing_m());
  const bool is_backward = definition_.sense == Sense::kBackward;
  std::optional<Descent> best;
  for (const Source& source : sources_) {
    const FieldGoal& goal = definition_.goals[source.goal];
    std::optional<Descent> way;
    if (goal.radius_m > 0 &&
        distance(end.point.at, frame().to_plane(to_surface(goal.place.geodetic()))) <= goal.radius_m) {
      way = {goal.initial_cost, direct_route(*ground_, end, end).value_or(PricedRoute{{end.point}}).route,
             &source};
    } else if (distance(end.point.at, source.end.point.at) < near_m) {
      if (auto direct =
              direct_route(*ground_, is_backward ? end : source.end, is_backward ? source.end : end)) {
        way = {source.cost + direct->cost, std::move(direct->route), &source};
      }
    }
    if (way && (!best || way->cost < best->cost)) {
      best = std::move(way);
    }
  }
  return best;
}

std::optional<Descent> CostField::descend(const Query& query, Effort& effort) {
  std::optional<Descent> direct = with_ground([&](Ground&) { return shortest_way(query.end); });
  if (direct && direct->cost > query.max_cost) {
    direct.reset();
  }
  const std::uint64_t expanded_before = effort.statistics().nodes_expanded;
  std::optional<Descent> found;
  grow(
      [&](Growth& growth) {
        const Cost most = growth.key_of(direct ? direct->cost : query.max_cost);
        const Cost hoped = growth.best_entrance(query.end).key;
        if (hoped == kNever && !direct &&
            effort.statistics().nodes_expanded - expanded_before > query.patience) {
          return Halt::kSettled;
        }
        const Halt halt = growth.advance(std::min(hoped, most));
        if (halt == Halt::kPaused) {
          return halt;
        }
        const Growth::Entrance entrance = growth.best_entrance(query.end);
        if (entrance.key < most) {
          found = query.length_m > 0 ? growth.descend(query.end, entrance, query.length_m)
                                     : Descent{.cost = growth.cost_of(entrance.key)};
          return Halt::kSettled;
        }
        const bool may_lie_beyond = entrance.key != kNever || halt == Halt::kOverflow;
        return most == kCostLimit && may_lie_beyond ? Halt::kOverflow : Halt::kSettled;
      },
      effort);
  return found ? std::move(found) : std::move(direct);
}

SettledKeys CostField::settle(double max_cost, Effort& effort) {
  SettledKeys settled{.base_cost = base_cost_};
  grow(
      [&](Growth& growth) {
        settled.limit = growth.key_of(max_cost);
        const Halt halt = growth.advance(settled.limit);
        if (halt == Halt::kSettled || halt == Halt::kExhausted) {
          settled.snapshot = growth.snapshot();
          settled.cost_per_key = growth.cost_per_key();
        }
        return halt;
      },
      effort);
  return settled;
}

std::shared_ptr<Ground> CostField::borrow_ground() {
  const auto bytes_of = [](const Ground& ground) { return kEmptyBytes + ground.memory_bytes(); };
  std::unique_ptr<Ground> ground;
  if (const std::scoped_lock lock(spares_mutex_); !spares_.empty()) {
    ground = std::move(spares_.back());
    spares_.pop_back();
    spare_bytes_ -= bytes_of(*ground);
  }
  if (!ground) {
    ground = std::make_unique<Ground>(*world_.world, *world_.metrics, definition_.mover, frame(),
                                      ground_->resolution);
  }
  return {ground.release(), [this, bytes_of](Ground* borrowed) {
            std::unique_ptr<Ground> returned(borrowed);
            if (bytes_of(*returned) <= kLargestSpareBytes) {
              const std::scoped_lock lock(spares_mutex_);
              spare_bytes_ += bytes_of(*returned);
              spares_.push_back(std::move(returned));
            }
          }};
}

}  // namespace overland
