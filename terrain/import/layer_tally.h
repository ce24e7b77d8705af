#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "terrain/import/draft/loading.h"

namespace overland {

// What became of one layer's records.
struct LayerTally {
  std::string id_prefix;
  bool is_osm = false;
  std::uint64_t records = 0;
  std::uint64_t unknown = 0;
  std::uint64_t on_terrain = 0;
  std::uint64_t elsewhere = 0;
  std::optional<Geodetic> stray;  // One of those elsewhere, if any is on the Earth.

  struct Unread {
    std::uint64_t count = 0;
    std::string example;
  };
  std::map<std::string_view, Unread> unread;  // Quantities, by key.
};

using LayerTallies = std::map<std::pair<std::string, std::string>, LayerTally>;  // By file and layer.

// Warns of each layer of a source that was not recognised, or that misses the elevation. Throws Failure
// instead if that is true of them all. Also warns of quantities that could not be read.
void judge_layers(const LayerTallies& tallies, Loading& loading);

}  // namespace overland
