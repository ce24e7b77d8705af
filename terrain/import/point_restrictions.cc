#include "terrain/import/point_restrictions.h"

#include <cmath>

#include "terrain/geo/box_index.h"
#include "terrain/geo/frame.h"
#include "terrain/import/space.h"

namespace overland {
namespace {

constexpr double kOnLineM = 1;
constexpr double kFordLengthM = 10;
constexpr double kGateReachM = 4;
constexpr double kShortestM = 0.05;

// The part of a line that a mark takes, in metres along it.
struct Interval {
  double from_m = 0;
  double to_m = 0;
  std::size_t restriction = 0;
  Geocentric direction;
};

class MeasuredLine {
 public:
  explicit MeasuredLine(const SurfaceLine& points) : points_(&points), along_m_{0} {
    for (std::size_t i = 1; i < points.size(); ++i) {
      along_m_.push_back(along_m_.back() + distance(points[i - 1], points[i]));
    }
  }

  double along_m(std::size_t vertex) const { return along_m_[vertex]; }
  double length_m() const { return along_m_.back(); }

  // The line's own vertices are kept exactly, since they are its junctions.
  SurfaceLine between(double from_m, double to_m) const {
    SurfaceLine part{at(from_m)};
    for (std::size_t i = 0; i < along_m_.size(); ++i) {
      if (along_m_[i] > from_m && along_m_[i] < to_m) {
        part.push_back((*points_)[i]);
      }
    }
    part.push_back(at(to_m));
    part.erase(std::unique(part.begin(), part.end()), part.end());
    return part;
  }

 private:
  Geocentric at(double metres) const {
    const auto i =
        static_cast<std::size_t>(std::ranges::lower_bound(along_m_, metres - kShortestM) - along_m_.begin());
    if (along_m_[i] <= metres + kShortestM) {
      return (*points_)[i];
    }
    const double t = (metres - along_m_[i - 1]) / (along_m_[i] - along_m_[i - 1]);
    return on_surface(lerp((*points_)[i - 1], (*points_)[i], t));
  }

  const SurfaceLine* points_;
  std::vector<double> along_m_;
};

class RestrictionApplier {
 public:
  explicit RestrictionApplier(Draft& draft) : draft_(&draft), used_(draft.restrictions.size(), false) {
    std::vector<Box> boxes;
    for (const PointRestriction& restriction : draft.restrictions) {
      boxes.push_back(Box::around(restriction.position, kOnLineM));
    }
    index_ = BoxIndex(boxes);
  }

  void mark_all() {
    for (DraftLine& line : draft_->lines) {
      const Feature& feature = draft_->features[line.feature];
      if (feature.kind == Kind::kBarrier || feature.kind == Kind::kRoad) {
        restriction(line);
      }
      if (!line.points.empty()) {
        lines_.push_back(std::move(line));
      }
    }
    draft_->lines = std::move(lines_);
    for (std::size_t i = 0; i < used_.size(); ++i) {
      const PointRestriction& restriction = draft_->restrictions[i];
      if (used_[i]) {
        continue;
      }
      ++draft_->left_out[{restriction.file, restriction.gate_width_m ? "a gate or entrance on no barrier line"
                                                                     : "a ford or weight limit on no road"}];
    }
  }

 private:
  bool applies(const PointRestriction& restriction, const Feature& feature) const {
    if (restriction.gate_width_m) {
      return feature.kind == Kind::kBarrier;
    }
    return feature.kind == Kind::kRoad && (!restriction.feature.ford || feature.level == Level::kGround);
  }

