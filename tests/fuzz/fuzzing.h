#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "engine/worlds/worlds.h"

namespace overland::test {

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Aborts, which makes libFuzzer save the input, unless the promise is kept.
void require(bool kept, std::string_view promise, std::string_view detail = {});

void require_on_earth(double latitude_deg, double longitude_deg);

// The built-in sample, loaded on first use.
const Worlds& sample_worlds();

}  // namespace overland::test
