#include "planner/units/march_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace overland {
namespace {

// For a place on the leader's track that runs from one distance to another.
MarchTableRow row_for(std::string name, double from_m, double to_m, const March& march) {
  const Layout& layout = march.layout();
  const Track& track = *layout.tracks.front();
  const Course& course = track.course();
  // A path follows an entity's middle, and a column passes from its first nose to its last tail.
  const double cleared_m =
      track.route_m(to_m) + (layout.pace.lengths_m.front() + layout.pace.lengths_m.back()) / 2;
  double clear_s = -kForever;
  for (std::size_t member = 0; member < layout.tracks.size(); ++member) {
    clear_s = std::max(clear_s,
                       march.clock_s(march.motion(member).leave_s(layout.tracks[member]->own_m(cleared_m))));
  }
  const std::size_t i = course.segment_at(from_m);
  Geodetic location = to_geodetic(course.surface_at(from_m));
  location.height_m = course.last() == 0
                          ? course.stations[0].height_m
                          : std::lerp(course.stations[i].height_m, course.stations[i + 1].height_m,
                                      (from_m - course.distance_m[i]) / course.length_m(i));
  return {std::move(name), from_m, march.clock_s(march.motion(0).reaching(from_m).time_s),
          std::min(clear_s, march.all_stopped_s()), location};
}

void add_bridges(const March& march, std::vector<MarchTableRow>& rows) {
  const Course& course = march.layout().tracks.front()->course();
  for (std::size_t first = 0; first < course.last(); ++first) {
    std::size_t last = first;
    while (last < course.last() && course.stations[last].way == Way::kBridge) {
      ++last;
    }
    if (last > first) {
      const Feature* road = course.stations[first].road;
      rows.push_back(row_for(road == nullptr || road->name.empty() ? "bridge" : "bridge: " + road->name,
                             course.distance_m[first], course.distance_m[last], march));
      first = last;
    }
  }
}

}  // namespace

std::vector<MarchTableRow> march_table(const March& march, std::span<const Hold> holds) {
  const Course& course = march.layout().tracks.front()->course();
  const Motion& leader = march.motion(0);
  const double end_m = leader.last().at_m;
  std::vector<MarchTableRow> rows{row_for("start", 0, 0, march)};
  rows.front().arrive_s = march.clock_s(std::min(leader.leave_s(0), leader.last().time_s));
  const auto add_numbered = [&](std::string_view kind, std::span<const double> places_m) {
    for (std::size_t i = 0; i < places_m.size(); ++i) {
      rows.push_back(row_for(fmt::format("{} {}", kind, i + 1), places_m[i], places_m[i], march));
    }
  };
  std::vector<double> places_m;
  for (const std::size_t end : std::span(course.leg_ends).first(course.leg_ends.size() - 1)) {
    places_m.push_back(course.distance_m[end]);
  }
  add_numbered("via", places_m);
  add_numbered("halt", march.halts_m());
  places_m.clear();
  for (const Hold& hold : holds) {
    if (hold.at_m >= 0 && leader.leave_s(hold.at_m) > leader.reaching(hold.at_m).time_s) {
      places_m.push_back(hold.at_m);
    }
  }
  add_numbered("wait", places_m);
  add_bridges(march, rows);
  std::erase_if(rows, [&](const MarchTableRow& row) { return row.distance_m > end_m; });
  std::ranges::stable_sort(rows, {}, &MarchTableRow::distance_m);
  rows.push_back(row_for("goal", end_m, kForever, march));
  return rows;
}

}  // namespace overland
