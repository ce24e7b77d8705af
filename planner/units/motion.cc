#include "planner/units/motion.h"

#include <algorithm>
#include <cmath>

#include "planner/schedule/block.h"

namespace overland {

Fix Motion::at(double time_s, std::size_t& hint) const {
  if (time_s >= last().time_s || time_s <= fixes_.front().time_s) {
    return {(time_s >= last().time_s ? last() : fixes_.front()).at_m, time_s, 0};
  }
  constexpr int kMostSteps = 4;
  for (int step = 0; step < kMostSteps && fixes_[hint + 1].time_s <= time_s; ++step) {
    ++hint;
  }
  if (fixes_[hint].time_s > time_s || fixes_[hint + 1].time_s <= time_s) {
    hint = std::ranges::upper_bound(fixes_, time_s, {}, &Fix::time_s) - fixes_.begin() - 1;
  }
  const Fix& from = fixes_[hint];
  const Fix& to = fixes_[hint + 1];
  const double since_s = time_s - from.time_s;
  const double speed_mps =
      from.speed_mps + (to.speed_mps - from.speed_mps) * since_s / (to.time_s - from.time_s);
  return {std::min(to.at_m, from.at_m + (from.speed_mps + speed_mps) / 2 * since_s), time_s, speed_mps};
}

Fix Motion::between(std::size_t from, double at_m) const {
  const Fix& a = fixes_[from];
  const Fix& b = fixes_[from + 1];
  if (at_m == a.at_m || at_m == b.at_m) {
    return at_m == a.at_m ? a : b;
  }
  const double share = (at_m - a.at_m) / (b.at_m - a.at_m);
  const double speed_mps = std::sqrt(std::lerp(a.speed_mps * a.speed_mps, b.speed_mps * b.speed_mps, share));
  return {at_m, std::min(b.time_s, a.time_s + 2 * (at_m - a.at_m) / (a.speed_mps + speed_mps)), speed_mps};
}

Fix Motion::reaching(double at_m) const {
  const auto next = std::ranges::lower_bound(fixes_, at_m, {}, &Fix::at_m);
  if (next == fixes_.end()) {
    return {at_m, kForever, 0};
  }
  return next == fixes_.begin() ? *next : between(next - fixes_.begin() - 1, at_m);
}

double Motion::leave_s(double at_m) const {
  const auto next = std::ranges::upper_bound(fixes_, std::max(at_m, fixes_.front().at_m), {}, &Fix::at_m);
  return next == fixes_.end()
             ? kForever
             : between(next - fixes_.begin() - 1, std::max(at_m, fixes_.front().at_m)).time_s;
}

}  // namespace overland
