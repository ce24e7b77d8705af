#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "server/map/layers.h"

namespace overland {
namespace {

constexpr std::size_t kMostPieces = 30'000;
constexpr double kMarginPixels = 12;

// The zoom from which a feature is drawn. Minor ones would only be a smudge when zoomed out.
int least_zoom(const Feature& feature, std::string_view type) {
  const auto is_any = [type](std::initializer_list<std::string_view> beginnings) {
    return std::ranges::any_of(beginnings, [type](auto beginning) { return type.starts_with(beginning); });
  };
  if (feature.kind == Kind::kWater ||
      is_any({"road.motorway", "road.trunk", "road.primary", "river.river"})) {
    return MapTile::kLeastZoom;
  }
  if (feature.kind == Kind::kLandcover || is_any({"road.secondary", "road.tertiary"})) {
    return 9;
  }
  if (is_any({"road.footway", "road.steps", "road.cycleway", "road.service"})) {
    return 13;
  }
  return feature.kind == Kind::kBuilding || feature.kind == Kind::kBarrier ? 12 : 10;
}

// A piece's lines in pixels, rounded to a quarter, without repeated vertices. Empty if it is off the tile.
std::vector<std::vector<double>> runs_of(const Piece& piece, const MapTile& tile) {
  std::vector<std::vector<double>> runs;
  const Pixel first = tile.to_pixel(piece.vertices.front());
  PlaneBox box{{first.x, first.y}, {first.x, first.y}};
  std::uint32_t vertex = 0;
  for (const std::uint32_t end : piece.run_ends) {
    std::vector<double>& run = runs.emplace_back();
    for (; vertex < end; ++vertex) {
      const Pixel pixel = tile.to_pixel(piece.vertices[vertex]);
      const PlanePoint point{std::round(4 * pixel.x) / 4, std::round(4 * pixel.y) / 4};
      if (run.empty() || point != PlanePoint{run[run.size() - 2], run.back()}) {
        run.insert(run.end(), {point.x, point.y});
        box = box.with(point);
      }
    }
  }
  const bool shows = box.min != box.max &&
                     box.overlaps(PlaneBox{{0, 0}, {MapTile::kSide, MapTile::kSide}}.grown(kMarginPixels));
  return shows ? runs : decltype(runs)();
}

const char* name_of(Level level) {
  if (level == Level::kGround) {
    return "ground";
  }
  return level == Level::kBridge ? "bridge" : "tunnel";
}

int oneway_sign(Oneway oneway) {
  if (oneway == Oneway::kForward) {
    return 1;
  }
  return oneway == Oneway::kBackward ? -1 : 0;
}

}  // namespace

std::string list_features(const World& world, const MapTile& tile, const Control& control) {
  const Features& features = world.features();
  const auto zoom_of = [&](const Piece& piece) {
    const Feature& feature = features.all()[piece.feature];
    return least_zoom(feature, features.type_names()[feature.type]);
  };
  std::vector<Piece> pieces;
  features.pieces_in(Box::around(tile.frame().origin(), tile.radius_m()), true, pieces);
  std::erase_if(pieces, [&](const Piece& piece) {
    return zoom_of(piece) > tile.zoom() || features.all()[piece.feature].kind == Kind::kUnmapped;
  });
  if (pieces.size() > kMostPieces) {
    std::ranges::stable_sort(pieces, {}, zoom_of);
  }

  nlohmann::json list = nlohmann::json::array();
  for (std::size_t i = 0; i < pieces.size() && list.size() < kMostPieces; ++i) {
    if (i % 256 == 0) {
      give_way(control);
    }
    if (const auto runs = runs_of(pieces[i], tile); !runs.empty()) {
      const Feature& feature = features.all()[pieces[i].feature];
      list.push_back({{"type", features.type_names()[feature.type]},
                      {"level", name_of(feature.level)},
                      {"id", feature.id},
                      {"name", feature.name},
                      {"oneway", oneway_sign(feature.oneway)},
                      {"area", pieces[i].is_area},
                      {"runs", runs}});
    }
  }
  return list.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace overland
