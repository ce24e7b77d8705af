#include "engine/calls/fields.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "engine/engine.h"
#include "engine/wire/read_field.h"
#include "engine/wire/write_layout.h"
#include "engine/wire/write_result.h"
#include "planner/fields/field.h"
#include "planner/fields/matrix.h"
#include "planner/fields/raster.h"
#include "planner/fields/reach.h"

namespace overland {
namespace {

constexpr int kCellsInPart = 128 * 1024;

// Fills in a field's outcome. Returns whether any of its goals can be searched from.
template <class Response>
bool write_outcome(CostField& field, Work& work, Response& response) {
  const std::optional<LegResult> refusal = field.locate_goals(work.control);
  response.set_outcome(to_message(refusal ? refusal->outcome : Outcome::kFound));
  response.set_detail(refusal ? refusal->detail : "");
  response.set_world_version(field.world().world->version());
  work.call.note_outcome(v1::Outcome_Name(response.outcome()));
  return !refusal;
}

void write_polygon(const ZonePolygon& polygon, v1::Polygon& message) {
  for (const std::vector<Geocentric>& points : polygon.rings) {
    v1::Ring& ring = message.has_outer() ? *message.add_holes() : *message.mutable_outer();
    for (const Geocentric point : points) {
      const Geodetic place = to_geodetic(point);
      v1::Geodetic& written = *ring.add_points()->mutable_geodetic();
      written.set_latitude_deg(place.latitude_deg);
      written.set_longitude_deg(place.longitude_deg);
    }
  }
}

v1::GetFieldGridResponse rows_of(const CostRaster& raster, int first_row, int count) {
  v1::GetFieldGridResponse part;
  part.set_first_row(first_row);
  for (int row = first_row; row < std::min(first_row + count, raster.rows); ++row) {
    for (const float cost :
         std::span(raster.costs).subspan(raster.index({0, raster.rows - 1 - row}), raster.columns)) {
      part.add_costs(std::isinf(cost) ? std::numeric_limits<float>::quiet_NaN() : cost);
    }
  }
  return part;
}

}  // namespace

Reply<v1::FindReachResponse> find_reach_call(const v1::FindReachRequest& request, Work& work) {
  const RequestPath top;
  const Worlds::Pinned served = work.engine.worlds().find(request.world());
  (top / "times_s").require(!request.times_s().empty(), "at least one time, in seconds");
  (top / "times_s").count_at_most(request.times_s_size(), kMaxReachTimes);
  for (int i = 0; i < request.times_s_size(); ++i) {
    (top / "times_s")[i].positive(request.times_s(i), 1'000'000);
  }
  FieldDefinition definition = read_field_rules(request, *served, work.engine.overlays(), top);
  definition.mover = without_observers(std::move(definition.mover));
  definition.mover.by_time = true;
  definition.search_direction = request.inbound() ? SearchDirection::kBackward : SearchDirection::kForward;
  for (const Place& start : read_places(request.starts(), *served, top / "starts")) {
    definition.goals.push_back({start});
  }
  const std::shared_ptr<CostField> field =
      work.engine.fields().find(field_world(served), std::move(definition));

  v1::FindReachResponse response;
  response.set_node_spacing_m(field->grid().spacing_m());
  if (write_outcome(*field, work, response)) {
    for (const Reach& reach :
         find_reach(*field, std::vector(request.times_s().begin(), request.times_s().end()), work.control)) {
      const double time_s = request.times_s(response.reaches_size());
      v1::Reach& message = *response.add_reaches();
      message.set_time_s(time_s);
      message.set_area_m2(reach.area_m2);
      std::ranges::for_each(reach.polygons,
                            [&](const ZonePolygon& part) { write_polygon(part, *message.add_polygons()); });
    }
  }
  return response;
}

Reply<v1::MakeCostMatrixResponse> make_cost_matrix(const v1::MakeCostMatrixRequest& request, Work& work) {
  const RequestPath top;
  const Worlds::Pinned served = work.engine.worlds().find(request.world());
  FieldDefinition rules = read_field_rules(request, *served, work.engine.overlays(), top);
  work.engine.views().add_to(rules.mover, *served->world, work.control);
  const MatrixRequest matrix{
      .starts = read_places(request.starts(), *served, top / "starts"),
      .goals = read_places(request.goals(), *served, top / "goals"),
      .mover = std::move(rules.mover),
      .node_spacing_m = rules.node_spacing_m,
      .snap_radius_m = rules.snap_radius_m,
      .max_cost = read_max_cost(request.has_max_cost(), request.max_cost(), top / "max_cost")};
  if (const std::size_t pairs = matrix.starts.size() * matrix.goals.size(); pairs > kMaxMatrixPairs) {
    (top / "starts")
        .fail(fmt::format("make {} pairs with the goals, over the limit of {}; split the request", pairs,
                          kMaxMatrixPairs));
  }
  v1::MakeCostMatrixResponse response;
  response.set_world_version(served->world->version());
  for (const std::vector<FieldCost>& costs :
       cost_matrix(work.engine.fields(), field_world(served), matrix, work.control)) {
    v1::CostRow& row = *response.add_rows();
    for (const auto [outcome, cost] : costs) {
      row.add_outcomes(to_message(outcome));
      row.add_costs(outcome == Outcome::kFound ? cost : kUnlimited);
    }
  }
  return response;
}

Reply<void> get_field_grid(const v1::GetFieldGridRequest& request, Work& work,
                           Stream<v1::GetFieldGridResponse> stream) {
  const RequestPath top;
  const Worlds::Pinned served = work.engine.worlds().find(request.field().world(), "field.world");
  FieldDefinition definition = read_field(request.field(), *served, work.engine.overlays(), top / "field");
  definition.search_direction = request.outbound() ? SearchDirection::kForward : SearchDirection::kBackward;
  if (request.outbound() &&
      std::ranges::any_of(definition.goals, [](const FieldGoal& goal) { return goal.radius_m > 0; })) {
    (top / "outbound").fail("cannot be given for goals that have a radius_m; leave one out");
  }
  const std::optional<double> max_cost =
      read_max_cost(request.field().has_max_cost(), request.field().max_cost(), top / "field" / "max_cost");
  work.engine.views().add_to(definition.mover, *served->world, work.control);
  const std::shared_ptr<CostField> field =
      work.engine.fields().find(field_world(served), std::move(definition));

  v1::GetFieldGridResponse heading;
  if (write_outcome(*field, work, heading)) {
    const auto raster =
        std::make_shared<CostRaster>(rasterise(*field, max_cost.value_or(kUnlimited), work.control));
    const double cell_m = field->grid().spacing_m();
    write_layout(field->definition().goals.front().place.geodetic(),
                 field->grid().point(raster->first) + cell_m * PlanePoint{-0.5, raster->rows - 0.5}, cell_m,
                 raster->columns, raster->rows, *heading.mutable_layout());
    const int rows = std::max(1, kCellsInPart / raster->columns);
    stream.for_each((raster->rows + rows - 1) / rows,
                    [raster, rows, stream](std::size_t part, Work&) -> Reply<void> {
                      stream.write(rows_of(*raster, static_cast<int>(part) * rows, rows));
                      return {};
                    });
  }
  stream.write(heading);
  return {};
}

}  // namespace overland
