#include "planner/ground/lines.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "planner/ground/geometry.h"

namespace overland {
namespace {

constexpr float kSteepestAddedGrade = 0.12F;

// The end of an added road joins a road this near. The joint is driven as a road, so it stays well inside
// the distance that a route may stray from one.
constexpr double kJoinM = 4;

}  // namespace

std::pair<int, int> Line::intervals_near(PlanePoint centre, double radius_m) const {
  if (intervals == 1) {
    return {0, 0};
  }
  const double middle = nearest_fraction(segment(), centre);
  const double reach = radius_m / distance(from.at, to.at);
  return {interval_at(std::max(0.0, middle - reach)), interval_at(std::min(1.0, middle + reach))};
}

Post Line::post(int interval) const {
  if (interval == 0 || interval == intervals) {
    return interval == 0 ? from : to;
  }
  const double fraction = static_cast<double>(interval) / intervals;
  return {.key = (std::uint64_t{index} + 1) << 33 | static_cast<std::uint64_t>(interval),
          .at = lerp(from.at, to.at, fraction),
          .height_m = height_m(fraction),
          .on_ground = feature->level == Level::kGround};
}

float Line::height_m(double fraction) const {
  if (fraction == 0 || fraction == 1) {
    return fraction == 0 ? from.height_m : to.height_m;
  }
  return std::lerp(from.height_m, to.height_m, static_cast<float>(fraction));
}

Lines::Lines(const World& world, const Frame& frame, const Permissions& permissions, Relief& relief,
             double post_spacing_m, const ThinnedNetwork* thinned)
    : world_(world),
      thinned_(thinned),
      network_(thinned != nullptr ? thinned->network() : world.network()),
      frame_(frame),
      permissions_(permissions),
      relief_(relief),
      post_spacing_m_(post_spacing_m),
      follows_network_(permissions.rules().follows_some_line()) {
  for (const AddedRoad& road : permissions.overlay().added_roads) {
    if (distance(road.points.front(), frame.origin()) < 2 * kFrameReachM) {
      add_road(road);
    }
  }
}

int Lines::intervals(double length_m) const {
  return std::max(1, floor_to_int(length_m / post_spacing_m_ + 0.5));
}

std::vector<Line> Lines::near(const PlaneBox& box) {
  std::vector<Line> lines;
  found_.clear();
  if (follows_network_) {
    network_.segments_in(box_under(frame_, box), found_);
  }
  lines.reserve(found_.size());
  const auto post_at = [&](VertexIndex index) {
    const Vertex& vertex = network_.vertices()[index];
    return Post{.key = index, .at = frame_.to_plane(vertex.position), .on_ground = vertex.on_ground};
  };
  // A feature's segments come together, and what they share is kept from one to the next.
  Line line{.to = {.key = ~std::uint64_t{0}}};
  for (const SegmentIndex index : found_) {
    const Segment& segment = network_.segments()[index];
    if (const Feature* feature = &world_.features().all()[segment.feature]; feature != line.feature) {
      const bool is_open = !permissions_.is_closed(segment.feature);
      line.feature = feature;
      line.forward = is_open && permissions_.rules().follows(*feature, true);
      line.backward = is_open && permissions_.rules().follows(*feature, false);
    }
    if (!line.forward && !line.backward) {
      continue;
    }
    line.from = line.to.key == segment.from ? line.to : post_at(segment.from);
    line.to = post_at(segment.to);
    if (PlaneBox::around(line.from.at, line.to.at).overlaps(box)) {
      const SegmentHeights heights = thinned_ != nullptr ? thinned_->heights(index) : world_.heights(index);
      line.index = index;
      line.from.height_m = heights.from_m;
      line.to.height_m = heights.to_m;
      line.grade = std::isfinite(heights.grade) ? heights.grade : 0;
      line.winding = thinned_ != nullptr ? thinned_->winding(index) : 1;
      line.intervals = intervals(network_.length_m(index));
      lines.push_back(line);
    }
  }
  std::ranges::copy_if(added_, std::back_inserter(lines), [&](const Line& added) {
    return PlaneBox::around(added.from.at, added.to.at).overlaps(box);
  });
  return lines;
}

void Lines::for_each_within(const std::array<PlanePoint, 4>& corners, const RunVisitor& visit) {
  found_.clear();
  network_.segments_in(box_under(frame_, corners), found_);
  const auto vertices = network_.vertices();
  const auto segments = network_.segments();
  const Rules& rules = permissions_.rules();
  std::vector<PlanePoint> points;
  for (std::size_t first = 0, end = 1; first < found_.size(); first = end++) {
    const Segment& segment = segments[found_[first]];
    while (end < found_.size() && segments[found_[end]].feature == segment.feature &&
           segments[found_[end]].from == segments[found_[end - 1]].to) {
      ++end;
    }
    const Feature& feature = world_.features().all()[segment.feature];
    if ((rules.follows(feature, true) || rules.follows(feature, false)) &&
        !permissions_.is_closed(segment.feature)) {
      points.resize(end - first + 1);
      points.front() = frame_.to_plane(vertices[segment.from].position);
      for (std::size_t i = first; i < end; ++i) {
        points[i - first + 1] = frame_.to_plane(vertices[segments[found_[i]].to].position);
      }
      visit(points, feature);
    }
  }
  for (const Line& line : added_) {
    visit(std::array{line.from.at, line.to.at}, *line.feature);
  }
}

bool Lines::takes_height(PlanePoint at, float ground_m) {
  return !std::isnan(ground_m) || !relief_.covers(at);
}

std::vector<float> Lines::land(std::span<Post> posts) {
  std::vector<PlanePoint> points(posts.size());
  std::ranges::transform(posts, points.begin(), &Post::at);
  std::vector<float> heights_m(posts.size());
  relief_.heights(points, heights_m);
  for (std::size_t i = 0; i < posts.size(); ++i) {
    if (posts[i].on_ground && takes_height(points[i], heights_m[i])) {
      posts[i].height_m = heights_m[i];
    }
  }
  return heights_m;
}

Post Lines::post(const Line& line, int interval) {
  Post post = line.post(interval);
  post.height_m = height_m(line, static_cast<double>(interval) / line.intervals, post.at, post.on_ground);
  return post;
}

float Lines::height_m(const Line& line, double fraction, PlanePoint at, bool on_ground) {
  if (on_ground) {
    if (const auto ground_m = static_cast<float>(relief_.height_m(at)); takes_height(at, ground_m)) {
      return ground_m;
    }
  }
  return line.height_m(fraction);
}

void Lines::add_road(const AddedRoad& road) {
  const Feature& feature =
      added_features_.emplace_back(Feature{.type = added_road_type(world_, road.type).value(),
                                           .kind = Kind::kRoad,
                                           .level = road.bridge ? Level::kBridge : Level::kGround});
  if (!permissions_.rules().follows(feature, true)) {
    return;
  }
  std::vector<Post> posts;
  std::vector<double> along_m;
  for (std::size_t i = 0; i < road.points.size(); ++i) {
    const bool is_end = i == 0 || i + 1 == road.points.size();
    posts.push_back(added_post(frame_.to_plane(road.points[i]), is_end || !road.bridge));
    along_m.push_back(i == 0 ? 0 : along_m.back() + distance(posts[i - 1].at, posts[i].at));
  }
  join_to_nearest_line(posts.front(), feature);
  join_to_nearest_line(posts.back(), feature);
  for (std::size_t i = 1; i < posts.size(); ++i) {
    if (!posts[i].on_ground || std::isnan(posts[i].height_m)) {
      posts[i].height_m = std::lerp(posts.front().height_m, posts.back().height_m,
                                    static_cast<float>(along_m[i] / along_m.back()));
    }
    add_line(feature, posts[i - 1], posts[i]);
  }
}

Post Lines::added_post(PlanePoint at, bool on_ground) {
  return {.key = std::uint64_t{1} << 32 | added_posts_++,
          .at = at,
          .height_m = static_cast<float>(relief_.height_m(at)),
          .on_ground = on_ground};
}

void Lines::add_line(const Feature& feature, const Post& from, const Post& to) {
  const double length_m = distance(from.at, to.at);
  const auto grade = static_cast<float>((to.height_m - from.height_m) / length_m);
  added_.push_back(
      {.index = static_cast<std::uint32_t>(network_.segments().size() + added_.size()),
       .feature = &feature,
       .from = from,
       .to = to,
       .intervals = intervals(length_m),
       .grade = std::isfinite(grade) ? std::clamp(grade, -kSteepestAddedGrade, kSteepestAddedGrade) : 0});
}

void Lines::join_to_nearest_line(const Post& end, const Feature& feature) {
  const std::vector<Line> lines = near(PlaneBox{end.at, end.at}.grown(kJoinM));
  const auto gap = [&](const Line& line) {
    const bool joinable = line.feature->level == Level::kGround && line.feature != &feature;
    return joinable ? squared_distance(line.segment(), end.at) : std::numeric_limits<double>::infinity();
  };
  const auto nearest = std::ranges::min_element(lines, {}, gap);
  if (nearest == lines.end() || gap(*nearest) > kJoinM * kJoinM) {
    return;
  }
  const int interval = nearest->interval_at(nearest_fraction(nearest->segment(), end.at));
  for (const auto& [from, to] :
       {std::pair(post(*nearest, interval), end), std::pair(end, post(*nearest, interval + 1))}) {
    add_line(*nearest->feature, from, to);
    added_.back().forward = nearest->forward;
    added_.back().backward = nearest->backward;
  }
}

}  // namespace overland
