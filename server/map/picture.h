#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace overland {

struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 0;
};

// A square image, transparent until it is painted.
class Picture {
 public:
  explicit Picture(int side) : side_(side), pixels_(static_cast<std::size_t>(side) * side) {}

  Colour& at(int x, int y) { return pixels_[static_cast<std::size_t>(y) * side_ + x]; }
  std::string to_png() const;

 private:
  int side_;
  std::vector<Colour> pixels_;
};

}  // namespace overland
