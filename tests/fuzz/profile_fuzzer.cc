// A profile file, in any encoding.
#include <array>
#include <cmath>

#include "planner/profiles/profiles.h"
#include "tests/fuzz/fuzzing.h"
#include "tests/support/scratch.h"

using namespace overland;
using namespace overland::test;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Scratch folder;
  const Worlds::Pinned sample = sample_worlds().find("");
  const std::array files{folder.write("fuzzed.toml", text_of(data, size))};
  const Expected<ProfileSet> profiles = ProfileSet::load(files, *sample->world, sample->metrics);
  if (!profiles) {
    const std::string& message = profiles.error().message;
    require(message.find("fuzzed.toml") != std::string::npos, "a refusal names the file", message);
    return 0;
  }
  const Expected<Mover> mover = profiles->make_mover({.profile = "fuzzed"}, *sample->world);
  require(mover.has_value(), "a profile that loads can be used");
  for (const NumberField& field : number_fields()) {
    const double value = mover->mobility.*field.value;
    require(std::isfinite(value) && value >= 0, "mobility is finite and not negative", field.name);
  }
  return 0;
}
