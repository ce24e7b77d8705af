#include "planner/graph/tile_roads.h"

#include <bit>
#include <cmath>
#include <memory_resource>
#include <unordered_map>
#include <utility>

#include "planner/graph/lane_graph.h"

namespace overland {
namespace {

// Road nodes of different features get a connector when this near. Further apart, they join through the grid.
constexpr double kNearbyM = 12;

constexpr std::uint32_t kNone = ~std::uint32_t{0};

// About the memory that a road node, or a pair of them, takes while its arcs are priced. The number of pairs
// grows as the square of the number of road nodes.
constexpr std::size_t kRoadNodeBytes = 650;
constexpr std::size_t kPairBytes = 64;

bool is_in_or_beside_tile(GridIndex cell) {
  return cell.x >= -1 && cell.y >= -1 && cell.x <= kTileSide && cell.y <= kTileSide;
}

// Lists of numbered points in squares twice a reach wide, so that four of them hold all within that reach of
// a place. They wrap round, and so suit any extent.
class Bins {
 public:
  Bins(std::size_t points, PlanePoint least, double reach_m)
      : side_(std::bit_ceil(2 + 2 * static_cast<unsigned>(std::sqrt(points)))),
        origin_(least - PlanePoint{2 * reach_m, 2 * reach_m}),
        per_m_(1 / (2 * reach_m)),
        newest_(std::size_t{side_} * side_, kNone),
        earlier_(points) {}

  void add(std::uint32_t number, PlanePoint at) {
    const PlanePoint place = per_m_ * (at - origin_);
    earlier_[number] = std::exchange(newest(place.x, place.y), number);
  }

  template <class Visit>
  void for_each_near(PlanePoint at, const Visit& visit) {
    const PlanePoint place = per_m_ * (at - origin_);
    for (const double y : {place.y - 0.5, place.y + 0.5}) {
      for (const double x : {place.x - 0.5, place.x + 0.5}) {
        for (std::uint32_t number = newest(x, y); number != kNone; number = earlier_[number]) {
          visit(number);
        }
      }
    }
  }

 private:
  std::uint32_t& newest(double x, double y) {
    const auto wrapped = [this](double place) {
      return static_cast<unsigned>(static_cast<int>(place)) & (side_ - 1);
    };
    return newest_[wrapped(y) * side_ + wrapped(x)];
  }

  unsigned side_;
  PlanePoint origin_;
  double per_m_;
  std::vector<std::uint32_t> newest_;
  std::vector<std::uint32_t> earlier_;
};

}  // namespace

TileRoads::TileRoads(QueryContext& context, const Corridor* corridor, const Control& control)
    : context_(context),
      corridor_(corridor),
      control_(control),
      nearby_m_(std::min(kNearbyM, context.grid.spacing_m())) {}

void TileRoads::move_to(TileIndex tile, ArcSources sources, std::size_t held_bytes) {
  held_bytes_ = held_bytes;
  // The box holds every road node that a connector from this tile can reach.
  PlaneBox box = context_.grid.padded_box(tile, 1);
  box.max = box.max + PlanePoint{nearby_m_, nearby_m_};
  roads_ = context_.roads.empty() ? std::vector<RoadSegment>() : context_.roads.near(box);
  graph_.nodes.clear();
  graph_.sites.clear();
  graph_.edges.clear();
  graph_.links.clear();
  pairs_.clear();
  if (!roads_.empty()) {
    walk_roads(tile, box);
    set_ground_heights();
    if (sources == ArcSources::kAllNodes) {
      find_close_pairs(box);
    }
    split_into_lanes(graph_, context_);
    throw_if_stopped_or_full();
  }
}

void TileRoads::throw_if_stopped_or_full() const {
  throw_if_stopped(control_);
  throw_if_over_memory(control_,
                       held_bytes_ + graph_.nodes.size() * kRoadNodeBytes + pairs_.size() * kPairBytes);
}

void TileRoads::walk_roads(TileIndex tile, const PlaneBox& box) {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::uint64_t, std::uint32_t> site_of_key(2 * roads_.size(), &memory);
  const auto site_at = [&](const RoadSegment& road, int interval) {
    const RoadNode road_node = road.road_node(interval);
    const auto next = static_cast<std::uint32_t>(graph_.nodes.size());
    // Only an added road can meet a road between its ends.
    const bool may_be_shared =
        interval == 0 || interval == road.intervals || !context_.permissions.overlay().added_roads.empty();
    const std::uint32_t site =
        may_be_shared ? site_of_key.try_emplace(road_node.key, next).first->second : next;
    if (site == next) {
      const GridIndex cell = context_.grid.cell(road_node.at);
      graph_.nodes.push_back(road_node);
      graph_.sites.push_back({.feature = road.feature,
                              .cell = tile.local(cell),
                              .allowed = context_.area.contains(road_node.at) &&
                                         (corridor_ == nullptr || corridor_->contains(cell))});
    }
    return site;
  };
  const double radius_m = box.radius_m();
  std::uint32_t behind = 0;
  for (const RoadSegment& road : roads_) {
    const auto [first, last] = road.intervals_near(box.centre(), radius_m);
    // Most roads start where the one before ended, and need not look that up.
    if (graph_.nodes.empty() || first > 0 || graph_.nodes[behind].key != road.from.key) {
      behind = site_at(road, first);
    }
    for (int interval = first; interval <= last; ++interval) {
      const std::uint32_t ahead = site_at(road, interval + 1);
      graph_.edges.push_back({std::exchange(behind, ahead), ahead, &road, interval});
    }
    throw_if_stopped_or_full();
  }
}

void TileRoads::set_ground_heights() {
  const std::vector<float> ground_m = context_.roads.set_ground_heights(graph_.nodes);
  for (std::size_t i = 0; i < graph_.sites.size() && context_.permissions.may_leave_roads(); ++i) {
    RoadGraph::Site& site = graph_.sites[i];
    site.connectable = site.allowed && graph_.nodes[i].on_ground && !std::isnan(ground_m[i]) &&
                       is_in_or_beside_tile(site.cell);
  }
}

// A feature's road nodes go into the bins only once the next feature begins, so that most road nodes find the
// bins round them empty.
void TileRoads::find_close_pairs(const PlaneBox& box) {
  Bins bins(graph_.sites.size(), box.min, nearby_m_);
  for (std::uint32_t site = 0, binned = 0; site < graph_.sites.size(); ++site) {
    for (; graph_.sites[binned].feature != graph_.sites[site].feature; ++binned) {
      if (graph_.sites[binned].connectable) {
        bins.add(binned, graph_.nodes[binned].at);
      }
    }
    if (!graph_.sites[site].connectable) {
      continue;
    }
    bins.for_each_near(graph_.nodes[site].at, [&](std::uint32_t other) {
      const PlanePoint gap = graph_.nodes[other].at - graph_.nodes[site].at;
      if (dot(gap, gap) < nearby_m_ * nearby_m_ &&
          graph_.sites[other].feature != graph_.sites[site].feature) {
        pairs_.emplace_back(other, site);
      }
    });
    throw_if_stopped_or_full();
  }
}

}  // namespace overland
