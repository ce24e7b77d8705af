#pragma once

#include <string_view>

#include "terrain/geo/frame.h"

namespace overland {

// Pixels from a tile's top left corner, rightwards and down.
struct Pixel {
  double x = 0;
  double y = 0;
};

// One square of the Web Mercator map, with a plane that touches the Earth at its middle.
class MapTile {
 public:
  static constexpr int kSide = 256;
  static constexpr int kLeastZoom = 7;  // One plane cannot serve a wider tile.
  static constexpr int kMostZoom = 22;

  // From "ZOOM/COLUMN/ROW". Throws Failure.
  static MapTile parse(std::string_view address);

  int zoom() const { return zoom_; }
  const Frame& frame() const { return frame_; }
  double pixel_m() const { return pixel_m_; }

  // A radius from the middle that takes in the corners, and whatever is drawn across them.
  double radius_m() const { return 0.8 * kSide * pixel_m_; }

  PlanePoint to_plane(Pixel pixel) const { return frame_.to_plane(to_surface(place(pixel))); }
  Pixel to_pixel(Geocentric surface) const;

 private:
  MapTile(int zoom, int column, int row);
  Geodetic place(Pixel pixel) const;

  int zoom_;
  double world_side_;  // In pixels.
  Pixel corner_;       // In pixels from the whole map's corner.
  Frame frame_;
  double pixel_m_;
};

}  // namespace overland
