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
  if (dot(move, move) < kShortestLegM * kShortestLegM) {
    return;
  }
  const bool follows_ground = std::isnan(leg.rise_m);
  const int count =
      step_count(move, follows_ground ? scenery_.cell_size({leg.from, leg.to}) : CellSize{kRefused});
  for (int done = 0; done < count;) {
    if (filled_ == StepBatch::kCapacity) {
      flush();
    }
    const int now = std::min(count - done, StepBatch::kCapacity - filled_);
    add_run(leg, done, now, count);
    runs_.push_back({&total, filled_, now});
    filled_ += now;
    done += now;
  }
}

void LegPricer::add_run(const Leg& leg, int first_step, int count, int step_count) {
  StepBatch& batch = steps_.batch();
  const PlanePoint step = (1.0 / step_count) * (leg.to - leg.from);
  const auto length_m = static_cast<float>(length(step));
  ends_.resize(count + 1);
  for (int i = 0; i <= count; ++i) {
    ends_[i] = leg.from + (first_step + i) * step;
  }
  if (first_step + count == step_count) {
    ends_.back() = leg.to;
  }
  std::fill_n(&batch.length_m[filled_], count, length_m);
  describe_surface(leg, count);
  if (std::isnan(leg.rise_m)) {
    follow_ground(count);
  } else {
    const float rise_m = leg.rise_m / static_cast<float>(step_count);
    std::fill_n(&batch.rise_m[filled_], count, rise_m);
    std::fill_n(&batch.grade[filled_], count, off_road_ ? rise_m / length_m : leg.grade);
  }
  if (steps_.needs_side_slope(limits_)) {
    const double across_m = sample_m(scenery_.block(leg.from).cell);
    measure_side_slope((across_m / 2 / length_m) * to_the_right(step), count);
  }
  if (steps_.needs_position()) {
    const float heading = heading_deg(step);
    for (int i = 0; i < count; ++i) {
      place_step(filled_ + i, ends_[i], ends_[i + 1], heading);
    }
  }
}

// A leg that follows the ground takes the mean of the nodes nearest each step's ends, as a lattice edge does.
// One whose rise is known is part of a line or of the finished route, and takes what is really under it.
void LegPricer::describe_surface(const Leg& leg, int count) {
  StepBatch& batch = steps_.batch();
  const auto set = [&](int i, const Surface& surface) {
    batch.speed_limit_mps[filled_ + i] = surface.going.speed_limit_mps;
    batch.time_factor[filled_ + i] = surface.going.time_factor;
    batch.cost_factor[filled_ + i] = surface.cost_factor;
    batch.type[filled_ + i] = surface.type;
    batch.way[filled_ + i] = static_cast<std::uint8_t>(surface.way);
  };
  if (!off_road_) {
    Surface surface{.going = rules_.along(*leg.line), .type = leg.line->type, .way = way_along(*leg.line)};
    for (int i = 0; i < count; ++i) {
      surface.cost_factor = scenery_.cost_factor_at(lerp(ends_[i], ends_[i + 1], 0.5));
      set(i, surface);
    }
  } else if (!std::isnan(leg.rise_m)) {
    for (int i = 0; i < count; ++i) {
      set(i, scenery_.surface_at(lerp(ends_[i], ends_[i + 1], 0.5)));
    }
  } else {
    const Surface* from = &scenery_.surface_at_nearest_node(ends_[0]);
    for (int i = 0; i < count; ++i) {
      const Surface* to = &scenery_.surface_at_nearest_node(ends_[i + 1]);
      set(i, from == to ? *from : Surface::between(*from, *to));
      from = to;
    }
  }
}

void LegPricer::follow_ground(int count) {
  StepBatch& batch = steps_.batch();
  heights_m_.resize(ends_.size());
  relief_.heights(ends_, heights_m_);
  const float per_metre = 1 / batch.length_m[filled_];
  for (int i = 0; i < count; ++i) {
    float rise_m = heights_m_[i + 1] - heights_m_[i];
    if (std::isnan(rise_m)) {
      rise_m = 0;
      batch.cost_factor[filled_ + i] = kRefused;
    }
    batch.rise_m[filled_ + i] = rise_m;
    batch.grade[filled_ + i] = rise_m * per_metre;
  }
}

void LegPricer::measure_side_slope(PlanePoint offset, int count) {
  StepBatch& batch = steps_.batch();
  if (!off_road_) {
    std::fill_n(&batch.side_slope[filled_], count, 0.0F);
    return;
  }
  sides_.clear();
  for (int i = 0; i < count; ++i) {
    const PlanePoint middle = lerp(ends_[i], ends_[i + 1], 0.5);
    sides_.push_back(middle - offset);
    sides_.push_back(middle + offset);
  }
  heights_m_.resize(sides_.size());
  relief_.heights(sides_, heights_m_);
  const auto per_metre = static_cast<float>(0.5 / length(offset));
  for (std::size_t i = 0; i < sides_.size() / 2; ++i) {
    const float slope = (heights_m_[2 * i + 1] - heights_m_[2 * i]) * per_metre;
    batch.side_slope[filled_ + i] = std::isnan(slope) ? 0 : slope;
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
  const StepBatch& batch = steps_.batch();
  steps_.price(std::exchange(filled_, 0), off_road_, limits_);
  for (const Run& run : runs_) {
    for (int i = run.first; i < run.first + run.count; ++i) {
      run.total->cost += batch.cost[i];
      run.total->time_s += batch.time_s[i];
    }
  }
  runs_.clear();
}

}  // namespace overland
