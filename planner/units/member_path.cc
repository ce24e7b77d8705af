#include "planner/units/member_path.h"

#include <algorithm>
#include <cmath>

#include "planner/trajectory/exposure.h"
#include "planner/trajectory/timing.h"
#include "planner/units/thinning.h"
#include "planner/units/weakest.h"

namespace overland {
namespace {

constexpr double kPlaybackErrorM = 0.3;
constexpr double kShareOfLength = 0.04;  // Playback errs by less for a small member, which keeps less apart.
constexpr double kLeastErrorM = 0.1;

// Those of the stops, the end, and the fixes without which playback would be too far out.
std::vector<double> distances_needed(const Course& course, std::span<const Fix> fixes, double tolerance_m) {
  const auto error_m = [&](std::size_t from, std::size_t to, std::size_t i) {
    const double share = (fixes[i].time_s - fixes[from].time_s) / (fixes[to].time_s - fixes[from].time_s);
    return std::abs(fixes[from].at_m + share * (fixes[to].at_m - fixes[from].at_m) - fixes[i].at_m);
  };
  std::vector<double> needed_m;
  std::vector<std::size_t> kept;
  std::size_t from = std::ranges::lower_bound(fixes, 0, {}, &Fix::at_m) - fixes.begin();
  for (std::size_t i = from + 1, station = 0; i < fixes.size(); ++i) {
    while (station < course.last() && course.distance_m[station] < fixes[i].at_m) {
      ++station;
    }
    if (fixes[i].at_m != course.distance_m[station] && fixes[i].speed_mps > 0) {
      continue;
    }
    kept.clear();
    add_needed_points(from, i, tolerance_m, error_m, kept);
    for (const std::size_t k : kept) {
      const bool has_room =
          fixes[k].at_m - fixes[from].at_m > kLeastCutM && fixes[i].at_m - fixes[k].at_m > kLeastCutM;
      if (has_room || fixes[k].speed_mps == 0) {
        needed_m.push_back(fixes[k].at_m);
      }
    }
    from = i;
  }
  needed_m.push_back(fixes.back().at_m);
  return needed_m;
}

class MotionTiming final : public Timing {
 public:
  MotionTiming(const Course& course, const Motion& motion, double depart_s)
      : course_(course), motion_(motion), depart_s_(depart_s) {
    const std::span<const Fix> fixes = motion.fixes();
    std::size_t i = 0;
    for (const double at_m : course.distance_m) {
      while (fixes[i].at_m < at_m) {
        ++i;
      }
      const Fix arrival = fixes[i].at_m == at_m ? fixes[i] : motion.reaching(at_m);
      while (i + 1 < fixes.size() && fixes[i + 1].at_m == at_m) {
        ++i;
      }
      arrivals_.push_back({arrival.time_s - depart_s, arrival.speed_mps});
      stands_s_.push_back(fixes[i].at_m == at_m ? fixes[i].time_s - arrival.time_s : 0);
    }
  }

  Moment at(std::size_t station, double offset_m) const override {
    if (offset_m == 0) {
      return arrivals_[station];
    }
    const Fix fix = motion_.reaching(course_.distance_m[station] + offset_m);
    return {fix.time_s - depart_s_, fix.speed_mps};
  }
  double stands_s(std::size_t station) const override { return stands_s_[station]; }
  std::optional<std::array<double, 2>> uneven_at_m(std::size_t /*segment*/) const override {
    return std::nullopt;
  }

 private:
  const Course& course_;
  const Motion& motion_;
  double depart_s_;
  std::vector<Moment> arrivals_;
  std::vector<double> stands_s_;
};

}  // namespace

Path member_path(const March& march, std::size_t member, CourseCutter& cutter, const Control& control) {
  const Layout& layout = march.layout();
  const Motion& motion = march.motion(member);
  const double tolerance_m =
      std::clamp(kShareOfLength * layout.weakest.length_m, kLeastErrorM, kPlaybackErrorM);
  const Course course =
      cutter.cut(distances_needed(layout.tracks[member]->course(), motion.fixes(), tolerance_m));
  throw_if_stopped(control);
  const MotionTiming timing(course, motion, march.depart_s() - march.clock_s(0));
  Path path = path_along(course, timing, layout.as_planned.world(), layout.weakest, march.unit().route.path,
                         march.end_states(member));
  path.depart_at_s = march.depart_s();
  const Unit& unit = march.unit();
  mark_exposure({&course.stations, 1}, unit.route.path.height_offset_m,
                Sight(layout.as_planned.world(), moving_as(unit.route.mover, unit.members[member].mover)),
                control, path);
  return path;
}

}  // namespace overland
