#include "planner/fields/changes.h"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace overland {
namespace {

// Water runs all through a world, so it counts as many changes.
constexpr std::size_t kChangesInRules = 100;

const Overlay& overlay_of(const Mover& mover) {
  static const Overlay none;
  return mover.overlay ? *mover.overlay : none;
}

// Whether the two differ only in what no metric can read, and what leaves open ground alone.
bool differ_by_feature_alone(Mobility a, const Mobility& b) {
  if (a.speed_by_type_kmh.find("ground") != b.speed_by_type_kmh.find("ground")) {
    return false;
  }
  a.swims = b.swims;
  a.impassable_types = b.impassable_types;
  a.passable_types = b.passable_types;
  a.impassable_is_absolute = b.impassable_is_absolute;
  a.speed_by_type_kmh = b.speed_by_type_kmh;
  return a == b;
}

// Those in one list and not in the other, whatever their order.
std::vector<const Zone*> unshared_zones(const std::vector<Zone>& a, const std::vector<Zone>& b) {
  const auto tag = [](const Zone& zone) {
    const auto* buffer = std::get_if<ZoneBuffer>(&zone.shape);
    return (buffer != nullptr ? buffer->points : std::get<ZonePolygon>(zone.shape).rings.front()).front().x;
  };
  const auto [rest_of_a, rest_of_b] = std::ranges::mismatch(a, b);
  std::unordered_multimap<double, const Zone*> unmatched;
  std::for_each(rest_of_a, a.end(), [&](const Zone& zone) { unmatched.emplace(tag(zone), &zone); });
  std::vector<const Zone*> unshared;
  for (const Zone& zone : std::span(rest_of_b, b.end())) {
    const auto [first, last] = unmatched.equal_range(tag(zone));
    const auto twin = std::find_if(first, last, [&](const auto& other) { return *other.second == zone; });
    if (twin == last) {
      unshared.push_back(&zone);
    } else {
      unmatched.erase(twin);
    }
  }
  for (const auto& [unused, zone] : unmatched) {
    unshared.push_back(zone);
  }
  return unshared;
}

std::vector<std::string> unshared_ids(std::vector<std::string> a, std::vector<std::string> b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  std::vector<std::string> unshared;
  std::ranges::set_symmetric_difference(a, b, std::back_inserter(unshared));
  return unshared;
}

std::vector<Observer> unshared_observers(std::vector<Observer> a, const std::vector<Observer>& b) {
  std::vector<Observer> unshared;
  for (const Observer& observer : b) {
    if (const auto twin = std::ranges::find(a, observer); twin != a.end()) {
      a.erase(twin);
    } else {
      unshared.push_back(observer);
    }
  }
  unshared.insert(unshared.end(), a.begin(), a.end());
  return unshared;
}

bool same_going(Going a, Going b) {
  return a.speed_limit_mps == b.speed_limit_mps && a.time_factor == b.time_factor;
}

class TileMarker {
 public:
  TileMarker(QueryContext& context, const SavedLabels& labels)
      : context_(context),
        margin_m_(context.costmap.clearance_m() + 1 +
                  2 * std::max(context.grid.spacing_m(), context.roads.road_node_spacing_m())) {
    for (const auto& [index, tile] : labels) {
      unmarked_.push_back({tile->tile, context.grid.padded_box(tile->tile).grown(margin_m_)});
    }
  }

  void mark(const PlaneBox& change) {
    mark_if([&](const PlaneBox& box) { return box.overlaps(change); });
  }

  // Closing ground changes no price but those of the arcs that it stops.
  void mark_closure(const PlaneBox& change) {
    for (const Candidate& candidate : unmarked_) {
      if (candidate.reach.overlaps(change)) {
        PlaneBox& box =
            closures_.try_emplace(candidate.tile.key(), candidate.tile, change).first->second.second;
        box = box.with(change.min).with(change.max);
      }
    }
  }

  // An added road's ends also gain road edges to the nearest road nodes of whatever they join.
  void mark(const AddedRoad& road) {
    for (std::size_t i = 1; i < road.points.size(); ++i) {
      mark(box_of(road.points[i - 1], road.points[i]).grown(margin_m_ + 2 * kLostSpanMarginM));
    }
  }

  // `changed` has an entry for each of the world's features.
  void mark_features(const std::vector<bool>& changed) {
    const Network& network = context_.permissions.world().network();
    std::vector<Piece> pieces;
    std::vector<SegmentIndex> segments;
    mark_if([&](const PlaneBox& reach) {
      const PlaneBox box = reach.grown(kLostSpanMarginM);
      const Box under = box_under(context_.frame, box);
      pieces.clear();
      segments.clear();
      context_.permissions.world().features().pieces_in(under, true, pieces);
      network.segments_in(under, segments);
      const auto piece_changed = [&](const Piece& piece) {
        return changed[piece.feature] && Shape(piece, context_.frame).box().overlaps(box);
      };
      const auto segment_changed = [&](SegmentIndex index) {
        const Segment& segment = network.segments()[index];
        return changed[segment.feature] &&
               box_of(network.vertices()[segment.from].position, network.vertices()[segment.to].position)
                   .overlaps(box);
      };
      return std::ranges::any_of(pieces, piece_changed) || std::ranges::any_of(segments, segment_changed);
    });
  }

