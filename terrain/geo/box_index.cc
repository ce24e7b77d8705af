#include "terrain/geo/box_index.h"

#include <algorithm>
#include <utility>
#define BOOST_ALLOW_DEPRECATED_HEADERS  // Boost 1.74 includes some of its own.
#include <boost/geometry/algorithms/disjoint.hpp>
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

namespace overland {
namespace {

namespace geometry = boost::geometry;
using FloatPoint = geometry::model::point<float, 3, geometry::cs::cartesian>;
using FloatBox = geometry::model::box<FloatPoint>;
using Entry = std::pair<FloatBox, std::uint32_t>;

// Rounding keeps order, so boxes that overlap as doubles overlap as floats.
FloatBox rounded(const Box& box) {
  const auto point = [](Geocentric p) {
    return FloatPoint(static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z));
  };
  return {point(box.min), point(box.max)};
}

}  // namespace

struct BoxIndex::Tree {
  geometry::index::rtree<Entry, geometry::index::linear<16>> entries;
};

Box Box::around(std::span<const Geocentric> points) {
  Box box;
  for (const Geocentric& p : points) {
    box.min = {std::min(box.min.x, p.x), std::min(box.min.y, p.y), std::min(box.min.z, p.z)};
    box.max = {std::max(box.max.x, p.x), std::max(box.max.y, p.y), std::max(box.max.z, p.z)};
  }
  return box;
}

Box box_under(const Frame& frame, const PlaneBox& box) {
  return box_under(frame, std::array{box.min, box.max, PlanePoint{box.min.x, box.max.y},
                                     PlanePoint{box.max.x, box.min.y}});
}

Box box_under(const Frame& frame, const std::array<PlanePoint, 4>& corners) {
  std::array<Geocentric, 4> under;
  std::ranges::transform(corners, under.begin(), [&](PlanePoint corner) { return frame.to_surface(corner); });
  return Box::around(under).with_bulge();
}

BoxIndex::BoxIndex(std::span<const Box> boxes) {
  if (boxes.empty()) {
    return;
  }
  std::vector<Entry> entries;
  entries.reserve(boxes.size());
  for (const Box& box : boxes) {
    entries.emplace_back(rounded(box), entries.size());
  }
  tree_ = std::make_shared<const Tree>(Tree{{entries.begin(), entries.end()}});
}

void BoxIndex::find(const Box& box, std::vector<std::uint32_t>& found) const {
  if (!tree_) {
    return;
  }
  const auto before = std::ssize(found);
  const auto keep = [&](const Entry& entry) { found.push_back(entry.second); };
  tree_->entries.query(geometry::index::intersects(rounded(box)), boost::make_function_output_iterator(keep));
  std::sort(found.begin() + before, found.end());
}

bool BoxIndex::overlaps(const Box& box) const {
  const auto ignore = boost::make_function_output_iterator([](const Entry&) {});
  return tree_ && tree_->entries.query(geometry::index::intersects(rounded(box)), ignore) > 0;
}

}  // namespace overland
