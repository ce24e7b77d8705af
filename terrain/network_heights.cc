#include "terrain/network_heights.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <set>

namespace overland {
namespace {

constexpr float kUnknown = std::numeric_limits<float>::infinity();

// A grade is taken over at least this far, and this many DEM cells, to each side of a segment's middle.
constexpr double kGradeReachM = 50;
constexpr double kGradeReachCells = 2;
constexpr double kMaxGradeReachM = 300;

// About the steepest that such ways are built. Anything more is the DEM's error.
double max_grade(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, double>, 10> kLimits{{{"road.motorway", 0.08},
                                                                         {"road.trunk", 0.10},
                                                                         {"road.primary", 0.12},
                                                                         {"road.secondary", 0.12},
                                                                         {"road.track", 0.25},
                                                                         {"road.path", 0.5},
                                                                         {"road.footway", 0.5},
                                                                         {"road.bridleway", 0.5},
                                                                         {"road.steps", 0.7},
                                                                         {"road", 0.18}}};
  for (const auto& [start, limit] : kLimits) {
    if (type.starts_with(start)) {
      return limit;
    }
  }
  return 1;
}

// Gives each vertex the mean of its neighbours' heights, weighted by nearness. Along a plain line that is a
// straight ramp, and nowhere does it leave the range of the known heights around it.
class Ramp {
 public:
  void link(VertexIndex vertex, VertexIndex neighbour, double weight) {
    rows_[vertex].links[neighbour] += weight;
  }
  void anchor(VertexIndex vertex, double height_m, double weight) {
    rows_[vertex].anchored += weight;
    rows_[vertex].sum += weight * height_m;
  }

  // Gaussian elimination, taking the vertices with the fewest links first so that the rows stay short.
  std::map<VertexIndex, double> solve() {
    for (const auto& [vertex, row] : rows_) {
      waiting_.emplace(row.links.size(), vertex);
    }
    std::vector<VertexIndex> order;
    while (!waiting_.empty()) {
      order.push_back(waiting_.extract(waiting_.begin()).value().second);
      eliminate(order.back());
    }
    std::map<VertexIndex, double> heights_m;
    std::ranges::reverse(order);
    for (const VertexIndex vertex : order) {
      const Row& row = rows_[vertex];
      double sum = row.sum;
      for (const auto& [neighbour, weight] : row.links) {
        sum += weight * heights_m[neighbour];
      }
      heights_m[vertex] = sum / row.total();  // NaN if nothing anchors it.
    }
    return heights_m;
  }

 private:
  struct Row {
    std::map<VertexIndex, double> links;
    double anchored = 0;
    double sum = 0;

    double total() const {
      double weights = anchored;
      for (const auto& [neighbour, weight] : links) {
        weights += weight;
      }
      return weights;
    }
  };

  void eliminate(VertexIndex vertex) {
    const Row& row = rows_[vertex];
    const double total = row.total();
    for (const auto& [neighbour, weight] : row.links) {
      Row& other = rows_[neighbour];
      waiting_.erase({other.links.size(), neighbour});
      other.links.erase(vertex);
      other.anchored += weight / total * row.anchored;
      other.sum += weight / total * row.sum;
      for (const auto& [third, its_weight] : row.links) {
        if (third != neighbour) {
          other.links[third] += weight / total * its_weight;
        }
      }
      waiting_.emplace(other.links.size(), neighbour);
    }
  }

