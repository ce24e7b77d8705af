// Positions as people type them.
#include "terrain/geo/positions.h"
#include "tests/fuzz/fuzzing.h"

using namespace overland;
using namespace overland::test;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  for (const auto parse : {parse_position, from_mgrs}) {
    if (const Expected<Geodetic> position = parse(text_of(data, size))) {
      require_on_earth(position->latitude_deg, position->longitude_deg);
    } else {
      require(!position.error().message.empty(), "a refusal says why");
    }
  }
  return 0;
}
