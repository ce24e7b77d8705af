#include "planner/trajectory/clamp.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace overland {
namespace {

// Together these stay under the half metre by which a segment may leave the ground: samples follow the ground
// to within the first, and segments follow the samples to within the second. The Earth's curvature adds 2 cm
// to a segment of the longest length.
constexpr double kSampleErrorM = 0.08;
constexpr double kSegmentErrorM = 0.35;
constexpr double kLongestSegmentM = 1000;

constexpr double kShortestSegmentM = 0.05;

struct GroundSample {
  double along_m;
  double height_m;
  bool is_kept = false;
};

bool goes_alike(const Surface& a, const Surface& b) {
  return a.going.speed_limit_mps == b.going.speed_limit_mps && a.going.time_factor == b.going.time_factor;
}

class Clamper {
 public:
  explicit Clamper(QueryContext& context) : context_(context) {}

  // Appends the points of a segment on the ground, less its last. Heights in a void are NaN.
  void add_segment(const Waypoint& from, PlanePoint to, Route& clamped) {
    const PlaneSegment segment{from.at, to};
    const double segment_m = distance(from.at, to);
    sample(segment, segment_m, from.road == nullptr);
    clamped.push_back(from);
    clamped.back().height_m = static_cast<float>(samples_.front().height_m);
    Waypoint between = from;
    between.tight_turn = between.control_point = between.is_horizon = false;
    between.curvature = 0;
    for (std::size_t i = furthest_from(0); i + 1 < samples_.size(); i = furthest_from(i)) {
      between.at = lerp(from.at, to, samples_[i].along_m / segment_m);
      between.height_m = static_cast<float>(samples_[i].height_m);
      if (distance(between.at, clamped.back().at) >= kShortestSegmentM / 2 &&
          segment_m - samples_[i].along_m >= kShortestSegmentM / 2) {
        clamped.push_back(between);
      }
    }
  }

 private:
  // Between creases the ground along a line is a parabola, so its middle tells how finely to sample it.
  void sample(const PlaneSegment& segment, double segment_m, bool off_road) {
    creases_.assign(1, 0);
    context_.elevation.creases(segment, creases_);
    creases_.push_back(1);
    points_.clear();
    for (std::size_t i = 0; i + 1 < creases_.size(); ++i) {
      points_.push_back(lerp(segment.from, segment.to, creases_[i]));
      points_.push_back(lerp(segment.from, segment.to, (creases_[i] + creases_[i + 1]) / 2));
    }
    points_.push_back(segment.to);
    heights_m_.resize(points_.size());
    context_.elevation.heights(points_, heights_m_);

    samples_.clear();
    const auto add = [&](double along_m, bool is_kept) {
      samples_.push_back({along_m,
                          context_.elevation.height_m(lerp(segment.from, segment.to, along_m / segment_m)),
                          is_kept});
    };
    for (std::size_t i = 0; i + 1 < creases_.size(); ++i) {
      const double begin_m = creases_[i] * segment_m;
      const double end_m = creases_[i + 1] * segment_m;
      const double middle_m = heights_m_[2 * i + 1];
      const double bulge_m = middle_m - (heights_m_[2 * i] + heights_m_[2 * i + 2]) / 2;
      samples_.push_back({begin_m, heights_m_[2 * i]});
      if (!std::isnan(bulge_m)) {
        const int parts = 1 + static_cast<int>(std::max(std::sqrt(std::abs(bulge_m) / kSampleErrorM),
                                                        (end_m - begin_m) / kLongestSegmentM));
        for (int part = 1; part < parts; ++part) {
          const double t = static_cast<double>(part) / parts;
          samples_.push_back(
              {std::lerp(begin_m, end_m, t),
               std::lerp<double>(heights_m_[2 * i], heights_m_[2 * i + 2], t) + 4 * t * (1 - t) * bulge_m});
        }
      } else if (std::isnan(middle_m)) {
        add((begin_m + end_m) / 2, false);
      } else if (const int parts = 16; end_m - begin_m > 2 * kShortestSegmentM) {
        // An end lies on the edge of a void, and reads as void.
        for (int part = 0; part <= parts; ++part) {
          add(std::lerp(begin_m + kShortestSegmentM, end_m - kShortestSegmentM,
                        static_cast<double>(part) / parts),
              false);
        }
      }
    }
    samples_.push_back({segment_m, heights_m_.back()});
    if (off_road) {
      for (const double fraction : changes_of_going(segment, segment_m)) {
        add(fraction * segment_m, true);
      }
      if (samples_.back().is_kept) {
        std::stable_sort(samples_.begin(), samples_.end(),
                         [](const GroundSample& a, const GroundSample& b) { return a.along_m < b.along_m; });
      }
    }
  }

