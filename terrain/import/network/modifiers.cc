#include "terrain/import/network/modifiers.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "terrain/geo/box_index.h"
#include "terrain/geo/frame.h"
#include "terrain/import/draft/pieces.h"
#include "terrain/import/network/measured_line.h"

namespace overland {
namespace {

constexpr double kGateOnBarrierM = 1;
constexpr double kGateLineHalfLengthM = 4;
// A bridge is usually drawn on its road's own vertices. Only if it is not are roads further off considered.
constexpr double kCoincidentM = 0.5;
// A bridge with less road than this under it is a road of its own.
constexpr double kLeastShareOnRoad = 0.9;

// The part of a line that a modifier applies to.
struct Stretch {
  std::size_t line = 0;
  LineRange range;
  const LineModifier* modifier = nullptr;
};

void keep_least(std::optional<float>& limit, std::optional<float> other) {
  if (other && (!limit || other < limit)) {
    limit = other;
  }
}

void add_rules(RoadAttributes& road, const RoadAttributes& more) {
  for (const auto limit :
       {&RoadAttributes::max_height_m, &RoadAttributes::max_width_m, &RoadAttributes::max_length_m,
        &RoadAttributes::max_axle_load_t, &RoadAttributes::max_hgv_weight_t,
        &RoadAttributes::wheeled_load_class, &RoadAttributes::tracked_load_class}) {
    keep_least(road.*limit, more.*limit);
  }
  for (std::size_t mode = 0; mode < kAccessModes.size(); ++mode) {
    road.access[mode] = std::max(road.access[mode], more.access[mode]);
    road.obstructed[mode] = road.obstructed[mode] || more.obstructed[mode];
  }
  if (road.obstruction.empty()) {
    road.obstruction = more.obstruction;
  }
}

Feature with_modifier(Feature line, const Feature& modifier) {
  RoadAttributes road = line.road();
  add_rules(road, modifier.road());
  if (road.max_hgv_weight_t && !modifier.road().max_hgv_weight_t) {
    keep_least(road.max_hgv_weight_t, modifier.max_weight_t);
  }
  if (std::ranges::count(road.section_ids, modifier.id) == 0 && modifier.id != line.id) {
    road.section_ids.push_back(modifier.id);
  }
  line.road_attributes = std::make_shared<const RoadAttributes>(std::move(road));
  keep_least(line.max_weight_t, modifier.max_weight_t);
  keep_least(line.width_m, modifier.width_m);
  if (modifier.level != Level::kGround) {
    line.level = modifier.level;
  }
  if (modifier.ford) {
    line.ford = true;
    line.depth_m = std::max(line.depth_m, modifier.depth_m);
  }
  return line;
}

double length_of(std::span<const Stretch> stretches) {
  double length_m = 0;
  for (const Stretch& stretch : stretches) {
    length_m += stretch.range.to_m - stretch.range.from_m;
  }
  return length_m;
}

class ModifierApplier {
 public:
  explicit ModifierApplier(Draft& draft) : draft_(&draft) {
    std::vector<Box> boxes;
    for (const LineModifier& modifier : draft.modifiers) {
      boxes.push_back(
          Box::around(modifier.shape).with_bulge().grown(std::max(modifier.reach_m, kGateOnBarrierM)));
    }
    const BoxIndex index(boxes);
    lines_near_.resize(boxes.size());
    std::vector<std::uint32_t> near;
    for (std::size_t line = 0; line < draft.lines.size(); ++line) {
      near.clear();
      index.find(Box::around(draft.lines[line].points).with_bulge(), near);
      for (const std::uint32_t modifier : near) {
        lines_near_[modifier].push_back(line);
      }
    }
  }

  void apply() {
    std::map<std::size_t, std::vector<Stretch>> by_line;
    for (std::size_t i = 0; i < draft_->modifiers.size(); ++i) {
      const LineModifier& modifier = draft_->modifiers[i];
      const bool is_point = modifier.shape.size() == 1;
      for (const Stretch& stretch :
           is_point ? place_point(modifier, lines_near_[i]) : place_line(modifier, lines_near_[i])) {
        by_line[stretch.line].push_back(stretch);
      }
    }
    for (const auto& [line, stretches] : by_line) {
      split(draft_->lines[line], stretches);
      draft_->lines[line].points.clear();
    }
    std::erase_if(draft_->lines, [](const DraftLine& line) { return line.points.empty(); });
    std::ranges::move(new_lines_, std::back_inserter(draft_->lines));
  }

 private:
  const Feature& feature_of(std::size_t line) const { return draft_->features[draft_->lines[line].feature]; }

  // How much of a line a point takes. Zero if it has no effect on such a line.
  static double length_taken_m(const LineModifier& point, const Feature& line) {
    if (line.kind == Kind::kBarrier) {
      return point.gap_m;
    }
    const bool applies =
        line.kind == point.feature.kind && (!point.feature.ford || line.level == Level::kGround);
    return applies ? point.section_m : 0;
  }

