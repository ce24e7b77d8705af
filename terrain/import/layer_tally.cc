#include "terrain/import/layer_tally.h"

#include <fmt/format.h>

#include <algorithm>

namespace overland {
namespace {

std::string why_elsewhere(const LayerTally& tally, const Extent& extent) {
  if (!tally.stray) {
    return "its coordinates are no places in its coordinate system: x and y may be swapped, or the system "
           "may be the wrong one";
  }
  const auto [latitude_deg, longitude_deg, height_m] = *tally.stray;
  const bool swapped = extent.contains(longitude_deg, latitude_deg);
  return fmt::format(
      "it lies around {:.4f},{:.4f} and the elevation from {:.4f},{:.4f} to {:.4f},{:.4f}; {}", latitude_deg,
      longitude_deg, extent.south_deg, extent.west_deg, extent.north_deg, extent.east_deg,
      swapped ? "its latitudes and longitudes look swapped"
              : "one of them has the wrong coordinate system, or they are of different places");
}

}  // namespace

void judge_layers(const LayerTallies& tallies, Loading& loading) {
  const auto all = [&](const auto& test) {
    return std::ranges::all_of(tallies, [&](const auto& entry) { return test(entry.second); });
  };
  const auto is_unknown = [](const LayerTally& tally) { return tally.unknown == tally.records; };
  const bool none_known = all(is_unknown);
  const bool none_on_terrain = all([](const LayerTally& tally) { return tally.on_terrain == 0; });
  for (const auto& [key, tally] : tallies) {
    const auto complain = [&, where = key](bool fatal, const std::string& problem) {
      const std::string sentence = fmt::format("layer \"{}\" {}", where.second, problem);
      if (fatal) {
        throw Failure(ErrorKind::kBadInput, where.first + ": " + sentence);
      }
      loading.warn(where.first, sentence);
    };
    // An OSM file's layers are only its kinds of geometry.
    if (is_unknown(tally) && (none_known || !tally.is_osm)) {
      complain(
          none_known,
          "is not named roads, rivers, water, buildings, barriers or landcover, and has no OSM tags "
          "of theirs; say what it holds with --roads, --rivers, --water or --barriers, or in a world file");
    } else if (tally.on_terrain == 0 && tally.elsewhere > 0 && (none_on_terrain || !tally.is_osm)) {
      complain(none_on_terrain,
               "misses the elevation altogether: " + why_elsewhere(tally, loading.report.extent));
    }
    for (const auto& [attribute, unread] : tally.unread) {
      complain(false, fmt::format("has a {} that cannot be read, such as \"{:.40}\", on {} of its features; "
                                  "it is ignored there, so give a number with a usual unit",
                                  attribute, unread.example, unread.count));
    }
  }
}

}  // namespace overland
