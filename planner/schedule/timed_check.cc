#include "planner/schedule/timed_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "planner/schedule/closures.h"

namespace overland {
namespace {

// An entity this near a place where its path waits may be waiting there.
constexpr double kAtAWaitM = 0.5;
// Times between points are interpolated, and so are a little out.
constexpr double kSlackS = 0.5;
// A path that was planned round a zone may graze it when it is read in another plane.
constexpr double kGrazeM = 0.05;

// A path's points by distance and by time.
class TimedLine {
 public:
  TimedLine(std::span<const FollowedPoint> points, std::span<const double> times_s) : times_s_(times_s) {
    along_m_.push_back(0);
    for (std::size_t i = 0; i + 1 < points.size(); ++i) {
      const Geocentric from = to_surface(points[i].place);
      const Geocentric to = to_surface(points[i + 1].place);
      along_m_.push_back(along_m_.back() + distance(from, to));
      segments_.push_back({from, to, along_m_[i], along_m_[i + 1], 0, nullptr, points[i].way});
    }
  }

  std::span<const CourseSegment> segments() const { return segments_; }
  double length_m() const { return along_m_.back(); }

  // The last segment that begins at or before a distance.
  std::size_t segment_at(double at_m) const {
    return std::upper_bound(along_m_.begin() + 1, along_m_.end() - 1, at_m) - along_m_.begin() - 1;
  }
  double reach_s(double at_m) const {
    return time_on(std::lower_bound(along_m_.begin() + 1, along_m_.end() - 1, at_m) - along_m_.begin() - 1,
                   at_m, 0);
  }
  double leave_s(double at_m) const { return time_on(segment_at(at_m), at_m, 1); }
  double fraction(std::size_t i, double at_m, double of_a_wait = 0) const {
    const double length_m = along_m_[i + 1] - along_m_[i];
    return length_m > 0 ? std::clamp((at_m - along_m_[i]) / length_m, 0.0, 1.0) : of_a_wait;
  }

 private:
  double time_on(std::size_t i, double at_m, double of_a_wait) const {
    return std::lerp(times_s_[i], times_s_[i + 1], fraction(i, at_m, of_a_wait));
  }

  std::span<const double> times_s_;
  std::vector<double> along_m_;
  std::vector<CourseSegment> segments_;
};

// A path does not say which road it is on, so the ordinary check decides whether a closed feature that it is
// near really stops it.
bool is_stopped_by(const Block& block, const TimedLine& line, const Closures& closures, const World& world,
                   const MetricRegistry& metrics, const CheckRequest& request, const Control& control) {
  const std::size_t segment = line.segment_at((block.from_m + block.to_m) / 2);
  if (const auto* zone = std::get_if<Zone>(&closures.all()[block.cause].what)) {
    const bool stands = line.segments()[segment].from_m == line.segments()[segment].to_m;
    return !zone->cost_factor && !request.points[segment].escaping &&
           (stands || block.to_m - block.from_m > kGrazeM);
  }
  const Expected<PathCheck> closed = check_path(world, metrics,
                                                {.mover = closures.mover_avoiding({block.cause}),
                                                 .points = request.points.subspan(segment, 2),
                                                 .min_remaining_m = 0},
                                                control);
  return closed && closed->problem == PathProblem::kBlocked;
}

}  // namespace

Expected<PathCheck> check_path_on_timetable(const World& world, const MetricRegistry& metrics,
                                            const CheckRequest& request, const CheckTimes& times,
                                            const Control& control) {
  Expected<PathCheck> check = check_path(world, metrics, request, control);
  if (!check || check->problem == PathProblem::kStrayed || check->problem == PathProblem::kUsedUp) {
    return check;
  }
  const Closures closures(world, request.mover);
  const TimedLine line(request.points, times.at_points_s);
  const double entity_m = line.length_m() - check->remaining_m;
  const double due_s = std::clamp(times.now_s.value_or(-kForever), line.reach_s(entity_m - kAtAWaitM),
                                  line.leave_s(entity_m + kAtAWaitM));
  const double now_s = times.now_s.value_or(due_s);
  std::vector<Block> blocks =
      closures.blocks_on(line.segments().subspan(line.segment_at(entity_m - kAtAWaitM)), {}, control);
  std::ranges::stable_sort(blocks, {}, &Block::from_m);
  for (const Block& block : blocks) {
    const double at_m = std::max(block.from_m, entity_m);
    if (check->problem == PathProblem::kBlocked && at_m - entity_m >= check->distance_ahead_m) {
      break;
    }
    const double first_s = std::max(line.reach_s(at_m), due_s) + now_s - due_s;
    const double last_s = line.leave_s(block.to_m) + now_s - due_s;
    if (block.to_m < entity_m || !block.during.overlaps(first_s + kSlackS, last_s - kSlackS) ||
        !is_stopped_by(block, line, closures, world, metrics, request, control)) {
      continue;
    }
    const std::size_t i = line.segment_at(at_m);
    const CourseSegment& segment = line.segments()[i];
    check->problem = PathProblem::kBlocked;
    check->point_index = static_cast<std::uint32_t>(i);
    check->where = to_geodetic(segment.from + line.fraction(i, at_m) * (segment.to - segment.from));
    check->where.height_m = std::lerp(request.points[i].place.height_m, request.points[i + 1].place.height_m,
                                      line.fraction(i, at_m));
    check->distance_ahead_m = at_m - entity_m;
    check->detail = fmt::format("{:.0f} m ahead, at {:.0f} s, the path meets {}.", check->distance_ahead_m,
                                std::max(first_s, block.during.from_s), closures.describe(block.cause));
    break;
  }
  return check;
}

}  // namespace overland
