// A feature's attributes. An input is a layer's name on the first line, then a key=value on each.
#include <cmath>
#include <sstream>

#include "terrain/gis/tags.h"
#include "terrain/import/schemas/feature_tags.h"
#include "terrain/import/schemas/meaning.h"
#include "tests/fuzz/fuzzing.h"

using namespace overland;
using namespace overland::test;

namespace {

void require_positive(std::optional<float> quantity) {
  require(!quantity || (std::isfinite(*quantity) && *quantity > 0), "a quantity is positive and finite");
}

void read_as_feature(Record record) {
  const Meaning meaning = meaning_of(record, {});
  for (const std::string& type : meaning.types) {
    require(!type.empty() && type.find('.') != type.size() - 1, "a type is a kind, or a kind and a class",
            type);
    const Feature feature = feature_of(type, record.tags, 100);
    require_positive(feature.width_m);
    require_positive(feature.road().carriageway_m);
    require_positive(feature.road().ferry_speed_mps);
    require_positive(feature.max_speed_mps);
    require_positive(feature.max_weight_t);
  }
  require(std::isfinite(gate_width_m(record).value_or(0)), "a gate's width is finite");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::istringstream lines{std::string(text_of(data, size))};
  std::string layer;
  std::getline(lines, layer);
  Record record{.layer = layer, .is_osm = layer == "lines"};
  for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);) {
    record.tags.add(key, value);
    for (const auto parse : {parse_length_m, parse_speed_mps, parse_weight_t, parse_duration_s}) {
      require_positive(parse(value));
    }
  }
  for (record.dimension = 0; record.dimension <= 2; ++record.dimension) {
    read_as_feature(record);
  }
  return 0;
}