  // A segment has one way and one speed, so it ends at a shore, at the edge of the map, and where land cover
  // changes the going.
  std::vector<double> changes_of_going(const PlaneSegment& segment, double segment_m) {
    std::vector<double> fractions;
    context_.costmap.any_obstacle_edge(segment, [&](const ObstacleEdge& obstacle_edge) {
      if (const auto shore = (obstacle_edge.hazards & (kOpenWater | kMapEdge)) != 0
                                 ? crossing(segment, obstacle_edge.segment)
                                 : std::nullopt) {
        fractions.push_back(*shore);
      }
      return false;
    });
    const int steps = static_cast<int>(segment_m / context_.grid.spacing_m());
    const Surface* before = &context_.costmap.surface_at_nearest_node(segment.from);
    for (int step = 1; step <= steps; ++step) {
      const Surface* here = &context_.costmap.surface_at_nearest_node(
          lerp(segment.from, segment.to, static_cast<double>(step) / steps));
      if (here->way == before->way && !goes_alike(*here, *before)) {
        fractions.push_back(edge_near(segment, (step - 0.5) / steps, 1.0 / steps));
      }
      before = here;
    }
    return fractions;
  }

  // Nodes tell only to within a step or so where the going changes. Both are fractions of the segment.
  double edge_near(const PlaneSegment& segment, double guess, double step) {
    constexpr int kHalvings = 8;
    const auto surface_at = [&](double fraction) {
      return context_.costmap.surface_at(lerp(segment.from, segment.to, fraction));
    };
    double near = std::max(0.0, guess - 1.25 * step);
    double far = std::min(1.0, guess + 1.25 * step);
    const Surface before = surface_at(near);
    if (goes_alike(before, surface_at(far))) {
      return guess;
    }
    for (int i = 0; i < kHalvings; ++i) {
      const double middle = (near + far) / 2;
      (goes_alike(before, surface_at(middle)) ? near : far) = middle;
    }
    return (near + far) / 2;
  }

  // The furthest sample that a straight line reaches from another without leaving those between.
  // The slopes that still pass them all form a wedge, which only narrows.
  std::size_t furthest_from(std::size_t first) const {
    const GroundSample& from = samples_[first];
    double least = -SearchArea::kUnbounded;
    double most = SearchArea::kUnbounded;
    std::size_t furthest = first + 1;
    for (std::size_t i = first + 1; i < samples_.size() && least <= most; ++i) {
      const double run_m = samples_[i].along_m - from.along_m;
      const double rise_m = samples_[i].height_m - from.height_m;
      if (std::isnan(rise_m) || run_m > kLongestSegmentM) {
        break;
      }
      if (run_m > 0) {
        const double per_metre = 1 / run_m;
        furthest = rise_m * per_metre >= least && rise_m * per_metre <= most ? i : furthest;
        least = std::max(least, (rise_m - kSegmentErrorM) * per_metre);
        most = std::min(most, (rise_m + kSegmentErrorM) * per_metre);
      }
      if (samples_[i].is_kept) {
        break;
      }
    }
    return furthest;
  }

