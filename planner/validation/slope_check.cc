#include "planner/validation/slope_check.h"

#include <cmath>

#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

// Over a window, a path promises to keep within this many times its limits.
constexpr double kPromisedTolerance = 1.2;
constexpr double kMargin = 0.04;  // See Strictness.

constexpr double kSamplesPerWindow = 12;
constexpr double kHeightRoundingM = 0.02;

// The ground under a run, read at the start of every segment and at even steps along it.
struct Profile {
  struct Sample {
    std::size_t segment = 0;
    double fraction = 0;
    double along_m = 0;
    double height_m = 0;
    double side_slope = 0;   // To either side.
    double side_rise_m = 0;  // The side slope, summed over the distance so far.
  };

  Profile(std::span<const PathSegment> run, SlopeSampler& slopes);

  double window_m = kRefused;
  double step_m = kRefused;  // The longest between samples.
  std::vector<Sample> samples;
};

Profile::Profile(std::span<const PathSegment> run, SlopeSampler& slopes) {
  for (const auto& [segment, way, reversing] : run) {
    const CellSize cell = slopes.elevation().cell_size(PlaneBox::around(segment.from, segment.to));
    window_m = std::min(window_m, slope_window_m(cell));
    step_m = std::min({step_m, window_m / kSamplesPerWindow, std::max(0.25, cell.short_m / 2)});
  }
  std::vector<PlanePoint> points;  // For each sample: its own, the one on its left and the one on its right.
  double along_m = 0;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const auto [from, to] = run[i].segment;
    const double length_m = distance(from, to);
    const PlanePoint aside =
        length_m > 0 ? (kTrackWidthM / 2 / length_m) * to_the_right(to - from) : PlanePoint{};
    const int steps = 1 + static_cast<int>(length_m / step_m);
    for (int step = 0; step < steps + static_cast<int>(i + 1 == run.size()); ++step) {
      const double fraction = static_cast<double>(step) / steps;
      const PlanePoint at = lerp(from, to, fraction);
      samples.push_back({i, fraction, along_m + fraction * length_m});
      points.insert(points.end(), {at, at - aside, at + aside});
    }
    along_m += length_m;
  }
  std::vector<float> heights_m(points.size());
  slopes.elevation().heights(points, heights_m);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const float* const read_m = &heights_m[3 * i];
    Sample& sample = samples[i];
    sample.height_m = read_m[0];
    // Each half of the vehicle's width is measured on its own, so that a ridge between the wheels is not
    // taken for level ground.
    sample.side_slope = std::abs(SlopeSampler::side_slope(read_m[1], read_m[0], 1 / kTrackWidthM)) +
                        std::abs(SlopeSampler::side_slope(read_m[0], read_m[2], 1 / kTrackWidthM));
    if (i > 0) {
      const Sample& before = samples[i - 1];
      sample.side_rise_m = before.side_rise_m +
                           (sample.along_m - before.along_m) * (before.side_slope + sample.side_slope) / 2;
    }
  }
}

// The greatest ratio to its limit of the grade or the side slope over some length.
double share_of_limits(double rise_m, double side_rise_m, double length_m, const SlopeLimits& limits) {
  return std::max({rise_m / limits.up, -rise_m / limits.down, side_rise_m / limits.side}) / length_m;
}

// The same for the ground at one sample, against the limits at a point.
std::vector<double> shares_at_points(const Profile& profile, const SlopeLimits& limits) {
  std::vector<double> shares(profile.samples.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const Profile::Sample& here = profile.samples[i];
    const Profile::Sample& next = profile.samples[std::min(i + 1, shares.size() - 1)];
    const double run_m = next.along_m - here.along_m + kHeightRoundingM;
    const double rise_m = next.height_m - here.height_m;
    shares[i] = share_of_limits(std::isnan(rise_m) ? 0 : rise_m, here.side_slope * run_m, run_m, limits);
  }
  return shares;
}

}  // namespace

std::vector<Violation> slope_violations(std::span<const PathSegment> run, SlopeSampler& slopes,
                                        Strictness strictness) {
  if (run.empty() || !slopes.limits().any()) {
    return {};
  }
  const Profile profile(run, slopes);
  const std::vector<Profile::Sample>& samples = profile.samples;
  const std::vector<double> shares = shares_at_points(profile, slopes.limits().at_a_point());
  const bool is_planning = strictness == Strictness::kPlanning;
  const double margin = is_planning ? -kMargin : kMargin;
  std::vector<Violation> violations;
  double steep_since_m = 0;
  double quiet_until_m = 0;
  for (std::size_t i = 0, behind = 0; i < samples.size(); ++i) {
    const Profile::Sample& here = samples[i];
    while (samples[behind + 1].along_m < here.along_m - profile.window_m) {
      ++behind;
    }
    // A later check passes over a steep spot so short that it can lie between the planner's samples.
    steep_since_m = i > 0 && shares[i - 1] > 1 + kMargin ? steep_since_m : here.along_m;
    bool is_steep = is_planning ? shares[i] > 1
                                : shares[i] > 1 + kMargin && here.along_m - steep_since_m >= profile.step_m;
    if (here.along_m > profile.window_m) {
      const Profile::Sample& from = samples[behind];
      const Profile::Sample& to = samples[behind + 1];
      const double t = (here.along_m - profile.window_m - from.along_m) / (to.along_m - from.along_m);
      is_steep =
          is_steep || share_of_limits(here.height_m - std::lerp(from.height_m, to.height_m, t),
                                      here.side_rise_m - std::lerp(from.side_rise_m, to.side_rise_m, t),
                                      profile.window_m, slopes.limits()) > kPromisedTolerance + margin;
    }
    if (is_steep && here.along_m >= quiet_until_m) {
      const Profile::Sample& steepest =
          samples[std::max_element(&shares[behind], &shares[i] + 1) - shares.data()];
      violations.push_back({steepest.segment, steepest.fraction, "is too steep for this entity"});
      quiet_until_m = here.along_m + profile.window_m;
    }
  }
  return violations;
}

}  // namespace overland
