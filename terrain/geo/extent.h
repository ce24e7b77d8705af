#pragma once

namespace overland {

// Degrees. East is less than west where the extent crosses longitude 180.
struct Extent {
  double south_deg = 0;
  double west_deg = 0;
  double north_deg = 0;
  double east_deg = 0;

  double width_deg() const { return east_deg - west_deg + (east_deg < west_deg ? 360 : 0); }

  bool contains(double latitude_deg, double longitude_deg) const {
    const bool within = west_deg <= east_deg ? longitude_deg >= west_deg && longitude_deg <= east_deg
                                             : longitude_deg >= west_deg || longitude_deg <= east_deg;
    return within && latitude_deg >= south_deg && latitude_deg <= north_deg;
  }
};

}  // namespace overland
