#include "engine/calls/sample_terrain.h"

#include <cmath>
#include <set>

#include "engine/engine.h"
#include "engine/wire/read_position.h"
#include "engine/wire/write_result.h"
#include "terrain/elevation_sampler.h"
#include "terrain/spot_height.h"

namespace overland {
namespace {

// One plane serves the samples within this distance of its origin, where its lengths are true to 0.01%.
constexpr double kPlaneReachM = 50'000;

// A plane, with the terrain as seen from it.
struct Neighbourhood {
  Neighbourhood(const World& world, Geodetic origin) : frame(origin, 0), sampler(world, frame) {}

  Frame frame;
  ElevationSampler sampler;
};

bool holds(const Piece& area, const Frame& frame, PlanePoint point) {
  bool inside = false;
  std::uint32_t first = 0;
  for (const std::uint32_t end : area.run_ends) {
    for (std::uint32_t i = first + 1; i < end; ++i) {
      const PlanePoint a = frame.to_plane(area.vertices[i - 1]) - point;
      const PlanePoint b = frame.to_plane(area.vertices[i]) - point;
      inside ^= (a.y > 0) != (b.y > 0) && (cross(a, b) > 0) == (b.y > 0);
    }
    first = end;
  }
  return inside;
}

void write_types(const Features& features, const Frame& frame, Geocentric surface,
                 v1::TerrainSample& sample) {
  std::vector<Piece> pieces;
  features.pieces_in(Box::around(surface, 1), false, pieces);
  std::set<std::string_view> types;
  for (const Piece& piece : pieces) {
    if (piece.is_area && holds(piece, frame, frame.to_plane(surface))) {
      types.insert(features.type_names()[features.all()[piece.feature].type]);
    }
  }
  for (const std::string_view type : types) {
    sample.add_types(std::string(type));
  }
}

// The slope is measured across one cell, the shortest distance that the data resolves.
void write_slope(Neighbourhood& near, PlanePoint point, v1::TerrainSample& sample) {
  const double half_m = near.sampler.cell_size(PlaneBox::around(point, point)).short_m / 2;
  const auto grade = [&](PlanePoint step) {
    return (near.sampler.height_m(point + step) - near.sampler.height_m(point - step)) / (2 * half_m);
  };
  const PlanePoint uphill{grade({half_m, 0}), grade({0, half_m})};
  if (std::isfinite(length(uphill))) {
    sample.set_slope_percent(100 * length(uphill));
  }
  if (length(uphill) > 0) {
    sample.set_aspect_deg(near.frame.heading_deg(point, -1 * uphill));
  }
}

void write_sample(const World& world, Neighbourhood& near, Geodetic place, v1::TerrainSample& sample) {
  const Geocentric surface = to_surface(place);
  const PlanePoint point = near.frame.to_plane(surface);
  const std::optional<double> height_m = spot_height_m(world, place);
  place.height_m = height_m.value_or(0);
  write_geodetic(place, *sample.mutable_geodetic());
  if (height_m) {
    write_geocentric(to_geocentric(place), *sample.mutable_geocentric());
    write_slope(near, point, sample);
  } else {
    sample.mutable_geodetic()->clear_height_m();
  }
  sample.set_on_terrain(height_m || near.sampler.covers(point));
  write_types(world.features(), near.frame, surface, sample);
  for (std::size_t raster = 0; raster < world.raster_names().size(); ++raster) {
    float value = 0;
    near.sampler.raster_values(raster, {&point, 1}, {&value, 1});
    if (!std::isnan(value)) {
      (*sample.mutable_rasters())[world.raster_names()[raster]] = value;
    }
  }
}

}  // namespace

Reply<v1::SampleTerrainResponse> sample_terrain(const v1::SampleTerrainRequest& request, Work& work) {
  const Worlds::Pinned served = work.engine.worlds().find(request.world());
  const RequestPath whole;
  const RequestPath positions = whole / "positions";
  positions.count_at_most(request.positions_size(), kMaxSamplePositions);

  v1::SampleTerrainResponse response;
  response.set_world_version(served->world->version());
  std::optional<Neighbourhood> near;
  for (int i = 0; i < request.positions_size(); ++i) {
    work.control.on_progress({});
    throw_if_stopped(work.control);
    const Geodetic place = read_position(request.positions(i), *served, positions[i]).geodetic();
    if (!near || distance(near->frame.origin(), to_surface(place)) > kPlaneReachM) {
      near.emplace(*served->world, place);
    }
    write_sample(*served->world, *near, place, *response.add_samples());
  }
  return response;
}

}  // namespace overland
