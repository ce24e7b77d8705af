#include "planner/costmap/segment_pricer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/vectorised.h"

namespace overland {
namespace {

// Runs `body(i)` for each i below `count`, and for up to three more. Most segments have one to four steps,
// and a loop over just so many would mispredict its end every time. The next segment overwrites the excess.
template <class Body>
void in_fours(int count, const Body& body) {
  for (int first = 0; first < count; first += 4) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      body(first + i);
    }
  }
}

}  // namespace

Way way_along(const Feature& road) {
  if (road.kind != Kind::kRoad) {
    return Way::kOtherPreferred;
  }
  if (road.level == Level::kGround) {
    return Way::kRoad;
  }
  return road.level == Level::kBridge ? Way::kBridge : Way::kTunnel;
}

SegmentPricer::SegmentPricer(const Frame& frame, const Grid& grid, const Permissions& permissions,
                             SlopeSampler& slopes, Costmap& costmap, StepPricer& steps)
    : frame_(frame),
      grid_(grid),
      rules_(permissions.rules()),
      slopes_(slopes),
      costmap_(costmap),
      steps_(steps) {}

std::vector<SegmentPrice> SegmentPricer::price(std::span<const RouteSegment> segments,
                                               const SlopeLimits& limits) {
  std::vector<SegmentPrice> prices(segments.size());
  limits_ = limits;
  filled_ = run_count_ = 0;  // The last call may have thrown.
  for (const bool off_road : {true, false}) {
    off_road_ = off_road;
    with_sides_ = off_road && steps_.needs_side_slope(limits);
    for (std::size_t i = 0; i < segments.size(); ++i) {
      if ((segments[i].road == nullptr) == off_road) {
        add(segments[i], prices[i]);
      }
    }
    flush();
  }
  for (std::size_t i = 0; i < segments.size() && costmap_.may_have_penalties(); ++i) {
    if (segments[i].road == nullptr && prices[i].cost < kRefused) {
      prices[i].cost += cost_of_penalty(costmap_.crossing_penalty_s({segments[i].from, segments[i].to}));
    }
  }
  return prices;
}

const SegmentPrice& SegmentPricer::typical_step() {
  if (!typical_step_) {
    // The step is synthetic rather than read from the ground, so that no overlay changes its cost.
    StepBatch& batch = steps_.batch();
    batch.fill_with_open_ground(1, rules_.open_ground());
    batch.length_m[0] = static_cast<float>(grid_.spacing_m());
    batch.rise_m[0] = batch.grade[0] = batch.side_slope[0] = 0;
    batch.cost_factor[0] = 1;
    place_step(0, {}, {0, grid_.spacing_m()}, heading_deg({0, 1}));
    steps_.price(1, false, {});
    const auto usable = [&](float value) { return std::isnormal(value) ? value : grid_.spacing_m(); };
    typical_step_ = {usable(batch.cost[0]), usable(batch.time_s[0])};
  }
  return *typical_step_;
}

void SegmentPricer::add(const RouteSegment& segment, SegmentPrice& total) {
  const PlanePoint move = segment.to - segment.from;
  if (dot(move, move) < kShortestSegmentM * kShortestSegmentM) {
    return;
  }
  const CostmapTile* map_tile = off_road_ ? costmap_.tile_holding({segment.from, segment.to}) : nullptr;
  CellSize cell{kRefused};
  if (off_road_) {
    cell = map_tile != nullptr ? map_tile->cell : costmap_.cell_size({segment.from, segment.to});
  }
  const int steps = slopes_.step_count(move, std::isnan(segment.rise_m) ? cell : CellSize{kRefused});
  for (int done = 0; done < steps;) {
    if (filled_ == StepBatch::kCapacity) {
      flush();
    }
    const int count = std::min(steps - done, StepBatch::kCapacity - filled_);
    const Run& run =
        scratch_->runs[run_count_] = {&segment, &total, filled_, count, filled_ + run_count_, map_tile};
    lay_out(segment, run, done, steps, cell);
    ++run_count_;
    filled_ += count;
    done += count;
  }
}

