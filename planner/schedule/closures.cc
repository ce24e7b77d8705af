#include "planner/schedule/closures.h"

#include <fmt/format.h>

#include <algorithm>

#include "planner/costmap/lane_offset.h"
#include "planner/costmap/shape.h"
#include "planner/schedule/check_in.h"
#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

constexpr double kAtAGateM = 1;

Box box_of(const Zone& zone) {
  const auto* buffer = std::get_if<ZoneBuffer>(&zone.shape);
  return buffer != nullptr ? Box::around(buffer->points).grown(buffer->radius_m).with_bulge()
                           : Box::around(std::get<ZonePolygon>(zone.shape).rings.front()).with_bulge();
}

// The parts of a segment that are in a shape that has an area, or else within reach of its lines.
std::vector<Part> parts_in(const PlaneSegment& segment, const Shape& shape, double reach_m) {
  std::vector<Part> parts;
  if (!shape.box().grown(reach_m).overlaps(PlaneBox::around(segment.from, segment.to))) {
    return parts;
  }
  const bool is_polygon = shape.has_area() && shape.radius_m() == 0;
  std::vector<double> crossings{0, 1};
  for (const PlaneSegment& edge : shape.edges()) {
    if (is_polygon) {
      if (const auto fraction = crossing(segment, edge)) {
        crossings.push_back(*fraction);
      }
    } else if (const auto part = part_within(segment, edge, shape.has_area() ? shape.radius_m() : reach_m)) {
      parts.push_back(*part);
    }
  }
  std::ranges::sort(crossings);
  for (std::size_t i = 1; is_polygon && i < crossings.size(); ++i) {
    if (shape.contains(lerp(segment.from, segment.to, (crossings[i - 1] + crossings[i]) / 2))) {
      parts.push_back({crossings[i - 1], crossings[i]});
    }
  }
  return parts;
}

}  // namespace

Closures::Closures(const World& world, const Mover& mover)
    : world_(world), mover_(mover), overlay_(mover.overlay ? mover.overlay : std::make_shared<Overlay>()) {
  std::vector<Box> boxes;
  for (std::size_t i = 0; i < all().size(); ++i) {
    if (const auto* zone = std::get_if<Zone>(&all()[i].what)) {
      zones_.push_back(i);
      boxes.push_back(box_of(*zone));
      continue;
    }
    for (const FeatureIndex feature : world.features().with_id(std::get<std::string>(all()[i].what))) {
      by_feature_.emplace(feature, i);
    }
  }
  zone_index_ = BoxIndex(boxes);
}

Mover Closures::mover_avoiding(const Avoided& avoided) const {
  Overlay overlay = *overlay_;
  overlay.closures.clear();
  for (auto i = avoided.begin(); i != avoided.lower_bound(all().size()); ++i) {
    if (const auto* zone = std::get_if<Zone>(&all()[*i].what)) {
      overlay.zones.push_back(*zone);
    } else {
      overlay.closed_feature_ids.push_back(std::get<std::string>(all()[*i].what));
    }
  }
  Mover mover = mover_;
  mover.overlay = overlay == Overlay() ? nullptr : std::make_shared<Overlay>(std::move(overlay));
  return mover;
}

void Closures::add_zones(std::span<const CourseSegment> run, const Frame& frame,
                         std::vector<Block>& blocks) const {
  std::vector<std::uint32_t> near;
  zone_index_.find(box_of(run), near);
  for (const std::uint32_t found : near) {
    const Closure& closure = all()[zones_[found]];
    const Shape shape(std::get<Zone>(closure.what), frame);
    for (const CourseSegment& segment : run) {
      for (const Part part : parts_in(segment.in(frame), shape, 0)) {
        blocks.push_back(Block::on(segment, part, closure.during, zones_[found]));
      }
    }
  }
}

// As when it is closed for good, a line is not followed, an area is not entered off road, and a gate is shut.
void Closures::add_features(std::span<const CourseSegment> run, const Frame& frame,
                            std::vector<Block>& blocks) const {
  const std::span<const Feature> features = world_.features().all();
  const auto block = [&](const CourseSegment& segment, Part part, FeatureIndex feature) {
    for (auto [entry, end] = by_feature_.equal_range(feature); entry != end; ++entry) {
      blocks.push_back(Block::on(segment, part, all()[entry->second].during, entry->second));
    }
  };
  for (const CourseSegment& segment : run) {
    if (std::greater_equal()(segment.road, features.data()) &&
        std::less()(segment.road, &features.back() + 1)) {
      block(segment, {}, static_cast<FeatureIndex>(segment.road - features.data()));
    }
  }
  const double on_road_m = furthest_from_road_m(mover_.mobility);
  std::vector<Piece> pieces;
  world_.features().pieces_in(box_of(run).grown(on_road_m), true, pieces);
  std::erase_if(pieces, [&](const Piece& piece) { return !by_feature_.contains(piece.feature); });
  for (const Piece& piece : pieces) {
    const Shape shape(piece, frame);
    const bool is_gate = features[piece.feature].kind == Kind::kGate;
    for (const CourseSegment& segment : run) {
      const bool may_follow = !is_off_road(segment.way) && segment.road == nullptr;
      if (is_gate || (piece.is_area ? is_off_road(segment.way) : may_follow)) {
        for (const Part part : parts_in(segment.in(frame), shape, is_gate ? kAtAGateM : on_road_m)) {
          block(segment, part, piece.feature);
        }
      }
    }
  }
}

std::vector<Block> Closures::blocks_on(std::span<const CourseSegment> segments, const Avoided& avoided,
                                       const Control& control) const {
  std::vector<Block> blocks;
  for (std::size_t first = 0; first < segments.size() && !all().empty(); first += kSegmentsInRun) {
    check_in(control, blocks.size() * sizeof(Block));
    const Frame frame(to_geodetic(segments[first].from), 0);
    add_zones(run_at(segments, first), frame, blocks);
    if (!by_feature_.empty()) {
      add_features(run_at(segments, first), frame, blocks);
    }
  }
  std::erase_if(blocks, [&](const Block& block) { return avoided.contains(block.cause); });
  return blocks;
}

std::string Closures::describe(std::size_t closure) const {
  const auto& [what, during] = all()[closure];
  const auto* id = std::get_if<std::string>(&what);
  return fmt::format("{} is closed{}{}",
                     id != nullptr ? fmt::format("feature \"{:.80}\", which", *id) : "a zone that",
                     std::isinf(during.from_s) ? "" : fmt::format(" from {:.0f} s", during.from_s),
                     std::isinf(during.until_s) ? "" : fmt::format(" until {:.0f} s", during.until_s));
}

}  // namespace overland