  std::vector<Interval> intervals_of(const DraftLine& line, const MeasuredLine& measured,
                                     std::span<const std::uint32_t> near) const {
    std::vector<Interval> intervals;
    for (const std::uint32_t index : near) {
      const PointRestriction& restriction = draft_->restrictions[index];
      if (!applies(restriction, draft_->features[line.feature])) {
        continue;
      }
      const double half_m = restriction.gate_width_m.value_or(kFordLengthM) / 2;
      // A closed line may pass a mark twice: at its start and at its end.
      for (std::size_t i = 1; i < line.points.size(); ++i) {
        const Geocentric from = line.points[i - 1];
        const Geocentric to = line.points[i];
        if (distance_to_segment(from, to, restriction.position) > kOnLineM) {
          continue;
        }
        const double at_m =
            measured.along_m(i - 1) + nearest_fraction(from, to, restriction.position) * distance(from, to);
        if (!intervals.empty() && intervals.back().restriction == index &&
            at_m < intervals.back().to_m + half_m) {
          continue;
        }
        intervals.push_back(
            {std::max(0.0, at_m - half_m), std::min(measured.length_m(), at_m + half_m), index, to - from});
      }
    }
    std::ranges::stable_sort(intervals, {}, &Interval::from_m);
    return intervals;
  }

  // Leaves the line empty if its parts have taken its place.
  void restriction(DraftLine& line) {
    std::vector<std::uint32_t> near;
    index_.find(Box::around(line.points).with_bulge(), near);
    if (near.empty()) {
      return;
    }
    const MeasuredLine measured(line.points);
    const std::vector<Interval> intervals = intervals_of(line, measured, near);
    if (intervals.empty()) {
      return;
    }
    const auto keep = [&](FeatureIndex feature, double from_m, double to_m) {
      SurfaceLine part = from_m < to_m ? measured.between(from_m, to_m) : SurfaceLine();
      if (part.size() > 1) {
        lines_.push_back({feature, line.storey, std::move(part)});
      }
    };
    double done_m = 0;
    for (const Interval& interval : intervals) {
      const PointRestriction& restriction = draft_->restrictions[interval.restriction];
      keep(line.feature, done_m, interval.from_m);
      if (!restriction.gate_width_m) {
        keep(marked_road(line.feature, intervals, interval), std::max(done_m, interval.from_m),
             interval.to_m);
      } else if (!used_[interval.restriction]) {
        add_gate(restriction, interval.direction);
      }
      used_[interval.restriction] = true;
      done_m = std::max(done_m, interval.to_m);
    }
    keep(line.feature, done_m, measured.length_m());
    line.points.clear();
  }

  // A copy of a road, with the limits of every mark that reaches into a stretch.
  FeatureIndex marked_road(FeatureIndex road, std::span<const Interval> all, const Interval& interval) {
    Feature feature = draft_->features[road];
    for (const Interval& other : all) {
      if (other.to_m <= interval.from_m || other.from_m >= interval.to_m) {
        continue;
      }
      const Feature& limits = draft_->restrictions[other.restriction].feature;
      feature.ford = feature.ford || limits.ford;
      if (limits.ford) {
        feature.depth_m = std::max(feature.depth_m, limits.depth_m);
      }
      if (limits.max_weight_t && (!feature.max_weight_t || limits.max_weight_t < feature.max_weight_t)) {
        feature.max_weight_t = limits.max_weight_t;
      }
    }
    const std::string type = draft_->type_names[feature.type];
    return draft_->add(std::move(feature), type);
  }

  void add_gate(const PointRestriction& restriction, Geocentric along) {
    const Frame frame(to_geodetic(restriction.position), 0);
    PlanePoint across{-dot(along, frame.y_axis()), dot(along, frame.x_axis())};
    across = (kGateReachM / length(across)) * across;
    const Feature gate{.kind = Kind::kGate,
                       .width_m = static_cast<float>(restriction.gate_width_m.value_or(0)),
                       .id = restriction.feature.id,
                       .name = restriction.feature.name};
    lines_.push_back(
        {.feature = draft_->add(gate, "gate"),
         .points = {frame.to_surface(-1 * across), restriction.position, frame.to_surface(across)}});
  }

  Draft* draft_;
  BoxIndex index_;
  std::vector<bool> used_;
  std::vector<DraftLine> lines_;
};

}  // namespace

void apply_point_restrictions(Draft& draft) {
  if (!draft.restrictions.empty()) {
    RestrictionApplier(draft).mark_all();
  }
}

}  // namespace overland
