#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "planner/costmap/query_context.h"
#include "server/map/layers.h"

namespace overland {
namespace {

// The page's legend has the same colours.
constexpr Colour kBarred{200, 30, 60, 150};
constexpr Colour kSomeHeadings{240, 150, 20, 90};

// The headings tried, from straight uphill to straight downhill. The other half of the circle mirrors them.
constexpr double kHalfRoot2 = std::numbers::sqrt2 / 2;
constexpr std::array<PlanePoint, 5> kTurns{
    {{0, 1}, {kHalfRoot2, kHalfRoot2}, {1, 0}, {kHalfRoot2, -kHalfRoot2}, {0, -1}}};

// A sample stands for its whole square, so that a fence or a stream shows at any scale.
bool is_clear(QueryContext& context, PlanePoint point, double half_m) {
  const auto crosses_nothing = [&](PlanePoint half) {
    return context.costmap.obstacle({point - half, point + half}, kOffRoadHazards & ~kClosedRoad) == nullptr;
  };
  return context.costmap.is_open(point) && crosses_nothing({half_m, 0}) && crosses_nothing({0, half_m});
}

void add_trial_segments(QueryContext& context, PlanePoint point, double half_m,
                        std::vector<RouteSegment>& segments) {
  const auto rise_m = [&](PlanePoint half) {
    return context.elevation.height_m(point + half) - context.elevation.height_m(point - half);
  };
  const PlanePoint slope{rise_m({half_m, 0}), rise_m({0, half_m})};
  const PlanePoint uphill = length(slope) > 0 ? (half_m / length(slope)) * slope : PlanePoint{0, half_m};
  for (const PlanePoint turn : kTurns) {
    const PlanePoint half = turn.x * to_the_right(uphill) + turn.y * uphill;
    segments.push_back({point - half, point + half});
  }
}

// The planner's own pricing judges each heading, so rasters and a metric's refusals count too.
void draw_row(QueryContext& context, const MapTile& tile, int y, Picture& picture) {
  const double sample_m = kPixelsPerSample * tile.pixel_m();
  std::vector<int> clear;
  std::vector<RouteSegment> segments;
  for (int x = 0; x < kSamples; ++x) {
    const PlanePoint point = sample_point(tile, x, y);
    if (!context.elevation.covers(point)) {
      continue;
    }
    if (is_clear(context, point, sample_m / 2)) {
      const double cell_m = context.costmap.cell_size({point, point}).short_m;
      add_trial_segments(context, point, std::min(cell_m, context.grid.spacing_m()) / 2, segments);
      clear.push_back(x);
    } else {
      picture.at(x, y) = kBarred;
    }
  }
  const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
  for (std::size_t i = 0; i < clear.size(); ++i) {
    const auto passable =
        std::ranges::count_if(std::span(prices).subspan(i * kTurns.size(), kTurns.size()),
                              [](const SegmentPrice& leg) { return std::isfinite(leg.cost); });
    if (passable < std::ssize(kTurns)) {
      picture.at(clear[i], y) = passable == 0 ? kBarred : kSomeHeadings;
    }
  }
}

}  // namespace

Picture draw_barred_ground(const ServedWorld& served, const Mover& mover, const MapTile& tile,
                           const Control& control) {
  Picture picture(kSamples);
  if (!is_near_enough(*served.world, tile)) {
    return picture;
  }
  const double spacing_m = std::clamp(kPixelsPerSample * tile.pixel_m(), 10.0, 1000.0);
  QueryContext context(
      {&served.metrics, Permissions(*served.world, mover), tile.frame(), {spacing_m, spacing_m}});
  for (int y = 0; y < kSamples; ++y) {
    give_way(control);
    draw_row(context, tile, y, picture);
  }
  return picture;
}

}  // namespace overland
