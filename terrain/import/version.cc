#include "terrain/import/version.h"

#include <array>

namespace overland {
namespace {

template <class Range>
void add_all(const Range& values, Digest& digest) {
  digest.add_bytes(std::as_bytes(std::span(values)));
}

void add_road(const RoadAttributes& road, Digest& digest) {
  add_all(std::array{road.carriageway_m, road.ferry_speed_mps.value_or(-1), road.max_height_m.value_or(-1),
                     road.max_width_m.value_or(-1), road.max_length_m.value_or(-1),
                     road.max_axle_load_t.value_or(-1), road.max_hgv_weight_t.value_or(-1),
                     road.wheeled_load_class.value_or(-1), road.tracked_load_class.value_or(-1)},
          digest);
  add_all(
      std::array{road.lanes, road.track_grade, road.sac_scale, static_cast<std::uint8_t>(road.smoothness)},
      digest);
  add_all(std::array{road.roundabout, road.ice_road}, digest);
  add_all(road.access, digest);
  add_all(road.obstructed, digest);
  digest.add(road.obstruction);
  for (const std::string& id : road.section_ids) {
    digest.add(id);
  }
}

void add_feature(const Feature& f, const std::string& type, Digest& digest) {
  for (const std::string* text : {&type, &f.surface, &f.id, &f.name}) {
    digest.add(*text);
  }
  add_all(std::array{static_cast<float>(f.level), static_cast<float>(f.oneway), f.ford ? 1.0F : 0.0F,
                     f.width_m.value_or(-1), f.depth_m.value_or(-1), f.max_speed_mps.value_or(-1),
                     f.max_weight_t.value_or(-1)},
          digest);
  if (f.road_attributes) {
    add_road(*f.road_attributes, digest);
  }
}

}  // namespace

void add_to_version(const Draft& draft, Digest& digest) {
  for (const Feature& feature : draft.features) {
    add_feature(feature, draft.type_names[feature.type], digest);
  }
  for (const DraftLine& line : draft.lines) {
    digest.add(line.feature);
    digest.add(line.layer);
    add_all(line.points, digest);
  }
  for (std::size_t i = 0; i < draft.pieces.size(); ++i) {
    digest.add(draft.pieces[i].feature);
    add_all(draft.pieces[i].vertices, digest);
  }
  for (const DraftTurn& turn : draft.turns) {
    for (const std::string& way : turn.ways) {
      digest.add(way);
    }
    digest.add(turn.id);
    digest.add(turn.rule);
    add_all(turn.junctions, digest);
    add_all(turn.modes, digest);
  }
  add_all(draft.true_dead_ends, digest);
}

}  // namespace overland
