#include "planner/fields/reach.h"

#include "planner/fields/field.h"
#include "planner/fields/outline.h"

namespace overland {
namespace {

// An outline is drawn towards the costs just past it, so the field is read this many typical steps further.
constexpr double kMarginSteps = 4;

}  // namespace

std::vector<Reach> find_reach(CostField& field, std::span<const double> limits, const Control& control) {
  const double step_cost =
      field.with_context([](QueryContext& context) { return context.segments.typical_step().cost; });
  const CostRaster raster = rasterise(field, std::ranges::max(limits) + kMarginSteps * step_cost, control);
  const PlanePoint origin = field.grid().point(raster.first);
  const double spacing_m = field.grid().spacing_m();
  std::vector<Reach> reaches;
  for (const double limit : limits) {
    Reach& reach = reaches.emplace_back();
    for (const Island& island : outline(raster, static_cast<float>(limit), control)) {
      reach.area_m2 += island.area * spacing_m * spacing_m;
      ZonePolygon& polygon = reach.polygons.emplace_back();
      for (const std::vector<PlanePoint>& ring : island.rings) {
        std::ranges::transform(ring, std::back_inserter(polygon.rings.emplace_back()), [&](PlanePoint point) {
          return field.frame().to_surface(origin + spacing_m * point);
        });
      }
    }
  }
  return reaches;
}

}  // namespace overland
