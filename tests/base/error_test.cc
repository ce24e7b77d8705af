#include "base/error.h"

#include <gmock/gmock.h>

#include "base/toml_table.h"

namespace overland {
namespace {

TEST(Errors, KeepTheirFieldThroughAThrowAndAParent) {
  const Error error = Failure(Error::in_field("rasters[0].raster", "odd: [a].b")).error().inside("mobility");
  EXPECT_EQ(error.field, "mobility.rasters[0].raster");
  EXPECT_EQ(error.problem, "odd: [a].b");
  EXPECT_EQ(error.message, "mobility.rasters[0].raster: odd: [a].b");
  EXPECT_EQ(error.inside("").message, error.message);
}

TEST(Errors, AreTracedToTheirLineOfAFile) {
  const TomlTable file = TomlTable::parse("mass_t = 1\n\n[speeds]\nroad = 2\n", "mine.toml");
  EXPECT_THAT([&] { file.fail(Error::in_field("speeds.road", "too slow")); },
              ::testing::ThrowsMessage<Failure>("mine.toml:3: speeds: road: too slow"));
}

}  // namespace
}  // namespace overland
