#include "terrain/gis/areas.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <array>

namespace overland {
namespace {

constexpr int kSegmentsPerQuarterTurn = 4;

struct Destroy {
  GEOSContextHandle_t context;
  void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(context, geometry); }
};
using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

GEOSCoordSequence* sequence_of(GEOSContextHandle_t context, std::span<const PlanePoint> points) {
  static_assert(sizeof(PlanePoint) == 2 * sizeof(double));
  return GEOSCoordSeq_copyFromBuffer_r(context, &points.front().x, points.size(), 0, 0);
}

GEOSGeometry* polygon_of(GEOSContextHandle_t context, const Rings& rings) {
  std::vector<GEOSGeometry*> made;
  for (const Ring& ring : rings) {
    made.push_back(GEOSGeom_createLinearRing_r(context, sequence_of(context, ring)));
  }
  return GEOSGeom_createPolygon_r(context, made.front(), made.data() + 1, made.size() - 1);
}

Geometry geometry_of(GEOSContextHandle_t context, const Polygons& polygons) {
  std::vector<GEOSGeometry*> parts;
  parts.reserve(polygons.size());
  for (const Rings& rings : polygons) {
    parts.push_back(polygon_of(context, rings));
  }
  return {GEOSGeom_createCollection_r(context, GEOS_MULTIPOLYGON, parts.data(), parts.size()), {context}};
}

Ring ring_of(GEOSContextHandle_t context, const GEOSGeometry* ring) {
  Ring points(GEOSGeomGetNumPoints_r(context, ring));
  GEOSCoordSeq_copyToBuffer_r(context, GEOSGeom_getCoordSeq_r(context, ring), &points.front().x, 0, 0);
  return points;
}

void add_polygons(GEOSContextHandle_t context, const GEOSGeometry* geometry, std::vector<Rings>& polygons) {
  if (geometry == nullptr || GEOSisEmpty_r(context, geometry) != 0) {
    return;
  }
  const int type = GEOSGeomTypeId_r(context, geometry);
  if (type == GEOS_POLYGON) {
    Rings& rings = polygons.emplace_back(1, ring_of(context, GEOSGetExteriorRing_r(context, geometry)));
    for (int i = 0; i < GEOSGetNumInteriorRings_r(context, geometry); ++i) {
      rings.push_back(ring_of(context, GEOSGetInteriorRingN_r(context, geometry, i)));
    }
  } else if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
    for (int i = 0; i < GEOSGetNumGeometries_r(context, geometry); ++i) {
      add_polygons(context, GEOSGetGeometryN_r(context, geometry, i), polygons);
    }
  }
}

// GEOS will not so much as hold a ring that is open or has under four points.
void close_rings(std::vector<Rings>& polygons) {
  const auto too_short = [](const Ring& ring) { return ring.size() < 4; };
  for (Rings& rings : polygons) {
    for (Ring& ring : rings) {
      if (!ring.empty() && ring.front() != ring.back()) {
        ring.push_back(ring.front());
      }
    }
    if (!rings.empty() && too_short(rings.front())) {
      rings.clear();
    }
    std::erase_if(rings, too_short);
  }
  std::erase_if(polygons, [](const Rings& rings) { return rings.empty(); });
}

}  // namespace

double signed_area(const Ring& ring) {
  double twice = 0;
  for (std::size_t i = 2; i < ring.size(); ++i) {
    twice += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
  }
  return twice / 2;
}

AreaMaker::AreaMaker() : context_(GEOS_init_r(), GEOS_finish_r) {}

std::vector<Rings> AreaMaker::repaired(std::vector<Rings> polygons) const {
  GEOSContextHandle_t context = context_.get();
  close_rings(polygons);
  const Geometry whole = geometry_of(context, polygons);
  if (GEOSisValid_r(context, whole.get()) == 1) {
    return polygons;
  }

  // The default method would turn an overlap into a gap.
  GEOSMakeValidParams* options = GEOSMakeValidParams_create_r(context);
  GEOSMakeValidParams_setMethod_r(context, options, GEOS_MAKE_VALID_STRUCTURE);
  GEOSMakeValidParams_setKeepCollapsed_r(context, options, 0);
  const Geometry valid(GEOSMakeValidWithParams_r(context, whole.get(), options), {context});
  GEOSMakeValidParams_destroy_r(context, options);
  polygons.clear();
  add_polygons(context, valid.get(), polygons);
  return polygons;
}

Polygons AreaMaker::combined(const Polygons& a, SetOperation operation, const Polygons& b) const {
  constexpr std::array kOperations{GEOSUnion_r, GEOSIntersection_r, GEOSDifference_r, GEOSSymDifference_r};
  GEOSContextHandle_t context = context_.get();
  const auto apply = kOperations[static_cast<std::size_t>(operation)];
  const Geometry result(apply(context, geometry_of(context, a).get(), geometry_of(context, b).get()),
                        {context});
  Polygons polygons;
  add_polygons(context, result.get(), polygons);
  return polygons;
}

Polygons AreaMaker::faces(std::span<const Ring> lines) const {
  GEOSContextHandle_t context = context_.get();
  std::vector<GEOSGeometry*> parts;
  for (const Ring& line : lines) {
    parts.push_back(GEOSGeom_createLineString_r(context, sequence_of(context, line)));
  }
  const Geometry all(GEOSGeom_createCollection_r(context, GEOS_MULTILINESTRING, parts.data(), parts.size()),
                     {context});
  // Polygonizing needs lines that meet only at their ends, which is what a union makes of them.
  const Geometry noded(GEOSUnaryUnion_r(context, all.get()), {context});
  Polygons polygons;
  if (const GEOSGeometry* input = noded.get()) {
    add_polygons(context, Geometry(GEOSPolygonize_r(context, &input, 1), {context}).get(), polygons);
  }
  return polygons;
}

std::vector<Rings> AreaMaker::widened(std::span<const PlanePoint> line, double width_m,
                                      bool round_ends) const {
  GEOSContextHandle_t context = context_.get();
  const Geometry middle(GEOSGeom_createLineString_r(context, sequence_of(context, line)), {context});
  const Geometry area(
      GEOSBufferWithStyle_r(context, middle.get(), width_m / 2, kSegmentsPerQuarterTurn,
                            round_ends ? GEOSBUF_CAP_ROUND : GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_ROUND, 0),
      {context});
  std::vector<Rings> polygons;
  add_polygons(context, area.get(), polygons);
  return polygons;
}

}  // namespace overland
