#include "planner/sight/screens.h"

#include <algorithm>
#include <cmath>

#include "terrain/geo/plane_geometry.h"

namespace overland {
namespace {

// How far one sees among trees. So an observer just inside a wood sees out of it.
constexpr double kAmongTreesM = 30;

std::vector<PlaneSegment> outline_of(const Piece& area, const Frame& frame) {
  std::vector<PlaneSegment> outline;
  std::uint32_t begin = 0;
  for (const std::uint32_t end : area.run_ends) {
    for (std::uint32_t i = begin + 1; i < end; ++i) {
      outline.push_back({frame.to_plane(area.vertices[i - 1]), frame.to_plane(area.vertices[i])});
    }
    begin = end;
  }
  return outline;
}

// The x of each place where an outline crosses a row, rising.
std::vector<double> crossings_of(std::span<const PlaneSegment> outline, double y) {
  std::vector<double> crossings;
  for (const auto& [from, to] : outline) {
    if ((from.y > y) != (to.y > y)) {
      crossings.push_back(std::lerp(from.x, to.x, (y - from.y) / (to.y - from.y)));
    }
  }
  std::ranges::sort(crossings);
  return crossings;
}

// Of the buildings that hold the origin.
std::vector<FeatureIndex> hosts_of_origin(const Features& features, const Frame& frame) {
  std::vector<Piece> pieces;
  features.pieces_in(Box::around(frame.origin(), 1), false, pieces);
  std::vector<FeatureIndex> hosts;
  for (const Piece& piece : pieces) {
    if (piece.is_area && features.all()[piece.feature].kind == Kind::kBuilding &&
        std::ranges::count_if(crossings_of(outline_of(piece, frame), 0), [](double x) { return x > 0; }) %
                2 ==
            1) {
      hosts.push_back(piece.feature);
    }
  }
  return hosts;
}

}  // namespace

Screens::Screens(const World& world, const Frame& frame, ElevationSampler& elevation, double range_m,
                 double cell_m, const Control& control)
    : world_(world),
      elevation_(elevation),
      cell_m_(cell_m),
      window_(Window().grown(2 + static_cast<int>(range_m / cell_m))) {
  const Features& features = world.features();
  const std::vector<FeatureIndex> hosts = hosts_of_origin(features, frame);
  std::vector<Piece> pieces;
  features.pieces_in(box_under(frame, PlaneBox().grown(range_m)), false, pieces);
  for (const Piece& piece : pieces) {
    throw_if_stopped(control);
    const std::uint8_t height_m = piece.is_area ? height_of(features.all()[piece.feature]) : 0;
    if (height_m > 0 && std::ranges::find(hosts, piece.feature) == hosts.end()) {
      draw(outline_of(piece, frame), height_m);
    }
  }
  if (const LandCoverRaster* cover = world.land_cover()) {
    for (const auto& [value, feature] : cover->classes) {
      if (height_of(feature) == kWoodHeightM) {
        wooded_values_.push_back(value);
      }
    }
  }
}

std::uint8_t Screens::height_of(const Feature& feature) const {
  if (feature.kind == Kind::kBuilding) {
    return kBuildingHeightM;
  }
  return world_.features().type_names()[feature.type] == "landcover.forest" ? kWoodHeightM : 0;
}

// A cell is drawn if its middle is inside.
void Screens::draw(std::span<const PlaneSegment> outline, std::uint8_t height_m) {
  if (outline.empty()) {
    return;
  }
  if (drawn_m_.values.empty()) {
    drawn_m_ = {window_, 0};
  }
  const auto first_past = [&](double place_m) {
    return std::clamp(floor_to_int(place_m / cell_m_ + 0.5), window_.row, window_.end_row());
  };
  const auto [lowest, highest] =
      std::ranges::minmax(outline, {}, [](const PlaneSegment& edge) { return edge.from.y; });
  for (int row = first_past(lowest.from.y); row < first_past(highest.from.y); ++row) {
    const std::vector<double> crossings = crossings_of(outline, (row + 0.5) * cell_m_);
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
      for (int column = first_past(crossings[i - 1]), end = first_past(crossings[i]); column < end;
           ++column) {
        const bool is_seen_through =
            height_m == kWoodHeightM && cell_m_ * length(PlanePoint{column + 0.5, row + 0.5}) < kAmongTreesM;
        std::uint8_t& drawn_m = drawn_m_.at(column, row);
        drawn_m = is_seen_through ? drawn_m : std::max(drawn_m, height_m);
      }
    }
  }
}

void Screens::raise(std::span<const PlanePoint> points, std::span<float> heights_m) {
  if (!wooded_values_.empty()) {
    values_.resize(points.size());
    elevation_.raster_values(world_.land_cover()->raster, points, values_);
  } else if (drawn_m_.values.empty()) {
    return;
  }
  const double per_metre = 1 / cell_m_;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const PlanePoint at = points[i];
    if (!wooded_values_.empty() && dot(at, at) >= kAmongTreesM * kAmongTreesM &&
        std::ranges::find(wooded_values_, values_[i]) != wooded_values_.end()) {
      heights_m[i] += kWoodHeightM;
    } else if (!drawn_m_.values.empty()) {
      heights_m[i] +=
          static_cast<float>(drawn_m_.at(floor_to_int(at.x * per_metre), floor_to_int(at.y * per_metre)));
    }
  }
}

}  // namespace overland