  std::vector<Stretch> place_point(const LineModifier& point, std::span<const std::size_t> near) {
    std::vector<Stretch> stretches;
    std::optional<Geocentric> along_barrier;
    for (const std::size_t line : near) {
      const double half_m = length_taken_m(point, feature_of(line)) / 2;
      if (half_m == 0) {
        continue;
      }
      const bool is_barrier = feature_of(line).kind == Kind::kBarrier;
      const MeasuredLine measured(draft_->lines[line].points);
      for (const double at_m :
           measured.passes(point.shape[0], is_barrier ? kGateOnBarrierM : point.reach_m)) {
        stretches.push_back(
            {line, {std::max(0.0, at_m - half_m), std::min(measured.length_m(), at_m + half_m)}, &point});
        if (is_barrier && !along_barrier) {
          along_barrier = measured.direction_at(at_m);
        }
      }
    }
    if (along_barrier) {
      add_gate(point, *along_barrier);
    }
    if (stretches.empty()) {
      ++draft_->left_out[{point.file, point.gap_m > 0 ? "a gate or entrance on no barrier line or road"
                                                      : "a barrier, crossing or limit on no road"}];
    }
    return stretches;
  }

  std::vector<Stretch> lines_under(const LineModifier& span, Kind kind, double reach_m,
                                   std::span<const std::size_t> near) const {
    std::vector<Stretch> stretches;
    for (const std::size_t line : near) {
      if (feature_of(line).kind == kind) {
        for (const LineRange& range :
             MeasuredLine(draft_->lines[line].points).runs_along(span.shape, reach_m)) {
          stretches.push_back({line, range, &span});
        }
      }
    }
    return stretches;
  }

  // A bridge seldom says what it carries, so one that has no road under it may be a railway's.
  std::vector<Stretch> place_line(const LineModifier& span, std::span<const std::size_t> near) {
    const double needed_m = kLeastShareOnRoad * MeasuredLine(span.shape).length_m();
    for (const double reach_m : {kCoincidentM, span.reach_m}) {
      for (const Kind kind : {span.feature.kind, Kind::kRailway}) {
        if (auto stretches = lines_under(span, kind, reach_m, near); length_of(stretches) >= needed_m) {
          return stretches;
        }
      }
    }
    auto stretches = lines_under(span, span.feature.kind, span.reach_m, near);
    if (!span.own_type.empty()) {
      new_lines_.push_back(
          {.feature = draft_->add(span.feature, span.own_type), .points = densified(span.shape)});
    } else if (stretches.empty()) {
      ++draft_->left_out[{span.file, "a barrier, crossing or limit on no road"}];
    }
    return stretches;
  }

  void split(const DraftLine& line, std::span<const Stretch> stretches) {
    const MeasuredLine measured(line.points);
    std::vector<double> cuts_m{0, measured.length_m()};
    for (const Stretch& stretch : stretches) {
      cuts_m.insert(cuts_m.end(), {stretch.range.from_m, stretch.range.to_m});
    }
    std::ranges::sort(cuts_m);
    for (std::size_t i = 1; i < cuts_m.size(); ++i) {
      SurfaceLine points = measured.part({cuts_m[i - 1], cuts_m[i]});
      if (points.size() < 2) {
        continue;
      }
      if (const auto feature = feature_at((cuts_m[i - 1] + cuts_m[i]) / 2, line.feature, stretches)) {
        new_lines_.push_back({*feature, line.layer, std::move(points)});
      }
    }
  }

  // Empty in the gap of a barrier.
  std::optional<FeatureIndex> feature_at(double at_m, FeatureIndex whole,
                                         std::span<const Stretch> stretches) {
    std::optional<Feature> section;
    for (const Stretch& stretch : stretches) {
      if (at_m > stretch.range.from_m && at_m < stretch.range.to_m) {
        section = with_modifier(section.value_or(draft_->features[whole]), stretch.modifier->feature);
      }
    }
    if (!section) {
      return whole;
    }
    if (section->kind == Kind::kBarrier) {
      return std::nullopt;
    }
    const std::string type = draft_->type_names[section->type];
    return draft_->add(*std::move(section), type);
  }

  void add_gate(const LineModifier& point, Geocentric along) {
    const Frame frame(to_geodetic(point.shape[0]), 0);
    PlanePoint across{-dot(along, frame.y_axis()), dot(along, frame.x_axis())};
    across = (kGateLineHalfLengthM / length(across)) * across;
    const Feature gate{.kind = Kind::kGate,
                       .width_m = static_cast<float>(point.gap_m),
                       .id = point.feature.id,
                       .name = point.feature.name};
    new_lines_.push_back(
        {.feature = draft_->add(gate, "gate"),
         .points = {frame.to_surface(-1 * across), point.shape[0], frame.to_surface(across)}});
  }

  Draft* draft_;
  std::vector<std::vector<std::size_t>> lines_near_;  // For each modifier.
  std::vector<DraftLine> new_lines_;
};

}  // namespace

void apply_modifiers(Draft& draft) {
  if (!draft.modifiers.empty()) {
    ModifierApplier(draft).apply();
  }
}

}  // namespace overland
