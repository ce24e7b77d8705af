#include "planner/search/end.h"

#include <algorithm>
#include <cmath>

#include "planner/ground/along.h"

namespace overland {
namespace {

// Nearer a line than this, an end is on it whatever else runs there.
constexpr double kOnCentreLineM = 0.5;

Post as_post(const End& end) { return {.at = end.point.at, .height_m = end.point.height_m}; }

PlanePoint foot_of(const Perch& perch) { return lerp(perch.line.from.at, perch.line.to.at, perch.fraction); }

std::vector<Perch> perches_at(Ground& ground, const std::vector<Line>& lines, PlanePoint at) {
  std::vector<Perch> perches;
  for (const Line& line : lines) {
    const Perch perch{line, nearest_fraction(line.segment(), at)};
    const double gap_m = distance(at, foot_of(perch));
    if (gap_m > ground.lines.on_line_m() || line.feature->kind == Kind::kGate) {
      continue;
    }
    const auto lies_between = [&](const Outline& outline) {
      return outline.stops({at, foot_of(perch)}, kImpassable, 0);
    };
    if (gap_m <= kOnCentreLineM || ground.resolution.thins_lines || is_span(line.feature) ||
        !ground.scenery.any_outline({at, foot_of(perch)}, lies_between)) {
      perches.push_back(perch);
    }
  }
  return perches;
}

void keep_passable(Ground& ground, std::vector<Link>& links) {
  std::vector<Leg> legs(links.size());
  std::ranges::transform(links, legs.begin(), &Link::leg);
  const std::vector<LegPrice> prices = ground.legs.price(legs, ground.slope_limits);
  for (std::size_t i = 0; i < links.size(); ++i) {
    links[i].cost = prices[i].cost;
  }
  std::erase_if(links, [](const Link& link) { return std::isinf(link.cost); });
}

void link_off_road(Ground& ground, const End& end, Role role, Link link, std::vector<Link>& links) {
  const PlanePoint at = end.point.at;
  link.leg = role == Role::kStart ? Leg{at, link.post.at} : Leg{link.post.at, at};
  if (ground.scenery.obstacle({at, link.post.at}) == nullptr) {
    links.push_back(link);
  }
}

Link at_node(Ground& ground, GridIndex node) {
  const PlanePoint at = ground.grid.point(node);
  return {.grid_node = node, .post = {.at = at, .height_m = static_cast<float>(ground.relief.height_m(at))}};
}

// To the square of nodes `reach` deep round the end's cell: 1 gives the cell's corners.
std::vector<Link> grid_links(Ground& ground, const End& end, Role role, int reach) {
  std::vector<Link> links;
  const GridIndex cell = ground.grid.cell(end.point.at);
  for (int y = cell.y + 1 - reach; y <= cell.y + reach; ++y) {
    for (int x = cell.x + 1 - reach; x <= cell.x + reach; ++x) {
      link_off_road(ground, end, role, at_node(ground, {x, y}), links);
    }
  }
  keep_passable(ground, links);
  return links;
}

// A node right beside the end is no proof that the slope lets the entity move; a link to a further one is.
std::vector<Link> links_to_grid(Ground& ground, const End& end, Role role) {
  const auto is_further = [&](const Link& link) {
    return distance(link.post.at, end.point.at) > ground.grid.spacing_m() / 4;
  };
  std::vector<Link> corners = grid_links(ground, end, role, 1);
  if (std::ranges::any_of(corners, is_further)) {
    return corners;
  }
  std::vector<Link> wider = grid_links(ground, end, role, 2);
  if (std::ranges::none_of(wider, is_further)) {
    return {};
  }
  return corners.empty() ? wider : corners;
}

// Calls `visit(post)` for the joinable posts of a line within a radius of a point.
template <class Visit>
void for_each_post_near(Ground& ground, const Line& line, PlanePoint at, double radius_m,
                        const Visit& visit) {
  const auto [first, last] = line.intervals_near(at, radius_m);
  for (int interval = first; interval <= last + 1; ++interval) {
    if (distance(line.post(interval).at, at) > radius_m) {
      continue;
    }
    if (const Post post = ground.lines.post(line, interval); post.on_ground && !std::isnan(post.height_m)) {
      visit(post);
    }
  }
}

void link(Ground& ground, End& end, Role role, const std::vector<Line>& lines) {
  for (const auto& [line, fraction] : end.perches) {
    for (const bool ahead : {false, true}) {
      const Post post = ground.lines.post(line, line.interval_at(fraction) + static_cast<int>(ahead));
      const bool forward = ahead == (role == Role::kStart);
      const Leg leg = role == Role::kStart ? leg_along(line, forward, as_post(end), post)
                                           : leg_along(line, forward, post, as_post(end));
      // An end on a post may use it whichever way the traffic runs.
      const bool is_here = distance(post.at, end.point.at) < kTouchM && !ground.is_shut({post.at, post.at});
      if (is_here || !is_barred(ground, line, forward, leg)) {
        end.links.push_back({.post = post, .leg = leg});
      }
    }
  }
  if (end.is_open) {
    for (const Line& line : lines) {
      for_each_post_near(ground, line, end.point.at, ground.grid.spacing_m(), [&](const Post& post) {
        link_off_road(ground, end, role, {.post = post}, end.links);
      });
    }
  }
  keep_passable(ground, end.links);
  if (end.is_open) {
    std::ranges::copy(links_to_grid(ground, end, role), std::back_inserter(end.links));
  }
}

// One end for the ground, then one for each bridge or tunnel there.
std::vector<End> levels_at(Ground& ground, const std::vector<Line>& lines, PlanePoint at) {
  std::vector<End> levels{{.point = {.at = at, .height_m = static_cast<float>(ground.relief.height_m(at))},
                           .is_open = ground.permissions.may_leave_lines() && ground.is_open(at)}};
  for (const Perch& perch : perches_at(ground, lines, at)) {
    const bool on_ground = !is_span(perch.line.feature);
    const float height_m = ground.lines.height_m(perch.line, perch.fraction, at, on_ground);
    const auto is_same_deck = [&](const End& end) {
      return !end.point.on_ground && std::abs(end.point.height_m - height_m) < 1;
    };
    auto level = on_ground ? levels.begin() : std::ranges::find_if(levels, is_same_deck);
    if (level == levels.end()) {
      level = levels.insert(level, {.point = {.at = at, .height_m = height_m, .on_ground = false}});
    }
    level->point.height_m = std::isnan(level->point.height_m) ? height_m : level->point.height_m;
    level->point.off_centre_m =
        std::max(level->point.off_centre_m, static_cast<float>(distance(at, foot_of(perch))));
    level->perches.push_back(perch);
  }
  return levels;
}

}  // namespace

End end_at(Ground& ground, PlanePoint at, std::optional<double> height_m, Role role) {
  const std::vector<Line> lines =
      ground.lines.near(PlaneBox{at, at}.grown(std::max(ground.lines.on_line_m(), ground.grid.spacing_m())));
  std::vector<End> levels = levels_at(ground, lines, at);
  if (height_m) {
    End& nearest = *std::ranges::min_element(levels, {}, [&](const End& end) {
      return std::isnan(end.point.height_m) ? Region::kUnbounded : std::abs(end.point.height_m - *height_m);
    });
    link(ground, nearest, role, lines);
    if (!nearest.links.empty()) {
      return std::move(nearest);
    }
  }
  for (End& level : levels) {
    if (level.point.on_ground || level.perches.front().line.feature->level == Level::kBridge) {
      link(ground, level, role, lines);
    }
    if (!level.links.empty()) {
      return std::move(level);
    }
  }
  return std::move(levels.front());
}

std::vector<Link> links_within(Ground& ground, PlanePoint centre, double radius_m) {
  std::vector<Link> links;
  const double spacing_m = ground.grid.spacing_m();
  const double inner_m = std::max(0.0, radius_m - 1.5 * spacing_m);
  const GridIndex middle = ground.grid.cell(centre);
  const int rows = static_cast<int>(radius_m / spacing_m) + 1;
  const auto half_chord = [&](double radius, double y) {
    return std::sqrt(std::max(0.0, radius * radius - y * y));
  };
  for (int y = middle.y - rows; y <= middle.y + rows && ground.permissions.may_leave_lines(); ++y) {
    const double y_m = ground.grid.point({0, y}).y - centre.y;
    const int hollow = static_cast<int>(half_chord(inner_m, y_m) / spacing_m) - 1;
    const int reach = static_cast<int>(half_chord(radius_m, y_m) / spacing_m) + 1;
    for (int dx = -reach; dx <= reach; dx = std::abs(dx + 1) < hollow ? hollow : dx + 1) {
      const Link link = at_node(ground, {middle.x + dx, y});
      if (distance(link.post.at, centre) <= radius_m && ground.is_open(link.post.at)) {
        links.push_back(link);
      }
    }
  }
  for (const Line& line : ground.lines.near(PlaneBox{centre, centre}.grown(radius_m))) {
    for_each_post_near(ground, line, centre, radius_m, [&](const Post& post) {
      if (!ground.is_shut({post.at, post.at})) {
        links.push_back({.post = post});
      }
    });
  }
  for (Link& link : links) {
    link.leg = {link.post.at, link.post.at};
  }
  return links;
}

std::optional<PricedRoute> direct_route(Ground& ground, const End& start, const End& goal) {
  const PlaneSegment way{start.point.at, goal.point.at};
  if (distance(way.from, way.to) < kTouchM && std::abs(start.point.height_m - goal.point.height_m) < 1) {
    Waypoint only = start.point;
    only.line = start.perches.empty() ? nullptr : start.perches.front().line.feature;
    return PricedRoute{{only}};
  }
  std::vector<Link> ways;
  for (const auto& [line, from] : start.perches) {
    for (const auto& [other, to] : goal.perches) {
      const Leg leg = leg_along(line, to > from, as_post(start), as_post(goal));
      if (line.index == other.index && line.interval_at(from) == line.interval_at(to) &&
          !is_barred(ground, line, to > from, leg)) {
        ways.push_back({.leg = leg});
      }
    }
  }
  if (start.is_open && goal.is_open && distance(way.from, way.to) < ground.grid.spacing_m() &&
      ground.scenery.obstacle(way) == nullptr) {
    ways.push_back({.leg = {way.from, way.to}});
  }
  keep_passable(ground, ways);
  if (ways.empty()) {
    return std::nullopt;
  }
  const Link& best = *std::ranges::min_element(ways, {}, &Link::cost);
  PricedRoute direct{{start.point, goal.point}, best.cost};
  direct.route.front().line = best.leg.line;
  direct.route.front().grade = best.leg.grade;
  return direct;
}

}  // namespace overland
