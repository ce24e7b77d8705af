#include "planner/units/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "planner/schedule/check_in.h"
#include "planner/schedule/course_cutter.h"
#include "planner/units/fall_in.h"

namespace overland {
namespace {

constexpr double kCoarsestM = 15;  // The node spacing at which the ground beside a route is read.
constexpr double kJoinedM = 0.5;

Span span_of(const CourseSegment& segment, Part part) {
  return {std::lerp(segment.from_m, segment.to_m, part.from),
          std::lerp(segment.from_m, segment.to_m, part.to)};
}

Crossing crossing_at(const Meeting& meeting, const CourseSegment& theirs) {
  return {span_of(meeting.mine, meeting.my_part()), span_of(theirs, meeting.their_part())};
}

void lay_tracks(Course route, const Unit& unit, std::span<const Defile> defiles,
                const std::shared_ptr<QueryContext>& context, const SlowestMember& slowest,
                const Theatre& theatre, Layout& layout) {
  const std::size_t count = unit.members.size();
  FormationTracks shape;
  if (unit.formation != Formation::kColumn && count > 1 && route.last() > 0) {
    for (std::size_t member = 0; member < count; ++member) {
      layout.slots.push_back(slot_of(unit.formation, member, layout.pace.gap_m));
    }
    shape =
        lay_formation(route, layout.slots, layout.separation().apart_m, defiles, context, theatre.control);
  }
  layout.openings = shape.openings;
  if (layout.openings.empty()) {
    layout.slots.clear();
    layout.tracks.assign(count, std::make_shared<Track>(std::move(route)));
    return;
  }
  std::vector<double> joins_m;
  for (const TrackPart& part : shape.parts[1]) {
    joins_m.insert(joins_m.end(), {part.route_m.front(), part.route_m.back()});
  }
  const bool starts_open = std::isinf(layout.openings.front().from_m);
  const bool ends_open = std::isinf(layout.openings.back().to_m);
  joins_m.front() = starts_open ? 0 : joins_m.front();
  joins_m.resize(joins_m.size() - (ends_open ? 1 : 0));
  joins_m.push_back(layout.route_length_m);
  layout.tracks.push_back(std::make_shared<Track>(CourseCutter(route, theatre.world).cut(joins_m)));
  for (std::size_t member = 1; member < count; ++member) {
    check_in(theatre.control, member * route.stations.size() * sizeof(Station));
    for (TrackPart& part : shape.parts[member]) {
      slowest.retime(part.stations);
    }
    layout.tracks.push_back(std::make_shared<Track>(layout.tracks.front()->course(), shape.parts[member],
                                                    starts_open, ends_open, layout.weakest));
  }
}

std::optional<UnitPlan> add_lead_ins(const Unit& unit, const SlowestMember& slowest, const Theatre& theatre,
                                     Layout& layout) {
  std::vector<std::shared_ptr<const Track>> tracks;
  for (std::size_t member = 0; member < unit.members.size(); ++member) {
    Track track = *layout.tracks[member];
    check_in(theatre.control, member * track.course().stations.size() * sizeof(Station));
    PlannedRoute way = plan_lead_in(unit, member, track, layout.join_m, layout.as_planned.mover(), theatre);
    if (!way.permissions || way.legs.empty() || way.result.goal_offset_m > kJoinedM) {
      return UnitPlan{
          .outcome = way.legs.empty() ? way.result.outcome : Outcome::kUnreachable,
          .detail = fmt::format(
              "members[{}] cannot fall in from its start, past those that follow it. {}", member,
              way.legs.empty() ? way.result.detail : "The place where it would join the route is taken."),
          .where = way.result.where ? way.result.where : unit.members[member].start};
    }
    slowest.retime(way.legs.front());
    track.lead_in(std::move(way.legs.front()), layout.join_m, theatre.world, layout.weakest);
    layout.permissions.push_back(*way.permissions);
    tracks.push_back(std::make_shared<Track>(std::move(track)));
  }
  layout.tracks = std::move(tracks);
  return std::nullopt;
}

// If one member cannot join at the first place, all try a little further on.
std::optional<UnitPlan> fall_in(const Unit& unit, const SlowestMember& slowest, const Theatre& theatre,
                                Layout& layout) {
  constexpr int kMostPlaces = 3;
  for (const auto& track : layout.tracks) {
    layout.join_m = std::max(layout.join_m, track->route_m(0));
  }
  std::optional<UnitPlan> refusal;
  for (int tries = 0; tries == 0 || (refusal && tries < kMostPlaces); ++tries) {
    layout.join_m = joining_place_m(unit, layout.tracks.front()->course(), layout.pace, layout.join_m,
                                    layout.weakest, theatre.world);
    refusal = add_lead_ins(unit, slowest, theatre, layout);
  }
  return refusal;
}

void find_loops(const Control& control, Layout& layout) {
  constexpr double kCornerCosine = 0.5;
  const SweptGround route(layout.segments);
  const double closed_m = layout.weakest.length_m + layout.pace.closed_gap_m;
  const auto note = [&](const Meeting& meeting) {
    const CourseSegment& later = route.segments()[meeting.theirs];
    const double between_m = later.from_m - meeting.mine.to_m;
    if (later.from_m > meeting.mine.from_m &&
        (between_m > 2 * meeting.apart_m || meeting.cosine() < kCornerCosine)) {
      if (const Crossing loop = crossing_at(meeting, later); loop.length_m() > closed_m) {
        layout.loops.push_back(loop);
      }
    }
  };
  route.for_each_meeting(layout.segments, layout.separation(), note, control);
  std::ranges::stable_sort(layout.loops, {}, [](const Crossing& loop) { return loop.near.from_m; });
}

// In a column, one that is further along the route than another is ahead of it in time as well. That keeps
// two apart wherever their tracks meet at about the same distance along the route.
void find_crossings(const Control& control, Layout& layout) {
  const SweptGround all(layout.segments);
  const bool is_in_column = layout.falls_in_to_column();
  for (std::size_t member = 1; member < layout.tracks.size(); ++member) {
    std::vector<CourseSegment> lead_in;
    layout.tracks[member]->add_segments(true, static_cast<int>(member), lead_in);
    std::erase_if(lead_in, [&](const CourseSegment& segment) { return segment.from_m >= layout.join_m; });
    const auto note = [&](const Meeting& meeting) {
      const CourseSegment& theirs = all.segments()[meeting.theirs];
      const std::size_t other = theirs.member != kNoMember ? theirs.member : is_in_column ? member - 1 : 0;
      const double ahead_m = is_in_column ? static_cast<double>(member - other) * layout.pace.closed_gap_m +
                                                layout.weakest.length_m
                                          : -kForever;
      if (other >= member || theirs.to_m - meeting.mine.from_m <= ahead_m) {
        return;
      }
      if (Crossing crossing = crossing_at(meeting, theirs); crossing.length_m() > ahead_m) {
        crossing.other = other;
        layout.crossings[member].push_back(crossing);
      }
    };
    all.for_each_meeting(lead_in, layout.separation(), note, control);
  }
}

}  // namespace

const OpenStretch* Layout::opening_from(double route_m) const {
  const auto next = std::ranges::upper_bound(openings, route_m, {}, &OpenStretch::from_m);
  return next == openings.begin() ? nullptr : &*std::prev(next);
}

bool Layout::is_open_at(double route_m) const {
  const OpenStretch* opening = opening_from(route_m);
  return opening != nullptr && route_m < opening->to_m;
}

tl::expected<Layout, UnitPlan> lay_out(const Unit& unit, const Mover& weakest, const PlannedRoute& planned,
                                       std::span<const Defile> defiles, const Theatre& theatre) {
  const Permissions permissions(theatre.world, weakest);
  Course route = course_of(planned.legs, weakest.mobility);
  const auto context = std::make_shared<QueryContext>(QuerySettings{
      &theatre.metrics,
      permissions,
      Frame(to_geodetic(route.surface_at(route.distance_m.back() / 2)), 0),
      {.node_spacing_m = std::clamp(planned.result.statistics.node_spacing_m, 1.0, kCoarsestM)}});
  const SlowestMember slowest(unit, *context);
  slowest.retime(route.stations);
  Layout layout{.weakest = weakest.mobility,
                .pace = Pace(unit, weakest.mobility, route),
                .permissions = {planned.permissions.value_or(permissions)},
                .as_planned = permissions,
                .route_length_m = route.distance_m.back(),
                .crossings = std::vector<std::vector<Crossing>>(unit.members.size())};
  lay_tracks(std::move(route), unit, defiles, context, slowest, theatre, layout);
  if (auto refusal = unit.falls_in() ? fall_in(unit, slowest, theatre, layout) : std::nullopt) {
    return tl::unexpected(std::move(*refusal));
  }
  layout.tracks.front()->add_segments(false, kNoMember, layout.segments);
  if (unit.members.size() > 1) {
    find_loops(theatre.control, layout);
  }
  for (std::size_t member = 0; member < unit.members.size() && (unit.falls_in() || !layout.slots.empty());
       ++member) {
    layout.tracks[member]->add_segments(true, static_cast<int>(member), layout.segments);
  }
  if (unit.falls_in()) {
    find_crossings(theatre.control, layout);
  }
  return layout;
}

}  // namespace overland
