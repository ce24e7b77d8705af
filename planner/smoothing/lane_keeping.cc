#include "planner/smoothing/lane_keeping.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "planner/costmap/lane_offset.h"

namespace overland {
namespace {

// Metres sideways for each metre along.
constexpr double kTaper = 1.0 / 12;

// A long segment gets a point this far from each end, where a taper can finish.
constexpr double kTaperRoomM = 25;

// A corner moves at most this many times as far as the straights beside it.
constexpr double kMitreLimit = 1.5;

// On the inside of a corner, the segments beside it each lose at most this share of their length.
constexpr double kMostShortening = 0.4;

PlanePoint centre_of(const Waypoint& point) { return point.at - point.off_centre; }

// The route along the roads' centre lines. Each endpoint's own place is kept in its `off_centre`.
Route centre_line(const Route& route) {
  Route line;
  line.reserve(route.size() + 4);
  for (std::size_t i = 0; i < route.size(); ++i) {
    Waypoint point = route[i];
    if (route[std::min(i, route.size() - 2)].road == nullptr) {
      point.off_centre = {};
    }
    point.at = centre_of(point);
    const Waypoint before = line.empty() ? point : line.back();
    const double length_m = distance(before.at, point.at);
    if (!line.empty() && length_m < kTouchM && (i + 1 < route.size() || line.size() > 1)) {
      // An endpoint beside a road node takes that node's place.
      point.off_centre =
          point.off_centre + before.off_centre + (line.size() == 1 ? before.at - point.at : PlanePoint{});
      line.pop_back();
    } else if (before.road != nullptr && length_m > 2.5 * kTaperRoomM) {
      for (const double share : {kTaperRoomM / length_m, 1 - kTaperRoomM / length_m}) {
        line.push_back({.at = lerp(before.at, point.at, share),
                        .height_m = std::lerp(before.height_m, point.height_m, static_cast<float>(share)),
                        .on_ground = !is_span(before.road),
                        .grade = before.grade,
                        .road = before.road});
      }
    }
    line.push_back(point);
  }
  return line;
}

class LaneKeeper {
 public:
  LaneKeeper(Route line, QueryContext& context, bool end_in_lane)
      : line_(std::move(line)),
        context_(context),
        side_(sign_of(context.permissions.world().driving_side())),
        last_(line_.size() - 1),
        end_in_lane_(end_in_lane),
        along_m_(line_.size()),
        outwards_(line_.size()),
        most_m_(line_.size()) {
    for (std::size_t i = 1; i <= last_; ++i) {
      along_m_[i] = along_m_[i - 1] + distance(line_[i - 1].at, line_[i].at);
    }
    for (std::size_t i = 0; i <= last_; ++i) {
      measure_corner(i);
    }
  }

  Route keep() {
    Route shifted = shift();
    while (give_way_to_obstacles(shifted)) {
      shifted = shift();
    }
    return shifted;
  }

 private:
  // How far a corner can move to its inside before the segments beside it would turn back on themselves.
  struct Room {
    double own_side = SearchArea::kUnbounded;
    double other_side = SearchArea::kUnbounded;
  };

  void measure_corner(std::size_t i) {
    const std::size_t in = std::max<std::size_t>(i, 1) - 1;
    const std::size_t out = std::min(i, last_ - 1);
    const auto heading = [&](std::size_t segment) { return unit(line_[segment + 1].at - line_[segment].at); };
    const auto wanted_m = [&](std::size_t segment) {
      const Feature* const road = line_[segment].road;
      return road != nullptr ? lane_offset_m(*road, context_.permissions.mobility()) : 0;
    };
    const double turn = turn_between(heading(in), heading(out));
    const double cosine = std::cos(turn / 2);
    most_m_[i] = std::min(wanted_m(in), wanted_m(out)) * std::min(1.0, kMitreLimit * cosine);
    if (turn != 0) {
      const double shortest_m = std::min(along_m_[in + 1] - along_m_[in], along_m_[out + 1] - along_m_[out]);
      const double room_m = kMostShortening * shortest_m / std::tan(std::abs(turn) / 2);
      (side_ * turn < 0 ? room_m_[i].own_side : room_m_[i].other_side) = room_m;
    }
    most_m_[i] = std::min(most_m_[i], room_m_[i].own_side);
    constexpr double kSharpestCosine = 0.2;
    if (cosine > kSharpestCosine) {
      outwards_[i] = (side_ / (2 * cosine * cosine)) * to_the_right(heading(in) + heading(out));
    }
  }

