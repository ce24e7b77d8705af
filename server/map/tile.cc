#include "server/map/tile.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "base/error.h"

namespace overland {
namespace {

constexpr Pixel kMiddle{MapTile::kSide / 2.0, MapTile::kSide / 2.0};

}  // namespace

MapTile MapTile::parse(std::string_view address) {
  std::array numbers{-1, -1, -1};
  std::string_view rest = address;
  for (int& number : numbers) {
    const std::string_view part = &number == &numbers.back() ? rest : rest.substr(0, rest.find('/'));
    if (std::from_chars(part.begin(), part.end(), number).ptr != part.end()) {
      number = -1;
    }
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
  }
  const auto [zoom, column, row] = numbers;
  if (zoom < kLeastZoom || zoom > kMostZoom || std::min(column, row) < 0 ||
      std::max(column, row) >= 1 << zoom) {
    throw Failure(ErrorKind::kBadInput,
                  fmt::format("tile: got \"{}\"; give ZOOM/COLUMN/ROW, with a zoom of {} to {}", address,
                              kLeastZoom, kMostZoom));
  }
  return {zoom, column, row};
}

MapTile::MapTile(int zoom, int column, int row)
    : zoom_(zoom),
      world_side_(std::ldexp(kSide, zoom)),
      corner_{1.0 * column * kSide, 1.0 * row * kSide},
      frame_(place(kMiddle), 0),
      pixel_m_(length(to_plane({kMiddle.x + 1, kMiddle.y}))) {}

Geodetic MapTile::place(Pixel pixel) const {
  const double northing = std::numbers::pi * (1 - 2 * (corner_.y + pixel.y) / world_side_);
  return {std::atan(std::sinh(northing)) / kRadiansPerDegree,
          360 * (corner_.x + pixel.x) / world_side_ - 180};
}

Pixel MapTile::to_pixel(Geocentric surface) const {
  const Geodetic point = to_geodetic(surface);
  const double northing = std::asinh(std::tan(point.latitude_deg * kRadiansPerDegree));
  // The remainder keeps what lies just across longitude 180 beside the tile.
  return {std::remainder((point.longitude_deg + 180) / 360 * world_side_ - corner_.x, world_side_),
          (1 - northing / std::numbers::pi) / 2 * world_side_ - corner_.y};
}

}  // namespace overland
