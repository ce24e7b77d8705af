#include "engine/wire/typed_position.h"

#include "base/text.h"
#include "engine/validation/status.h"
#include "engine/wire/codec.h"
#include "terrain/geo/positions.h"
#include "terrain/sample/sample.h"

namespace overland {
namespace {

Geodetic place_from(std::string_view text) {
  const Expected<Geodetic> parsed = parse_position(text);
  if (!parsed) {
    for (const auto& place : sample_places()) {
      if (place.name == folded(text)) {
        return place.position;
      }
    }
  }
  return or_throw(parsed);
}

}  // namespace

v1::Position position_from(std::string_view text) {
  v1::Position position;
  if (trimmed(text).starts_with('{')) {
    or_throw(decode(text, Encoding::kJson, position));
    return position;
  }
  const Geodetic place = place_from(text);
  position.mutable_geodetic()->set_latitude_deg(place.latitude_deg);
  position.mutable_geodetic()->set_longitude_deg(place.longitude_deg);
  return position;
}

}  // namespace overland
