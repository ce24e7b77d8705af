#include "terrain/gis/geoid.h"

#include <fmt/format.h>
#include <proj.h>

#include <cmath>
#include <limits>

#include "terrain/geo/coordinates.h"
#include "terrain/gis/data_files.h"

namespace overland {
namespace {

std::shared_ptr<PJ_CONTEXT> offline_context() {
  std::shared_ptr<PJ_CONTEXT> context(proj_context_create(), proj_context_destroy);
  proj_context_set_enable_network(context.get(), 0);
  proj_log_func(context.get(), nullptr, [](void*, int, const char*) {});
  return context;
}

std::shared_ptr<PJ> owned(PJ* object) { return {object, proj_destroy}; }

// Of the grids that an operation uses, the one that shifts heights.
GeoidGrid vertical_grid_of(PJ_CONTEXT* context, PJ* operation) {
  const char* pipeline = proj_as_proj_string(context, operation, PJ_PROJ_5, nullptr);
  if (pipeline == nullptr) {
    return {};
  }
  for (int i = 0; i < proj_coordoperation_get_grid_used_count(context, operation); ++i) {
    const char* name = nullptr;
    int available = 0;
    proj_coordoperation_get_grid_used(context, operation, i, &name, nullptr, nullptr, nullptr, nullptr,
                                      nullptr, &available);
    if (std::string_view(pipeline).find(fmt::format("vgridshift +grids={}", name)) != std::string::npos) {
      return {.name = name, .installed = available != 0};
    }
  }
  return {};
}

}  // namespace

// An explicit pipeline fails when its grid is missing. One that PROJ chooses leaves heights as they are.
Geoid::Geoid(const std::string& grid) : grid_(grid), context_(offline_context()) {
  if (grid.find_first_of(",\"") != std::string::npos) {
    throw unreadable(grid, "PROJ cannot open a geoid whose path has a comma or a quotation mark; rename it");
  }
  const std::string pipeline = fmt::format("+proj=vgridshift +grids=\"{}\" +multiplier=1", grid);
  shift_ = owned(proj_create(context_.get(), pipeline.c_str()));
  if (!shift_) {
    throw unreadable(grid,
                     "the geoid grid is missing, or is not a GTX or GeoTIFF grid that PROJ reads "
                     "(Debian's proj-data package has EGM96)");
  }
}

std::shared_ptr<const Geoid> Geoid::egm96() { return std::make_shared<const Geoid>("egm96_15.gtx"); }

void Geoid::heights(std::span<const double> longitudes_deg, std::span<const double> latitudes_deg,
                    std::span<double> heights_m) const {
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < heights_m.size(); ++i) {
    heights_m[i] = std::numeric_limits<double>::quiet_NaN();
    if (std::isnan(latitudes_deg[i])) {
      continue;
    }
    const PJ_COORD point = proj_coord(std::remainder(longitudes_deg[i], 360) * kRadiansPerDegree,
                                      latitudes_deg[i] * kRadiansPerDegree, 0, 0);
    const double height_m = proj_trans(shift_.get(), PJ_FWD, point).lpz.z;
    if (std::isfinite(height_m)) {
      heights_m[i] = height_m;
    }
    proj_errno_reset(shift_.get());
  }
}

GeoidGrid find_geoid_grid(const std::string& compound_wkt, double longitude_deg, double latitude_deg) {
  const auto holder = offline_context();
  PJ_CONTEXT* context = holder.get();
  const auto from = owned(proj_create(context, compound_wkt.c_str()));
  const auto to = owned(proj_create(context, "EPSG:4979"));
  if (!from || !to) {
    return {};
  }
  const std::shared_ptr<PJ_OPERATION_FACTORY_CONTEXT> search(
      proj_create_operation_factory_context(context, nullptr), proj_operation_factory_context_destroy);
  proj_operation_factory_context_set_area_of_interest(context, search.get(), longitude_deg, latitude_deg,
                                                      longitude_deg + 1e-6, latitude_deg + 1e-6);
  proj_operation_factory_context_set_spatial_criterion(context, search.get(),
                                                       PROJ_SPATIAL_CRITERION_PARTIAL_INTERSECTION);
  // Operations whose grids are installed come first.
  proj_operation_factory_context_set_grid_availability_use(context, search.get(),
                                                           PROJ_GRID_AVAILABILITY_USED_FOR_SORTING);
  const std::shared_ptr<PJ_OBJ_LIST> operations(
      proj_create_operations(context, from.get(), to.get(), search.get()), proj_list_destroy);
  for (int i = 0; operations && i < proj_list_get_count(operations.get()); ++i) {
    GeoidGrid grid = vertical_grid_of(context, owned(proj_list_get(context, operations.get(), i)).get());
    if (!grid.name.empty()) {
      return grid;
    }
  }
  return {};
}

}  // namespace overland
