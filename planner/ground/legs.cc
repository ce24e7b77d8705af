#include "planner/ground/legs.h"

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

constexpr double kShortestLegM = 1e-3;

// A step may overrun by this much, so that a grid spaced like its DEM takes one step to an edge.
constexpr double kStepSlack = 1.05;

}  // namespace

Way way_along(const Feature& line) {
  if (line.kind != Kind::kRoad) {
    return Way::kOtherPreferred;
  }
  if (line.level == Level::kGround) {
    return Way::kRoad;
  }
  return line.level == Level::kBridge ? Way::kBridge : Way::kTunnel;
}

LegPricer::LegPricer(const Frame& frame, const Grid& grid, const Rules& rules, Relief& relief,
                     Scenery& scenery, StepPricer& steps, double oversampling)
    : frame_(frame),
      grid_(grid),
      rules_(rules),
      relief_(relief),
      scenery_(scenery),
      steps_(steps),
      oversampling_(oversampling) {}

std::vector<LegPrice> LegPricer::price(std::span<const Leg> legs, const SlopeLimits& limits) {
  std::vector<LegPrice> prices(legs.size());
  limits_ = limits;
  filled_ = 0;  // The last call may have thrown.
  runs_.clear();
  for (const bool off_road : {true, false}) {
    off_road_ = off_road;
    for (std::size_t i = 0; i < legs.size(); ++i) {
      if ((legs[i].line == nullptr) == off_road) {
        add(legs[i], prices[i]);
      }
    }
    flush();
  }
  return prices;
}

double LegPricer::sample_m(const CellSize& cell) const {
  return std::min(grid_.spacing_m(), std::min(grid_.spacing_m(), cell.short_m) / oversampling_);
}

int LegPricer::step_count(PlanePoint move, const CellSize& cell) const {
  const double step_m = kStepSlack * sample_m(cell);
  return 1 + static_cast<int>(std::max(std::abs(move.x), std::abs(move.y)) / step_m);
}

void LegPricer::add(const Leg& leg, LegPrice& total) {
  const PlanePoint move = leg.to - leg.from;
  const double leg_m = length(move);
  if (leg_m < kShortestLegM || add_reverse(leg, total)) {
    return;
  }
  const CellSize cell = off_road_ ? scenery_.cell_size({leg.from, leg.to}) : CellSize{kRefused};
  const int count = step_count(move, std::isnan(leg.rise_m) ? cell : CellSize{kRefused});
  const double share = 1.0 / count;
  const bool with_sides = off_road_ && steps_.needs_side_slope(limits_);
  const PlanePoint aside = with_sides ? (sample_m(cell) / 2 / leg_m) * to_the_right(move) : PlanePoint{};
  for (int done = 0; done < count;) {
    if (filled_ == StepBatch::kCapacity) {
      flush();
    }
    const int now = std::min(count - done, StepBatch::kCapacity - filled_);
    runs_.push_back({&leg, &total, filled_, now, static_cast<float>(share * leg_m), static_cast<float>(share),
                     static_cast<int>(ends_.size()), static_cast<int>(sides_.size()), 1});
    const PlanePoint from = leg.from;
    ends_.resize(ends_.size() + now + 1);
    PlanePoint* end = &ends_[runs_.back().first_end];
    for (int step = done; step <= done + now; ++step) {
      *end++ = from + (step * share) * move;
    }
    ends_.back() = done + now == count ? leg.to : ends_.back();
    for (int step = done; step < done + now && with_sides; ++step) {
      const PlanePoint middle = leg.from + ((step + 0.5) * share) * move;
      sides_.push_back(middle - aside);
      sides_.push_back(middle + aside);
    }
    filled_ += now;
    done += now;
  }
}

bool LegPricer::add_reverse(const Leg& leg, LegPrice& total) {
  if (runs_.empty() || !std::isnan(leg.rise_m)) {
    return false;
  }
  Run run = runs_.back();
  if (run.stride < 0 || !std::isnan(run.leg->rise_m) || ends_[run.first_end] != leg.to ||
      ends_.back() != leg.from || filled_ + run.count > StepBatch::kCapacity) {
    return false;
  }
  runs_.push_back({&leg, &total, filled_, run.count, run.length_m, run.share, run.first_end + run.count,
                   run.first_side + 2 * run.count - 1, -1});
  filled_ += run.count;
  return true;
}

