#include "planner/search/terminus.h"

#include <algorithm>
#include <cmath>

#include "planner/search/snap.h"

namespace overland {
namespace {

// A flood that gets this far from a new end has left the pocket.
constexpr std::uint64_t kOutOfPocket = 4'000;

}  // namespace

std::optional<Answer> Terminus::locate_goal(const Place& goal, double radius_m, const std::string& name) {
  const PlanePoint at = ground_.frame.to_plane(to_surface(goal.geodetic()));
  if (radius_m > 0) {
    end = end_at(ground_, at, goal.height_m, Role::kGoal);
    std::ranges::copy(links_within(ground_, at, radius_m), std::back_inserter(end.links));
    if (!end.links.empty()) {
      return std::nullopt;
    }
  }
  auto located = locate(ground_, goal, Role::kGoal, name, options_.snap_radius_m, effort_.control());
  if (!located) {
    return located.error();
  }
  end = std::move(*located);
  asked = end.point.at == at ? std::nullopt : std::optional(at);
  return std::nullopt;
}

Flood& Terminus::flood() {
  if (!flood_) {
    flood_ = std::make_unique<Flood>(ground_, role_, effort_);
    flood_->pour(end.links);
  }
  return *flood_;
}

bool Terminus::try_to_free(std::uint64_t largest_pocket, std::span<const Link> other_end) {
  if ((!asked && options_.node_spacing_m) || !flood().runs_dry_within(largest_pocket)) {
    return false;
  }
  Flood& pocket = flood();
  const auto leads_out = [&](const End& next) {
    pocket.pour(next.links);
    return !pocket.runs_dry_within(pocket.expanded() + kOutOfPocket) || pocket.has_reached(other_end);
  };
  if (asked) {
    if (auto moved =
            nearest_end(ground_, *asked, role_, options_.snap_radius_m, effort_.control(), leads_out)) {
      end = std::move(*moved);
      return true;
    }
  }
  asked.reset();
  return !options_.node_spacing_m && ground_.permissions.may_leave_lines() && lead_out(leads_out);
}

bool Terminus::lead_out(const std::function<bool(const End&)>& leads_out) {
  End outside;
  const auto is_outside = [&](const Post& post) {
    const GridIndex cell = ground_.grid.cell(post.at);
    for (int corner = 0; corner < 4; ++corner) {
      if (flood_->has_reached({cell.x + corner % 2, cell.y + corner / 2})) {
        return false;
      }
    }
    outside = end_at(ground_, post.at, std::nullopt, role_);
    return outside.point.on_ground && leads_out(outside);
  };
  const End inside = end_at(ground_.finer(), end.point.at, end.point.height_m, role_);
  auto further = Flood(ground_.finer(), role_, effort_).route_to_first(inside, is_outside);
  if (!further) {
    return false;
  }
  way_out = role_ == Role::kStart ? joined(way_out, *further) : joined(*further, way_out);
  end = std::move(outside);
  return true;
}

PricedRoute joined(PricedRoute first, const PricedRoute& second) {
  append(first.route, second.route);
  first.cost += second.cost;
  return first;
}

void stop_within(Route& route, PlanePoint centre, double radius_m) {
  for (std::size_t i = 0; i + 1 < route.size(); ++i) {
    const PlaneSegment leg{route[i].at, route[i + 1].at};
    const PlanePoint nearest = lerp(leg.from, leg.to, nearest_fraction(leg, centre));
    if (distance(nearest, centre) > radius_m || is_span(route[i].line) || leg.from == leg.to) {
      continue;
    }
    const PlanePoint heading = unit(leg.to - leg.from);
    const double off_line_m = cross(heading, centre - leg.from);
    const double half_chord_m = std::sqrt(std::max(0.0, radius_m * radius_m - off_line_m * off_line_m));
    const double leg_m = distance(leg.from, leg.to);
    const double fraction =
        std::clamp((dot(heading, centre - leg.from) - half_chord_m + kTouchM) / leg_m, 0.0, 1.0);
    route[i + 1] = {
        .at = lerp(leg.from, leg.to, fraction),
        .height_m = std::lerp(route[i].height_m, route[i + 1].height_m, static_cast<float>(fraction))};
    route.resize(i + 2);
    return;
  }
}

}  // namespace overland