// The run begins after `done` of the segment's `steps`. If the segment follows the ground, its rises are NaN
// until measure() fills them in.
void SegmentPricer::lay_out(const RouteSegment& segment, const Run& run, int done, int steps,
                            const CellSize& cell) {
  StepBatch& batch = steps_.batch();
  const PlanePoint from = segment.from;
  const PlanePoint move = segment.to - from;
  const double segment_m = length(move);
  const double share = 1.0 / steps;
  follows_ground_ = follows_ground_ || std::isnan(segment.rise_m);
  PlanePoint* const ends = &scratch_->ends[run.first_end];
  in_fours(run.count + 1, [=](int i) { ends[i] = from + ((done + i) * share) * move; });
  if (done + run.count == steps) {
    ends[run.count] = segment.to;
  }
  in_fours(run.count,
           [&batch, starts = scratch_->start_of_step.data(), first = run.first, first_end = run.first_end,
            length_m = static_cast<float>(share * segment_m) * segment.winding,
            rise_m = segment.rise_m * static_cast<float>(share), grade = segment.grade](int i) {
             starts[first + i] = first_end + i;
             batch.length_m[first + i] = length_m;
             batch.rise_m[first + i] = rise_m;
             batch.grade[first + i] = grade;
           });
  if (with_sides_) {
    const PlanePoint aside = (slopes_.width_m(cell) / 2 / segment_m) * to_the_right(move);
    PlanePoint* side = &scratch_->sides[std::size_t{2} * run.first];
    for (int i = 0; i < run.count; ++i) {
      const PlanePoint middle = from + ((done + i + 0.5) * share) * move;
      *side++ = middle - aside;
      *side++ = middle + aside;
    }
  }
}

// A segment that follows the ground takes the mean surface of the nodes nearest each step's ends, as a grid
// edge does. One whose rise is known is part of a road or of the finished route, and takes the surface that
// is really under it.
void SegmentPricer::describe_surface(const Run& run) {
  StepBatch& batch = steps_.batch();
  const RouteSegment& segment = *run.segment;
  const auto end = [&](int i) { return scratch_->ends[run.first_end + i]; };
  const auto set = [&batch, first = run.first](int i, const Surface& surface) {
    batch.speed_limit_mps[first + i] = surface.going.speed_limit_mps;
    batch.time_factor[first + i] = surface.going.time_factor;
    batch.cost_factor[first + i] = surface.cost_factor;
    batch.type[first + i] = surface.type;
    batch.way[first + i] = static_cast<std::uint8_t>(surface.way);
  };
  if (!off_road_) {
    if (segment.road != last_road_) {
      last_road_ = segment.road;
      along_last_road_ = {
          .going = rules_.along(*segment.road), .type = segment.road->type, .way = way_along(*segment.road)};
    }
    in_fours(run.count, [&](int i) { set(i, along_last_road_); });
    for (int i = 0; i < run.count && !costmap_.zones().empty(); ++i) {
      batch.cost_factor[run.first + i] = costmap_.cost_factor_at(lerp(end(i), end(i + 1), 0.5), true);
    }
    if (!costmap_.views().empty() && segment.road->level != Level::kTunnel) {
      weigh_road_in_view(run);
    }
  } else if (run.map_tile != nullptr ? run.map_tile->surface_at.empty()
                                     : costmap_.is_plain({segment.from, segment.to})) {
    return;  // As flush() left it.
  } else if (!std::isnan(segment.rise_m)) {
    for (int i = 0; i < run.count; ++i) {
      set(i, costmap_.surface_at(lerp(end(i), end(i + 1), 0.5)));
    }
  } else {
    const auto surface_at = [&](PlanePoint point) {
      return &(run.map_tile != nullptr ? *run.map_tile : costmap_.tile_at(point))
                  .surface_at_nearest_node(grid_, point);
    };
    const Surface* from = surface_at(end(0));
    for (int i = 0; i < run.count; ++i) {
      const Surface* to = surface_at(end(i + 1));
      set(i, from == to ? *from : Surface::between(*from, *to));
      from = to;
    }
  }
}