  std::vector<double> offsets_m() const {
    std::vector<double> offsets = most_m_;
    for (std::size_t i = 1; i <= last_; ++i) {
      offsets[i] = std::min(offsets[i], offsets[i - 1] + kTaper * (along_m_[i] - along_m_[i - 1]));
    }
    for (std::size_t i = last_; i-- > 0;) {
      offsets[i] = std::min(offsets[i], offsets[i + 1] + kTaper * (along_m_[i + 1] - along_m_[i]));
    }
    for (const std::size_t end : {end_in_lane_ ? 0 : last_, std::size_t{0}}) {
      const double own_m = dot(line_[end].off_centre, outwards_[end]);
      for (std::size_t i = 0; i <= last_; ++i) {
        const double room_m = kTaper * std::abs(along_m_[i] - along_m_[end]);
        offsets[i] = std::clamp(offsets[i], own_m - room_m, own_m + room_m);
        offsets[i] = std::clamp(offsets[i], -room_m_[i].other_side, room_m_[i].own_side);
      }
    }
    return offsets;
  }

  Route shift() const {
    const std::vector<double> offsets = offsets_m();
    Route shifted = line_;
    for (std::size_t i = 0; i <= last_; ++i) {
      Waypoint& point = shifted[i];
      if (i > 0 && (i < last_ || end_in_lane_)) {
        const bool is_on_roads = line_[i - 1].road != nullptr && (i == last_ || point.road != nullptr);
        point.off_centre = is_on_roads && !is_pinned_[i] ? offsets[i] * outwards_[i] : PlanePoint{};
      }
      point.at = point.at + point.off_centre;
    }
    return shifted;
  }

  // Returns whether it pinned any more points to the centre line.
  bool give_way_to_obstacles(const Route& shifted) {
    bool pinned = false;
    Costmap& costmap = context_.costmap;
    for (std::size_t i = 0; i < last_; ++i) {
      const PlaneSegment move{shifted[i].at, shifted[i + 1].at};
      const bool has_moved = move.from != line_[i].at || move.to != line_[i + 1].at;
      if (has_moved && !(is_pinned_[i] && is_pinned_[i + 1]) && line_[i].road != nullptr &&
          (costmap.is_closed(move) || !context_.area.contains(move.to) ||
           (!is_span(line_[i].road) && costmap.obstacle(move, kSolid) != nullptr))) {
        pinned = is_pinned_[i] = is_pinned_[i + 1] = true;
        most_m_[i] = most_m_[i + 1] = 0;
      }
    }
    return pinned;
  }

  Route line_;
  QueryContext& context_;
  double side_;  // 1 to the right.
  std::size_t last_;
  bool end_in_lane_;
  std::vector<double> along_m_;
  std::vector<PlanePoint> outwards_;  // How far each point moves for each metre that the straights do.
  std::vector<double> most_m_;
  std::vector<Room> room_m_ = std::vector<Room>(line_.size());
  std::vector<bool> is_pinned_ = std::vector<bool>(line_.size());
};

// Points in the middle of a straight would only hem in the arcs at its ends.
Route without_straight_points(const Route& route) {
  constexpr double kStraightSine = 1e-6;
  Route kept{route.front()};
  for (std::size_t i = 1; i + 1 < route.size(); ++i) {
    const Waypoint& before = kept.back();
    const Waypoint& here = route[i];
    const PlanePoint in = unit(here.at - before.at);
    const PlanePoint out = unit(route[i + 1].at - here.at);
    if (here.road == nullptr || is_span(here.road) || here.road != before.road ||
        here.grade != before.grade || std::abs(cross(in, out)) > kStraightSine || dot(in, out) < 0) {
      kept.push_back(here);
    }
  }
  kept.push_back(route.back());
  return kept;
}

}  // namespace

Route keep_to_lanes(const Route& route, QueryContext& context, bool end_in_lane) {
  const Mobility& mobility = context.permissions.mobility();
  const auto has_a_side = [&](const Waypoint& point) {
    return (point.road != nullptr && lane_offset_m(*point.road, mobility) > 0) ||
           (mobility.verge_penalty_s > 0 && length(point.off_centre) > kTouchM);
  };
  if (route.size() < 2 || std::ranges::none_of(route, has_a_side)) {
    return route;
  }
  Route line = centre_line(route);
  if (distance(line[0].at, line[1].at) < kTouchM) {
    return route;
  }
  return without_straight_points(LaneKeeper(std::move(line), context, end_in_lane).keep());
}

}  // namespace overland
