// A world file, in any encoding. The files that it names are not opened.
#include "terrain/import/world_file.h"
#include "tests/fuzz/fuzzing.h"
#include "tests/support/scratch.h"

using namespace overland;
using namespace overland::test;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Scratch folder;
  if (const Expected<WorldFile> world = read_world_file(folder.write("fuzzed.toml", text_of(data, size)))) {
    require(!world->name.empty() && !world->sources.elevation.empty(), "a world has a name and elevation");
    require(world->sources.join_distance_m >= 0 && world->sources.join_distance_m <= 10,
            "joins are in range");
  } else {
    const std::string& message = world.error().message;
    require(message.find("fuzzed.toml") != std::string::npos, "a refusal names the file", message);
  }
  return 0;
}