void SegmentPricer::weigh_road_in_view(const Run& run) {
  const RouteSegment& segment = *run.segment;
  const PlanePoint* const ends = &scratch_->ends[run.first_end];
  for (int i = 0; i < run.count; ++i) {
    const PlanePoint middle = lerp(ends[i], ends[i + 1], 0.5);
    const double deck_m =
        segment.road->level == Level::kBridge
            ? segment.from_height_m + segment.rise_m * nearest_fraction({segment.from, segment.to}, middle)
            : std::nan("");
    float& factor = steps_.batch().cost_factor[run.first + i];
    factor = std::max(factor, costmap_.views().cost_factor_at(middle, deck_m));
  }
}

void SegmentPricer::measure(int count) {
  StepBatch& batch = steps_.batch();
  Scratch& s = *scratch_;
  if (std::exchange(follows_ground_, false)) {
    slopes_.elevation().heights(std::span(s.ends).first(count + run_count_), s.end_heights_m);
    for (int i = 0; i < count; ++i) {
      const float* const heights_m = &s.end_heights_m[s.start_of_step[i]];
      batch.rise_m[i] = std::isnan(batch.rise_m[i]) ? heights_m[1] - heights_m[0] : batch.rise_m[i];
    }
  }
  if (with_sides_) {
    slopes_.side_slopes(std::span(s.sides).first(std::size_t{2} * count), batch.side_slope);
  } else {
    std::fill_n(batch.side_slope.begin(), count, 0);
  }
  vectorised([&batch, count, off_road = off_road_] {
    for (int i = 0; i < count; ++i) {
      const float road_grade = batch.grade[i];  // The elevation is too coarse to give it.
      SlopeSampler::set_rise(batch, i, batch.rise_m[i], 1 / batch.length_m[i]);
      batch.grade[i] = off_road ? batch.grade[i] : road_grade;
    }
  });
}

void SegmentPricer::place(const Run& run) {
  const float heading = heading_deg(run.segment->to - run.segment->from);
  const PlanePoint* const ends = &scratch_->ends[run.first_end];
  for (int i = 0; i < run.count; ++i) {
    place_step(run.first + i, ends[i], ends[i + 1], heading);
  }
}

void SegmentPricer::place_step(int index, PlanePoint from, PlanePoint to, float heading_deg) {
  StepBatch& batch = steps_.batch();
  batch.from_x_m[index] = static_cast<float>(from.x);
  batch.from_y_m[index] = static_cast<float>(from.y);
  batch.to_x_m[index] = static_cast<float>(to.x);
  batch.to_y_m[index] = static_cast<float>(to.y);
  batch.heading_deg[index] = heading_deg;
}

float SegmentPricer::heading_deg(PlanePoint move) const {
  const double heading =
      std::atan2(move.x, move.y) / kRadiansPerDegree + std::fmod(frame_.bearing_deg(), 360);
  return std::fmod(static_cast<float>(heading + 720), 360.0F);
}

void SegmentPricer::flush() {
  if (filled_ == 0) {
    return;
  }
  StepBatch& batch = steps_.batch();
  const int count = std::exchange(filled_, 0);
  const auto runs = std::span(scratch_->runs).first(run_count_);
  if (off_road_) {
    batch.fill_with_open_ground(count, rules_.open_ground());
    std::fill_n(batch.cost_factor.begin(), count, 1);
  }
  for (const Run& run : runs) {
    describe_surface(run);
    if (steps_.needs_position()) {
      place(run);
    }
  }
  measure(count);
  run_count_ = 0;
  steps_.price(count, off_road_, limits_);
  for (const Run& run : runs) {
    SegmentPrice total = *run.total;
    in_fours(run.count, [&](int i) {
      const auto mask = static_cast<std::uint32_t>(-static_cast<int>(i < run.count));
      total.cost += std::bit_cast<float>(std::bit_cast<std::uint32_t>(batch.cost[run.first + i]) & mask);
      total.time_s += std::bit_cast<float>(std::bit_cast<std::uint32_t>(batch.time_s[run.first + i]) & mask);
    });
    *run.total = total;
  }
}

}  // namespace overland
