#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "planner/model/result.h"
#include "planner/schedule/closures.h"

namespace overland {

// No request makes more plans than this to choose between waiting and going round.
constexpr std::size_t kMostPlansForWindows = 32;

// A route that avoids some closures, timed so that it waits for the others.
struct Passage {
  double arrive_s = kForever;            // Such if there is no route, or no wait gets it through.
  double unhindered_s = kForever;        // When it would arrive if it never had to wait.
  double dislike_s = 0;                  // See dislike_s().
  std::vector<std::size_t> could_avoid;  // What it waited for, or was stuck at.
};

// Plans a route, or recalls it, and times it from a departure.
using TryPassage = std::function<Passage(const Avoided&, double depart_s)>;

// How much later another route may arrive and still be preferred to this one: a car does not take to the
// fields to save a minute. `direct` is the plan that avoids no closure.
double dislike_s(const PlanResult& plan, const PlanResult& direct, bool costs_seconds);

struct ChosenPassage {
  Avoided avoided;
  double depart_s = 0;
};

// Which closures to go round so as to arrive first; and, for a time to arrive by, the latest departure that
// makes it. Empty if nothing that was tried gets through. Once something does, it stops at `enough_plans`.
std::optional<ChosenPassage> wait_or_go_round(const TryPassage& try_passage,
                                              std::span<const Closure> closures, const Schedule& schedule,
                                              std::size_t enough_plans = kMostPlansForWindows);

// Zero if it is on time, or has no time to arrive by.
double late_s(const Schedule& schedule, double arrive_s);

}  // namespace overland