// A leg that follows the ground takes the mean of the nodes nearest each step's ends, as a lattice edge does.
// One whose rise is known is part of a line or of the finished route, and takes what is really under it.
void LegPricer::describe_surface(const Run& run) {
  StepBatch& batch = steps_.batch();
  const Leg& leg = *run.leg;
  const auto end = [&](int i) { return ends_[run.first_end + run.stride * i]; };
  const auto set = [&batch, first = run.first](int i, const Surface& surface) {
    batch.speed_limit_mps[first + i] = surface.going.speed_limit_mps;
    batch.time_factor[first + i] = surface.going.time_factor;
    batch.cost_factor[first + i] = surface.cost_factor;
    batch.type[first + i] = surface.type;
    batch.way[first + i] = static_cast<std::uint8_t>(surface.way);
  };
  if (!off_road_) {
    Surface surface{.going = rules_.along(*leg.line), .type = leg.line->type, .way = way_along(*leg.line)};
    for (int i = 0; i < run.count; ++i) {
      surface.cost_factor = scenery_.cost_factor_at(lerp(end(i), end(i + 1), 0.5));
      set(i, surface);
    }
  } else if (scenery_.is_plain({leg.from, leg.to})) {
    const Surface open = scenery_.block(leg.from).surfaces.front();
    for (int i = 0, count = run.count; i < count; ++i) {
      set(i, open);
    }
  } else if (!std::isnan(leg.rise_m)) {
    for (int i = 0; i < run.count; ++i) {
      set(i, scenery_.surface_at(lerp(end(i), end(i + 1), 0.5)));
    }
  } else {
    const Surface* from = &scenery_.surface_at_nearest_node(end(0));
    for (int i = 0; i < run.count; ++i) {
      const Surface* to = &scenery_.surface_at_nearest_node(end(i + 1));
      set(i, from == to ? *from : Surface::between(*from, *to));
      from = to;
    }
  }
}

void LegPricer::measure(const Run& run) {
  StepBatch& batch = steps_.batch();
  const Leg& leg = *run.leg;
  const float per_metre = 1 / run.length_m;
  const bool follows_ground = std::isnan(leg.rise_m);
  for (int i = 0; i < run.count; ++i) {
    const int end = run.first_end + run.stride * i;
    float rise_m =
        follows_ground ? end_heights_m_[end + run.stride] - end_heights_m_[end] : leg.rise_m * run.share;
    if (std::isnan(rise_m)) {
      rise_m = 0;
      batch.cost_factor[run.first + i] = kRefused;
    }
    batch.length_m[run.first + i] = run.length_m;
    batch.rise_m[run.first + i] = rise_m;
    batch.grade[run.first + i] = off_road_ ? rise_m * per_metre : leg.grade;
    batch.side_slope[run.first + i] = 0;
  }
  if (!sides_.empty()) {
    const auto per_width =
        static_cast<float>(1 / distance(sides_[run.first_side], sides_[run.first_side + run.stride]));
    for (int i = 0; i < run.count; ++i) {
      const int left = run.first_side + 2 * run.stride * i;
      const float slope = (side_heights_m_[left + run.stride] - side_heights_m_[left]) * per_width;
      batch.side_slope[run.first + i] = std::isnan(slope) ? 0 : slope;
    }
  }
  if (steps_.needs_position()) {
    const float heading = heading_deg(leg.to - leg.from);
    for (int i = 0; i < run.count; ++i) {
      const int end = run.first_end + run.stride * i;
      place_step(run.first + i, ends_[end], ends_[end + run.stride], heading);
    }
  }
}

void LegPricer::place_step(int index, PlanePoint from, PlanePoint to, float heading_deg) {
  StepBatch& batch = steps_.batch();
  batch.from_x_m[index] = static_cast<float>(from.x);
  batch.from_y_m[index] = static_cast<float>(from.y);
  batch.to_x_m[index] = static_cast<float>(to.x);
  batch.to_y_m[index] = static_cast<float>(to.y);
  batch.heading_deg[index] = heading_deg;
}

float LegPricer::heading_deg(PlanePoint move) const {
  const double heading =
      std::atan2(move.x, move.y) / kRadiansPerDegree + std::fmod(frame_.bearing_deg(), 360);
  return std::fmod(static_cast<float>(heading + 720), 360.0F);
}

void LegPricer::flush() {
  if (filled_ == 0) {
    return;
  }
  if (std::ranges::any_of(runs_, [](const Run& run) { return std::isnan(run.leg->rise_m); })) {
    end_heights_m_.resize(ends_.size());
    relief_.heights(ends_, end_heights_m_);
  }
  side_heights_m_.resize(sides_.size());
  relief_.heights(sides_, side_heights_m_);
  for (const Run& run : runs_) {
    describe_surface(run);
    measure(run);
  }
  const StepBatch& batch = steps_.batch();
  steps_.price(std::exchange(filled_, 0), off_road_, limits_);
  for (const Run& run : runs_) {
    LegPrice total = *run.total;
    for (int i = run.first; i < run.first + run.count; ++i) {
      total = {total.cost + batch.cost[i], total.time_s + batch.time_s[i]};
    }
    *run.total = total;
  }
  runs_.clear();
  ends_.clear();
  sides_.clear();
}

}  // namespace overland
