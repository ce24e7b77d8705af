#include "terrain/import/network/measured_line.h"

#include <algorithm>
#include <cmath>

#include "terrain/import/network/chords.h"

namespace overland {
namespace {

// A cut this near a vertex is made at the vertex.
constexpr double kCutSnapM = 0.05;
constexpr double kLeastParallelCosine = 0.9;

}  // namespace

MeasuredLine::MeasuredLine(const SurfaceLine& points) : points_(&points), along_m_{0} {
  for (std::size_t i = 1; i < points.size(); ++i) {
    along_m_.push_back(along_m_.back() + distance(points[i - 1], points[i]));
  }
}

Geocentric MeasuredLine::at(double metres) const {
  const auto i =
      static_cast<std::size_t>(std::ranges::lower_bound(along_m_, metres - kCutSnapM) - along_m_.begin());
  if (along_m_[i] <= metres + kCutSnapM) {
    return (*points_)[i];
  }
  const double t = (metres - along_m_[i - 1]) / (along_m_[i] - along_m_[i - 1]);
  return on_surface(lerp((*points_)[i - 1], (*points_)[i], t));
}

SurfaceLine MeasuredLine::part(LineRange range) const {
  SurfaceLine points{at(range.from_m)};
  for (std::size_t i = 0; i < along_m_.size(); ++i) {
    if (along_m_[i] > range.from_m && along_m_[i] < range.to_m) {
      points.push_back((*points_)[i]);
    }
  }
  points.push_back(at(range.to_m));
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

Geocentric MeasuredLine::direction_at(double metres) const {
  const auto after = std::lower_bound(along_m_.begin() + 1, along_m_.end() - 1, metres) - along_m_.begin();
  return (*points_)[after] - (*points_)[after - 1];
}

std::vector<double> MeasuredLine::passes(Geocentric point, double reach_m) const {
  std::vector<double> found;
  for (std::size_t i = 1; i < points_->size(); ++i) {
    const Geocentric from = (*points_)[i - 1];
    const Geocentric to = (*points_)[i];
    if (distance_to_segment(from, to, point) > reach_m) {
      continue;
    }
    const double at_m = along_m_[i - 1] + nearest_fraction(from, to, point) * distance(from, to);
    if (found.empty() || at_m > found.back() + 3 * reach_m) {
      found.push_back(at_m);
    }
  }
  return found;
}

std::vector<LineRange> MeasuredLine::runs_along(const SurfaceLine& other, double reach_m) const {
  std::vector<LineRange> ranges;
  for (std::size_t i = 1; i < points_->size(); ++i) {
    const Geocentric from = (*points_)[i - 1];
    const Geocentric to = (*points_)[i];
    for (std::size_t j = 1; j < other.size(); ++j) {
      const Geocentric a = other[j - 1];
      const Geocentric b = other[j];
      const auto [first, last] = std::minmax({nearest_fraction(from, to, a), nearest_fraction(from, to, b)});
      const auto is_near = [&](double t) { return distance_to_segment(a, b, lerp(from, to, t)) <= reach_m; };
      const double cosine = dot(to - from, b - a) / (distance(from, to) * distance(a, b));
      if (first < last && std::abs(cosine) >= kLeastParallelCosine && is_near(first) && is_near(last)) {
        ranges.push_back(
            {std::lerp(along_m_[i - 1], along_m_[i], first), std::lerp(along_m_[i - 1], along_m_[i], last)});
      }
    }
  }
  std::ranges::sort(ranges, {}, &LineRange::from_m);
  std::vector<LineRange> merged;
  for (const LineRange& range : ranges) {
    if (merged.empty() || range.from_m > merged.back().to_m + reach_m) {
      merged.push_back(range);
    }
    merged.back().to_m = std::max(merged.back().to_m, range.to_m);
  }
  return merged;
}

}  // namespace overland