  std::vector<Change> marked() && {
    for (const auto& [index, closure] : closures_) {
      marked_.push_back(
          {closure.first, closure.second.grown(margin_m_ + kPadding * context_.grid.spacing_m())});
    }
    return std::move(marked_);
  }

 private:
  struct Candidate {
    TileIndex tile;
    PlaneBox reach;
  };

  PlaneBox box_of(Geocentric a, Geocentric b) const {
    return PlaneBox::around(context_.frame.to_plane(a), context_.frame.to_plane(b));
  }

  template <class Test>
  void mark_if(const Test& is_changed) {
    std::erase_if(unmarked_, [&](const Candidate& candidate) {
      if (!is_changed(candidate.reach)) {
        return false;
      }
      marked_.push_back({candidate.tile});
      return true;
    });
  }

  QueryContext& context_;
  double margin_m_;  // More than the longest arc but for long edges, and than the reach of any obstacle.
  std::vector<Candidate> unmarked_;
  std::vector<Change> marked_;
  std::unordered_map<std::uint64_t, std::pair<TileIndex, PlaneBox>> closures_;
};

// Empty if there are none.
std::vector<bool> changed_features(const Mover& before, const Mover& after, const World& world) {
  const auto ids = unshared_ids(overlay_of(before).closed_feature_ids, overlay_of(after).closed_feature_ids);
  const bool same_rules = before.mobility == after.mobility;
  if (ids.empty() && same_rules) {
    return {};
  }
  const auto features = world.features().all();
  std::vector<bool> changed(features.size());
  const Rules was(world, before.mobility);
  const Rules is(world, after.mobility);
  for (std::size_t i = 0; i < features.size() && !same_rules; ++i) {
    const Feature& feature = features[i];
    changed[i] = was.blocks(feature) != is.blocks(feature) ||
                 was.follows(feature, true) != is.follows(feature, true) ||
                 was.follows(feature, false) != is.follows(feature, false) ||
                 !same_going(was.along(feature), is.along(feature)) ||
                 !same_going(was.across(feature), is.across(feature));
  }
  for (const std::string& id : ids) {
    std::ranges::for_each(world.features().with_id(id), [&](FeatureIndex part) { changed[part] = true; });
  }
  return changed;
}

}  // namespace

std::optional<std::size_t> count_changes(const FieldDefinition& a, const FieldDefinition& b) {
  if (a.goals != b.goals || a.node_spacing_m != b.node_spacing_m || a.snap_radius_m != b.snap_radius_m ||
      a.search_direction != b.search_direction || a.mover.metric != b.mover.metric ||
      a.mover.by_time != b.mover.by_time || a.mover.metric_parameters != b.mover.metric_parameters ||
      a.mover.move_type != b.mover.move_type) {
    return std::nullopt;
  }
  const bool same_rules = a.mover.mobility == b.mover.mobility;
  if (!same_rules && !differ_by_feature_alone(a.mover.mobility, b.mover.mobility)) {
    return std::nullopt;
  }
  const Overlay& one = overlay_of(a.mover);
  const Overlay& other = overlay_of(b.mover);
  std::size_t changes = same_rules ? 0 : kChangesInRules;
  if (&one != &other) {
    changes += unshared_zones(one.zones, other.zones).size() +
               unshared_observers(one.observers, other.observers).size() +
               unshared_ids(one.closed_feature_ids, other.closed_feature_ids).size() +
               (one.added_roads == other.added_roads ? 0 : one.added_roads.size() + other.added_roads.size());
  }
  return changes;
}

std::vector<Change> find_changes(const Mover& before, const Mover& after, QueryContext& context,
                                 const SavedLabels& labels) {
  TileMarker marker(context, labels);
  const Overlay& was = overlay_of(before);
  const Overlay& is = overlay_of(after);
  for (const Zone* zone : unshared_zones(was.zones, is.zones)) {
    const PlaneBox box = Shape(*zone, context.frame).box();
    zone->cost_factor ? marker.mark(box) : marker.mark_closure(box);
  }
  for (const auto& [viewpoint, cost_factor] : unshared_observers(was.observers, is.observers)) {
    if (const PlanePoint at = context.frame.to_plane(viewpoint.surface); cost_factor > 1) {
      marker.mark(PlaneBox{at, at}.grown(viewpoint.range_m));
    }
  }
  const std::vector<bool> features = changed_features(before, after, context.permissions.world());
  if (!features.empty()) {
    marker.mark_features(features);
  }
  // The road nodes of added roads get their keys by counting those roads and their joints, so one change may
  // give them all new keys.
  if (!features.empty() || was.added_roads != is.added_roads) {
    for (const Overlay* overlay : {&was, &is}) {
      std::ranges::for_each(overlay->added_roads, [&](const AddedRoad& road) { marker.mark(road); });
    }
  }
  return std::move(marker).marked();
}

}  // namespace overland