  QueryContext& context_;
  std::vector<double> creases_;
  std::vector<PlanePoint> points_;
  std::vector<float> heights_m_;
  std::vector<GroundSample> samples_;
};

std::vector<double> distances_along(std::span<const Waypoint> points) {
  std::vector<double> along_m(points.size());
  for (std::size_t i = 1; i < points.size(); ++i) {
    along_m[i] = along_m[i - 1] + distance(points[i - 1].at, points[i].at);
  }
  return along_m;
}

// A turn onto a bridge or tunnel meets it a little off its end, where the ground differs. The deck is eased
// to meet the ground there, without leaving the range of heights that it had.
void set_ground_heights(std::span<Waypoint> deck, float first_m, float last_m) {
  const auto [lowest, highest] = std::ranges::minmax(deck, {}, &Waypoint::height_m);
  const float first_step_m = first_m - deck.front().height_m;
  const float last_step_m = last_m - deck.back().height_m;
  const std::vector<double> along_m = distances_along(deck);
  for (std::size_t i = 0; i < deck.size(); ++i) {
    const float eased_m = deck[i].height_m + std::lerp(first_step_m, last_step_m,
                                                       static_cast<float>(along_m[i] / along_m.back()));
    deck[i].height_m = std::clamp(eased_m, std::min({lowest.height_m, first_m, last_m}),
                                  std::max({highest.height_m, first_m, last_m}));
  }
}

void land_spans(Route& route, QueryContext& context) {
  const auto landing_m = [&](std::size_t i) {
    const bool is_end = i == 0 || i + 1 == route.size();
    const auto ground_m = static_cast<float>(context.elevation.height_m(route[i].at));
    return (is_end && !route[i].on_ground) || std::isnan(ground_m) ? route[i].height_m : ground_m;
  };
  for (std::size_t first = 0; first + 1 < route.size(); ++first) {
    std::size_t last = first;
    while (last + 1 < route.size() && is_span(route[last].road)) {
      ++last;
    }
    if (last > first) {
      // A landing that begins an off-road segment may have no height of its own yet.
      route[last].height_m = route[last].road == nullptr ? landing_m(last) : route[last].height_m;
      set_ground_heights(std::span(route).subspan(first, last - first + 1), landing_m(first),
                         landing_m(last));
      first = last;
    }
  }
}

void bridge_voids(Route& route) {
  for (std::size_t first = 0; first + 1 < route.size(); ++first) {
    std::size_t last = first + 1;
    while (std::isnan(route[last].height_m)) {
      ++last;
    }
    if (last > first + 1) {
      const std::vector<double> along_m = distances_along(std::span(route).subspan(first, last - first + 1));
      for (std::size_t i = first + 1; i < last; ++i) {
        route[i].height_m = std::lerp(route[first].height_m, route[last].height_m,
                                      static_cast<float>(along_m[i - first] / along_m.back()));
      }
    }
  }
}

}  // namespace

Route clamp_to_ground(const Route& route, QueryContext& context, const Control& control) {
  Route landed = route;
  for (std::size_t i = 0; i < landed.size(); ++i) {
    landed[i].cut_from = static_cast<std::uint32_t>(i);
  }
  land_spans(landed, context);
  Clamper clamper(context);
  Route clamped;
  for (std::size_t i = 0; i + 1 < landed.size(); ++i) {
    throw_if_stopped(control);
    if (is_span(landed[i].road)) {
      clamped.push_back(landed[i]);
    } else {
      clamper.add_segment(landed[i], landed[i + 1].at, clamped);
    }
  }
  clamped.push_back(landed.back());
  if (landed.back().on_ground) {
    clamped.back().height_m = static_cast<float>(context.elevation.height_m(landed.back().at));
  }
  // An endpoint in a void is on a road, which knows its height there.
  for (const auto& [end, given] :
       {std::pair(&clamped.front(), &route.front()), std::pair(&clamped.back(), &route.back())}) {
    end->height_m = std::isnan(end->height_m) ? given->height_m : end->height_m;
  }
  bridge_voids(clamped);
  return clamped;
}

}  // namespace overland
