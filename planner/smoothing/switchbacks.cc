#include "planner/smoothing/switchbacks.h"

#include <array>
#include <cmath>
#include <span>

#include "planner/validation/path_validator.h"

namespace overland {
namespace {

// A switchback turns by more than the angle with this cosine.
constexpr double kSwitchbackCosine = 0.77;

// Two turns are worth the cost of this many turning radii, or node spacings, of level ground.
constexpr double kWorthInRadii = 2;
constexpr double kWorthInSpacings = 0.25;

// Of four corners: whether the three segments between them are a zig, a zag and a zig.
bool is_zigzag(std::span<const Corner, 4> corners) {
  std::array<PlanePoint, 3> segments;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    if (corners[i].road != nullptr) {
      return false;
    }
    segments[i] = unit(corners[i + 1].at - corners[i].at);
  }
  return cross(segments[0], segments[1]) * cross(segments[1], segments[2]) < 0 &&
         dot(segments[0], segments[1]) < kSwitchbackCosine &&
         dot(segments[1], segments[2]) < kSwitchbackCosine;
}

// Moves the middle of three corners towards a point, as far as halving finds that it pays. Returns what it
// saved.
double slide(std::span<Corner, 3> corners, PlanePoint towards, QueryContext& context) {
  constexpr int kHalvings = 7;
  const double before = corners[0].cost + corners[1].cost;
  double share = 0.5;
  for (int i = 0; i < kHalvings; ++i, share /= 2) {
    const PlanePoint at = lerp(corners[1].at, towards, share);
    const std::array segments{RouteSegment{corners[0].at, at}, RouteSegment{at, corners[2].at}};
    const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
    if (prices[0].cost + prices[1].cost < corners[0].cost + corners[1].cost &&
        is_passable(context, {corners[0].at, at}) && is_passable(context, {at, corners[2].at})) {
      corners[1].at = at;
      corners[0].cost = prices[0].cost;
      corners[1].cost = prices[1].cost;
      corners[0].fresh = corners[1].fresh = true;
    }
  }
  return before - corners[0].cost - corners[1].cost;
}

// Those that turn by more than the angle with a cosine.
void slide_corners(Polyline& corners, double cosine, QueryContext& context, const Control& control) {
  constexpr int kMostPasses = 6;

  // A corner is tried again only if it, or the one beside it, has saved this many typical steps.
  constexpr double kWorthAnotherTry = 0.05;
  std::vector<bool> is_due(corners.size(), !context.steps.charges_turns());
  for (int pass = 0; pass < kMostPasses; ++pass) {
    for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
      const auto three = std::span(corners).subspan(i - 1).first<3>();
      if (!is_due[i] || three[0].road != nullptr || three[1].road != nullptr ||
          dot(unit(three[1].at - three[0].at), unit(three[2].at - three[1].at)) >= cosine) {
        continue;
      }
      throw_if_stopped(control);
      double saved = slide(three, three[0].at, context);
      saved += slide(three, three[2].at, context);
      is_due[i] = false;
      if (saved > kWorthAnotherTry * context.segments.typical_step().cost) {
        is_due[i - 1] = is_due[i] = is_due[i + 1] = true;
      }
    }
  }
}

}  // namespace

bool merge_switchbacks(Polyline& corners, double allowance, QueryContext& context) {
  const double worth =
      context.segments.typical_step().cost *
      std::max(kWorthInSpacings,
               kWorthInRadii * context.permissions.mobility().turning_radius_m / context.grid.spacing_m());
  Polyline merged;
  for (const Corner& next : corners) {
    merged.push_back(next);
    if (merged.size() < 4 || !is_zigzag(std::span(merged).last<4>())) {
      continue;
    }
    const auto last = std::span(merged).last<4>();
    const PlanePoint zag = last[2].at - last[1].at;
    const PlanePoint from = last[0].at;
    const PlanePoint to = last[3].at;
    const std::array segments{RouteSegment{from, to - zag}, RouteSegment{to - zag, to},
                              RouteSegment{from, from + zag}, RouteSegment{from + zag, to}};
    const std::vector<SegmentPrice> prices = context.segments.price(segments, context.slopes.limits());
    for (const std::size_t in : {0, 2}) {
      const double extra = prices[in].cost + prices[in + 1].cost - last[0].cost - last[1].cost - last[2].cost;
      if (extra <= std::min(worth, allowance) && context.area.contains(segments[in].to) &&
          is_passable(context, {from, segments[in].to}) && is_passable(context, {segments[in].to, to})) {
        allowance -= extra;
        last[0].cost = prices[in].cost;
        last[0].fresh = true;
        last[1] = {{.at = segments[in].to}, prices[in + 1].cost};
        last[2] = last[3];
        merged.pop_back();
        break;
      }
    }
  }
  std::swap(corners, merged);
  return corners.size() < merged.size();
}

// The sharpest corners go first. Otherwise those at the foot and top of a slope would use up the room, and
// gain less by it.
void tighten_switchbacks(Polyline& corners, QueryContext& context, const Control& control) {
  constexpr double kApexCosine = 0.3;
  for (const double cosine : {kApexCosine, kSwitchbackCosine}) {
    slide_corners(corners, cosine, context, control);
  }
}

}  // namespace overland