  std::map<VertexIndex, Row> rows_;
  std::set<std::pair<std::size_t, VertexIndex>> waiting_;
};

// Where a line carries on past a vertex: along its own feature, or along the only other segment there.
std::optional<SegmentIndex> continuation(const Network& network, SegmentIndex segment, VertexIndex vertex) {
  const auto there = network.segments_at(vertex);
  for (const SegmentIndex next : there) {
    const bool same_feature = network.segments()[next].feature == network.segments()[segment].feature;
    if (next != segment && (same_feature || there.size() == 2)) {
      return next;
    }
  }
  return std::nullopt;
}

}  // namespace

NetworkHeights::NetworkHeights(const World& world)
    : world_(&world),
      network_(&world.network()),
      heights_m_(network_->vertices().size()),
      grades_(network_->segments().size()) {
  const ElevationFileReport& coarsest = world.report().elevation.back();
  grade_reach_m_ = std::clamp(kGradeReachCells * std::max(coarsest.cell_width_m, coarsest.cell_height_m),
                              kGradeReachM, kMaxGradeReachM);
  for (auto& height : heights_m_) {
    height.store(kUnknown, std::memory_order_relaxed);
  }
  for (auto& slope : grades_) {
    slope.store(kUnknown, std::memory_order_relaxed);
  }
}

SegmentHeights NetworkHeights::of(SegmentIndex segment) {
  // Threads that race here work out the same value.
  if (grades_[segment] == kUnknown) {
    grades_[segment] = grade(segment);
  }
  const Segment& ends = network_->segments()[segment];
  return {.from_m = height_m(ends.from), .to_m = height_m(ends.to), .grade = grades_[segment]};
}

std::optional<float> NetworkHeights::ground_m(VertexIndex vertex) const {
  const Vertex& place = network_->vertices()[vertex];
  return place.on_ground ? world_->height_m(to_geodetic(place.position)) : std::nullopt;
}

float NetworkHeights::height_m(VertexIndex vertex) {
  if (heights_m_[vertex] == kUnknown) {
    if (const auto ground = ground_m(vertex)) {
      heights_m_[vertex] = *ground;
    } else {
      const std::scoped_lock lock(interpolating_);
      if (heights_m_[vertex] == kUnknown) {
        interpolate_around(vertex);
      }
    }
  }
  return heights_m_[vertex];
}

// Solves all the connected vertices that have no ground at once. The answer is the same from any of them.
void NetworkHeights::interpolate_around(VertexIndex start) {
  Ramp ramp;
  std::vector<VertexIndex> waiting{start};
  std::set<VertexIndex> floating{start};
  while (!waiting.empty()) {
    const VertexIndex vertex = waiting.back();
    waiting.pop_back();
    for (const SegmentIndex segment : network_->segments_at(vertex)) {
      const VertexIndex other = network_->other_end(segment, vertex);
      const double weight = 1 / network_->length_m(segment);
      if (const auto ground = floating.contains(other) ? std::nullopt : ground_m(other)) {
        ramp.anchor(vertex, *ground, weight);
      } else {
        ramp.link(vertex, other, weight);
        if (floating.insert(other).second) {
          waiting.push_back(other);
        }
      }
    }
  }
  for (const auto& [vertex, height] : ramp.solve()) {
    heights_m_[vertex] = static_cast<float>(height);
  }
}

NetworkHeights::Station NetworkHeights::walk(SegmentIndex segment, VertexIndex towards, double reach_m) {
  Station here{network_->length_m(segment) / 2, height_m(towards)};
  while (here.distance_m < reach_m) {
    const auto next = continuation(*network_, segment, towards);
    if (!next) {
      break;
    }
    segment = *next;
    towards = network_->other_end(segment, towards);
    const double share = std::min(1.0, (reach_m - here.distance_m) / network_->length_m(segment));
    here = {share < 1 ? reach_m : here.distance_m + network_->length_m(segment),
            here.height_m + share * (height_m(towards) - here.height_m)};
  }
  return here;
}

float NetworkHeights::grade(SegmentIndex segment) {
  const Segment& ends = network_->segments()[segment];
  const Station behind = walk(segment, ends.from, grade_reach_m_);
  const Station ahead = walk(segment, ends.to, grade_reach_m_);
  const double slope = (ahead.height_m - behind.height_m) / (ahead.distance_m + behind.distance_m);
  const Features& features = world_->features();
  const double limit = max_grade(features.type_names()[features.all()[ends.feature].type]);
  return std::isnan(slope) ? 0 : static_cast<float>(std::clamp(slope, -limit, limit));
}

}  // namespace overland
