// Going maps, conditions, observers and alternatives, as they are typed.
#include <gdal_priv.h>
#include <gmock/gmock.h>

#include "tests/cli/sample_calls.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;

TEST(GoingCommand, WritesTwoRastersThatNeedNoOtherFile) {
  const Scratch folder;
  const auto speed_file = folder.path() / "speed.tif";
  const auto classes_file = folder.path() / "classes.tif";
  const Ran ran = run_overland(
      {"going", "--profile", "truck", "--conditions", "wet", "--speed", speed_file, "-o", classes_file});
  ASSERT_EQ(ran.status, 0) << ran.errors;
  EXPECT_THAT(ran.output, HasSubstr("slow-go is below 7.5 km/h"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 2);

  GDALAllRegister();
  const GDALDatasetUniquePtr speed(GDALDataset::Open(speed_file.c_str()));
  const GDALDatasetUniquePtr classes(GDALDataset::Open(classes_file.c_str()));
  ASSERT_TRUE(speed && classes);
  EXPECT_TRUE(classes->GetSpatialRef()->IsProjected());
  EXPECT_EQ(classes->GetRasterBand(1)->GetColorInterpretation(), GCI_PaletteIndex);
  EXPECT_STREQ(classes->GetRasterBand(1)->GetDescription(), "1 go, 2 slow-go, 3 no-go");
  std::array<double, 2> range{};
  classes->GetRasterBand(1)->ComputeRasterMinMax(FALSE, range.data());
  EXPECT_THAT(range, ::testing::ElementsAre(1, 3));
  speed->GetRasterBand(1)->ComputeRasterMinMax(FALSE, range.data());
  EXPECT_THAT(range, ::testing::ElementsAre(0, ::testing::DoubleNear(15 / 1.4, 0.01)));
}

TEST(GoingCommand, WritesNothingWhenItHasNoMap) {
  const Scratch folder;
  const auto file = folder.path() / "going.tif";
  EXPECT_THAT(run_overland({"going", "--conditions", "damp", "-o", file}).errors, HasSubstr("conditions: "));
  EXPECT_THAT(run_overland({"going", "--speed", file, "-o", file}).errors, HasSubstr("name one file"));
  EXPECT_EQ(run_overland({"going", "--extent", "10,10,10.01,10.01", "-o", file}).status, 1);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace overland::test
