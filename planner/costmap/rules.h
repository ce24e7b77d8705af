#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "overland/metric.h"
#include "planner/model/mobility.h"
#include "terrain/features/feature.h"
#include "terrain/world.h"

namespace overland {

// How hard some ground is to cross, apart from its slope.
struct Going {
  float speed_limit_mps = 0;
  float time_factor = 1;
};

// What one entity makes of a world's features. Cheap to make and to ask; thread-safe.
// The features asked about may be an overlay's own, whose type is then one of the world's or zero.
class Rules {
 public:
  // Both must outlive this.
  Rules(const World& world, const Mobility& mobility);

  // Whether travel off preferred lines must keep clear of it.
  bool blocks(const Feature& feature) const;
  bool blocks_some_road() const { return blocks_some_road_; }

  // Whether the entity travels along this line, in the direction of its vertices or against it.
  bool follows(const Feature& line, bool forward) const;
  bool follows_some_line() const { return follows_some_line_; }  // Of the world's network.
  // Whether the entity travels along such lines, judging by the type alone.
  bool travels_on(const Feature& line) const { return rule_of(line).preferred && !rule_of(line).shunned; }

  // Whether a line that the entity follows is closed to through traffic, and open only to reach an endpoint
  // that lies on it.
  bool is_destination_only(const Feature& line) const;
  // Why follows() is false, such as "height limit 2.2 m", "one way" or "bollard". Empty if it is true.
  std::string why_closed(const Feature& line, bool forward) const;
  bool obeys(const TurnRestriction& restriction) const;

  // Whether the entity may not travel along a line's surface off road, because it is closed one way or both.
  bool bars_surface(const Feature& line) const;
  // Whether a line, such as a motorway, is crossed, joined and left only where the map says.
  bool is_limited_access(const Feature& line) const { return rule_of(line).limited_access; }

  Going along(const Feature& line) const;
  Going across(const Feature& area) const;  // Land cover, or water that does not block.
  Going open_ground() const { return ground_; }

  // A bound on the going: none in this world, rasters included, has a higher speed or a lower time factor.
  Going easiest_along() const { return easiest_along_; }
  Going easiest_across() const { return easiest_across_; }

  // The rasters that the entity has a rule for, as indices into World::raster_names(); and those of them that
  // do more than close cells.
  std::span<const std::size_t> rasters() const { return rasters_; }
  std::span<const std::size_t> priced_rasters() const { return priced_rasters_; }

  // Applies one of those to steps off road. A cost factor only grows; infinity closes the step.
  void apply_raster(std::size_t raster, std::span<const float> values, std::span<float> speed_limit_mps,
                    std::span<float> time_factor, std::span<float> cost_factor) const;

 private:
  struct TypeRule {
    Going going;
    bool impassable = false;
    bool preferred = false;
    bool shunned = false;  // Never followed.
    bool limited_access = false;
  };

  TypeRule rule_for(std::string_view type) const;
  const TypeRule& rule_of(const Feature& feature) const;

  const Mobility* mobility_;
  Going ground_;
  std::vector<TypeRule> types_;
  TypeRule plain_road_;  // For an overlay's road of a type that the world lacks.
  float wading_speed_mps_ = 0;
  Going easiest_along_;
  Going easiest_across_;
  bool blocks_some_road_ = false;
  bool follows_some_line_ = false;
  std::vector<std::size_t> rasters_;
  std::vector<const RasterRule*> raster_rules_;  // For each of those.
  std::vector<std::size_t> priced_rasters_;
};

}  // namespace overland
