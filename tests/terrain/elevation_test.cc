#include <fmt/format.h>

#include <cmath>
#include <thread>

#include "base/vectorised.h"
#include "terrain/elevation_sampler.h"
#include "terrain/spot_height.h"
#include "tests/terrain/files.h"

namespace overland::test {
namespace {

double slope(double x, double y) { return 500 + 0.1 * x + 0.2 * y; }
double hills(double x, double y) { return 500 + 40 * std::sin(x / 170) * std::cos(y / 130); }

Dem in_degrees(PlanePoint north_west, double cell, int columns, int rows, double (*value)(double, double)) {
  return {north_west, cell, columns, rows, value, "EPSG:4326", {}};
}

std::vector<PlaneSegment> outline_of(const World& world, Geodetic centre, double reach_m) {
  std::vector<PlaneSegment> outline;
  ElevationSampler(world, Frame(centre, 0)).void_outline(PlaneBox{}.grown(reach_m), outline);
  return outline;
}

double outline_m(const std::vector<PlaneSegment>& outline) {
  double length_m = 0;
  for (const PlaneSegment& segment : outline) {
    length_m += distance(segment.from, segment.to);
  }
  return length_m;
}

// Along y = 0, a step at a time. NaN if any height is.
double steepest_step(const World& world, double from_x, double to_x, double step_m) {
  double steepest = 0;
  for (double x = from_x; x < to_x; x += step_m) {
    const double rise = std::abs(height_at(world, x + step_m, 0) - height_at(world, x, 0)) / step_m;
    if (std::isnan(rise)) {
      return rise;
    }
    steepest = std::max(steepest, rise);
  }
  return steepest;
}

TEST(Elevation, IsBilinearAndHoldsThroughTheOuterHalfCell) {
  const Files files;
  const auto world = load({{ellipsoidal(files.dem("a.tif", {.value = slope}))}});
  EXPECT_NEAR(height_at(*world, 123.4, -56.7), slope(123.4, -56.7), 1e-3);
  EXPECT_NEAR(height_at(*world, 499, 3), slope(495, 3), 1e-3);
  EXPECT_NEAR(height_at(*world, -499, 499), slope(-495, 495), 1e-3);
  EXPECT_TRUE(std::isnan(height_at(*world, 500.1, 0)));
  EXPECT_NEAR(outline_m(outline_of(*world, at(0, 0), 600)), 4000, 3);
}

TEST(Elevation, SeaLevelHeightsAreRaisedByTheGeoid) {
  const Files files;
  const auto flat = [](double, double) { return 1000.0; };
  const auto world = load({{{files.dem("a.tif", in_degrees({7.95, 47.05}, 0.001, 100, 100, flat))}}});
  EXPECT_NEAR(world->height_m({47, 8}).value(), 1048.389, 0.005);
  EXPECT_TRUE(world->report().elevation[0].vertical_datum_assumed);
}

TEST(Elevation, AMissingGeoidIsNeverSkippedInSilence) {
  const Files files;
  const Path dem = files.dem("a.tif", {.crs = "EPSG:32632+3855"});
  const auto world = load({{{dem}}});
  // With the EGM2008 grid installed there is nothing to warn of.
  if (world->report().elevation[0].vertical_datum == "EGM96") {
    EXPECT_THAT(world->report().warnings,
                ElementsAre(AllOf(HasSubstr("us_nga_egm08_25.tif"), HasSubstr("EGM96"))));
  }
  EXPECT_NEAR(height_at(*world, 0, 0), 549, 2);
  EXPECT_THAT(refusal_of({{{.path = dem, .geoid = "lost.gtx"}}}),
              HasSubstr("lost.gtx: the geoid grid is missing"));
}

TEST(Elevation, TakesAGeoidOfTheUsersOwn) {
  const Files files;
  const auto seven = [](double, double) { return 7.0; };
  const Path dem = files.dem("a.tif");
  const Path geoid = files.dem("my geoid.tif", in_degrees({5, 50}, 1, 10, 10, seven));
  EXPECT_NEAR(height_at(*load({{{.path = dem, .geoid = geoid}}}), 0, 0), 507, 1e-3);
  const Path elsewhere = files.dem("elsewhere.tif", in_degrees({50, 50}, 1, 10, 10, seven));
  EXPECT_THAT(refusal_of({{{.path = dem, .geoid = elsewhere}}}), HasSubstr("does not reach"));
}

TEST(Elevation, VoidsOfEveryKindStayOutOfInterpolation) {
  const Files files;
  for (const double value : {-32768.0, -32767.0, -9999.0, -3.4e38, 1.0 * NAN, 42.0}) {
    const auto ground = [&](double x, double y) { return x == 5 && y == 5 ? value : -400; };
    const auto world = load({{ellipsoidal(files.dem("a.tif", {.value = ground, .nodata = 42}))}});
    EXPECT_TRUE(std::isnan(height_at(*world, 14.9, 14.9))) << value;
    EXPECT_EQ(height_at(*world, 15.1, 5), -400) << value;
    EXPECT_EQ(spot_height_m(*world, at(14.999, 5)), -400) << value;
    EXPECT_EQ(spot_height_m(*world, at(14, 5)), std::nullopt) << value;
    EXPECT_NEAR(outline_m(outline_of(*world, at(0, 0), 100)), 80, 0.1) << value;
    EXPECT_EQ(world->report().warnings.size(), value < 0 ? 1 : 0) << value;
    EXPECT_EQ(world->survey().void_cells, 1);
    EXPECT_TRUE(ElevationSampler(*world, Frame(at(5, 5), 0)).covers({0, 0}));
  }
}

TEST(Elevation, FillsOnlySmallVoids) {
  const Files files;
  const auto ground = [](double x, double y) {
    return std::abs(y) < 20 && (std::abs(x) < 20 || std::abs(x - 200) < 30) ? NAN : slope(x, y);
  };
  // The small void lies across the corner of four pages.
  ElevationSource source = ellipsoidal(files.dem("a.tif", {{-1280, 1280}, 10, 200, 200, ground}));
  source.fill_voids_cells = 4;
  const auto world = load({{source}});
  EXPECT_NEAR(height_at(*world, -7, 8), slope(-7, 8), 1e-3);
  EXPECT_NEAR(height_at(*world, 12, -9), slope(12, -9), 1e-3);
  EXPECT_TRUE(std::isnan(height_at(*world, 200, 0)));
}

TEST(Elevation, HonoursScaleOffsetFeetAndMasks) {
  const Files files;
  const Path dem = files.dem("a.tif", {.value = [](double x, double) { return x < 100 ? 200 : 0; }});
  const auto height_of = [](const Path& file, double x) {
    return height_at(*load({{ellipsoidal(file)}}), x, 0);
  };
  EXPECT_EQ(height_of(files.raster_copy(dem, "scaled.tif", {"-a_scale", "0.5", "-a_offset", "7"}), 0), 107);
  EXPECT_NEAR(height_of(files.raster_copy(dem, "feet.tif", {"-a_srs", "EPSG:32632+6360"}), 0), 60.96, 1e-3);
  const Path masked = files.raster_copy(dem, "masked.tif", {"-mask", "1"});
  EXPECT_EQ(height_of(masked, 0), 200);
  EXPECT_TRUE(std::isnan(height_of(masked, 200)));
}

TEST(Elevation, ReadsEachFormat) {
  const Files files;
  const auto ramp = [](double lon, double lat) { return std::round(1200 * (lon - 9) + 2400 * (lat - 46)); };
  const auto tile = [&](int posts) {
    return in_degrees({9 - 0.5 / posts, 47 + 0.5 / posts}, 1.0 / posts, posts + 1, posts + 1, ramp);
  };
  const Path coarse = files.dem("coarse.tif", tile(120));
  const Path hgt =
      files.raster_copy(files.dem("fine.tif", tile(1200)), "N46E009.hgt", {"-of", "SRTMHGT", "-ot", "Int16"});
  for (const Path& file : {files.zip("N46E009.hgt.zip", {hgt}),
                           files.raster_copy(coarse, "n46.dt0", {"-of", "DTED", "-ot", "Int16"}),
                           files.raster_copy(coarse, "point.tif", {"-mo", "AREA_OR_POINT=Point"}),
                           files.raster_copy(coarse, "cog.tif", {"-of", "COG"}),
                           files.raster_copy(coarse, "a.asc", {"-of", "AAIGrid"}),
                           files.raster_copy(coarse, "a.img", {"-of", "HFA"}),
                           files.raster_copy(coarse, "a.vrt", {"-of", "VRT"})}) {
    EXPECT_NEAR(load({{ellipsoidal(file)}})->height_m({46.251, 9.502}).value(), 1204.8, 0.01) << file;
  }
}

TEST(Mosaic, TilesOfOneGridHaveNoSeam) {
  const Files files;
  files.dem("tiles/west.tif", {{-500, 500}, 10, 50, 100, slope});
  files.dem("tiles/deeper/EAST.TIF", {{0, 500}, 10, 50, 100, slope});
  files.write("tiles/readme.txt", "not a tile");
  const auto world = load({{ellipsoidal(files.path() / "tiles")}});
  for (const double x : {-4.0, 0.0, 4.0}) {
    EXPECT_NEAR(height_at(*world, x, 7), slope(x, 7), 1e-3);
  }
  EXPECT_THAT(outline_of(*world, at(0, 0), 400), IsEmpty());
}

TEST(Mosaic, AbuttingTilesOfDifferentGridsHaveNoGapOrCliff) {
  const Files files;
  const auto world = load({{ellipsoidal(files.dem("west.tif", {{-500, 500}, 10, 50, 100, slope})),
                            ellipsoidal(files.dem("east.tif", {{0, 500}, 25, 20, 40, slope}))}});
  EXPECT_LT(steepest_step(*world, -200, 300, 0.5), 0.2);
  EXPECT_THAT(outline_of(*world, at(0, 0), 400), IsEmpty());
  EXPECT_NEAR(outline_m(outline_of(*world, at(0, 0), 600)), 4000, 250);
}

TEST(Mosaic, TheFinestDataWinsWithNoCliffAtItsBorder) {
  const Files files;
  const auto flat = [](double, double) { return 500.0; };
  const auto lidar = [](double x, double y) { return std::hypot(x - 20, y) < 10 ? NAN : 508; };
  const auto world =
      load({{ellipsoidal(files.dem("srtm.tif", in_degrees({8.98, 46.97}, 0.0004, 100, 100, flat))),
             ellipsoidal(files.dem("lidar.tif", {{-60, 60}, 2, 60, 60, lidar}))}});
  EXPECT_EQ(height_at(*world, -58.9, 0), 508);
  EXPECT_NEAR(height_at(*world, 20, 0), 508, 0.5);
  EXPECT_EQ(height_at(*world, 300, 0), 500);
  EXPECT_LT(steepest_step(*world, -300, 300, 0.5), 0.08);
  EXPECT_THAT(outline_of(*world, at(0, 0), 400), IsEmpty());
  ElevationSampler relief(*world, Frame(at(0, 0), 0));
  EXPECT_NEAR(relief.cell_size({{50, 0}, {300, 100}}).long_m, 2, 0.01);
  EXPECT_NEAR(relief.cell_size({{100, 0}, {300, 100}}).long_m, 44.5, 0.1);
}

// Every call and instruction set gives the same bits, which are within a centimetre of the exact height.
void expect_relief_is_exact(const World& world, Geodetic centre, double spacing_m) {
  constexpr int kAcross = 34;
  const Frame frame(centre, 33);
  const PlanePoint first{-17 * spacing_m, -17 * spacing_m};
  std::vector<float> heights(std::size_t{kAcross} * kAcross);
  int known = 0;
  for (const InstructionSet set :
       {InstructionSet::kPortable, InstructionSet::kAvx2, InstructionSet::kAvx512}) {
    instruction_set = std::min(set, best_instruction_set());
    ElevationSampler(world, frame).grid_heights(first, spacing_m, kAcross, heights);
    ElevationSampler single(world, frame);
    for (int i = kAcross * kAcross - 1; i >= 0; --i) {
      const auto [row, column] = std::div(i, kAcross);
      const PlanePoint point = first + spacing_m * PlanePoint{1.0 * column, 1.0 * row};
      const auto exact = world.height_m(to_geodetic(frame.to_surface(point)));
      ASSERT_EQ(exact.has_value(), !std::isnan(heights[i])) << i;
      if (!exact) {
        continue;
      }
      ASSERT_EQ(heights[i], single.height_m(point)) << i;
      ASSERT_NEAR(heights[i], *exact, 0.01) << i;
      ++known;
    }
  }
  EXPECT_GT(known, 1000);
}

TEST(ElevationSampler, AgreesWithExactHeightsOverManyPatchesAndLayers) {
  const Files files;
  const auto world = load({{{files.dem("wide.tif", {{-30'000, 30'000}, 200, 300, 300, hills})},
                            {files.dem("fine.tif", {.cell = 7, .value = slope})}}});
  expect_relief_is_exact(*world, at(0, 0), 2048);
  expect_relief_is_exact(*world, at(0, 0), 64);
}

TEST(ElevationSampler, ServesAPoleAndLongitude180) {
  const Files files;
  const auto dome = [](double lon, double lat) {
    return 1e4 * (90 - lat) * std::cos(lon * kRadiansPerDegree);
  };
  const auto pole = load({{{files.dem("pole.tif", in_degrees({-180, 90}, 0.25, 1440, 4, dome))}}});
  expect_relief_is_exact(*pole, {89.9999, 40}, 512);
  EXPECT_THAT(outline_of(*pole, {89.99, 170}, 3000), IsEmpty());

  const auto ramp = [](double lon, double) { return 1e4 * std::remainder(lon - 180, 360); };
  const auto fiji =
      load({{ellipsoidal(files.dem("west.tif", in_degrees({179.95, -16.75}, 0.001, 50, 100, ramp))),
             ellipsoidal(files.dem("east.tif", in_degrees({-180, -16.75}, 0.001, 50, 100, ramp)))}});
  expect_relief_is_exact(*fiji, {-16.8, 180}, 128);
  EXPECT_NEAR(fiji->height_m({-16.8, -179.9998}).value(), 2, 1e-3);
  EXPECT_NEAR(fiji->report().extent.west_deg, 179.95, 1e-6);
  EXPECT_NEAR(fiji->report().extent.east_deg, -179.95, 1e-6);
}

TEST(ElevationSampler, ServesADemFarOutsideItsUtmZone) {
  const Files files;
  const auto world = load({{{files.dem("a.tif", {.value = hills, .origin = kOrigin + PlanePoint{1e6, 0}})}}});
  expect_relief_is_exact(*world, at(1e6, 0), 16);
}

TEST(ElevationSampler, CreasesAreAtCellCentresAndTheOuterEdge) {
  const Files files;
  const auto world = load({{ellipsoidal(files.dem("a.tif"))}});
  const Frame frame(at(0, 0), 70);
  std::vector<double> fractions;
  ElevationSampler(*world, frame)
      .creases({frame.to_plane(to_surface(at(482, 1))), frame.to_plane(to_surface(at(502, 1)))}, fractions);
  const auto near = [](double fraction) { return testing::DoubleNear(fraction, 1e-3); };
  EXPECT_THAT(fractions, ElementsAre(near(0.15), near(0.65), near(0.9)));
}

TEST(ElevationSampler, GivesTheNearestCellOfARaster) {
  const Files files;
  const Path soil =
      files.dem("soil.tif", {{0, 100}, 50, 2, 2, [](double x, double) { return x < 50 ? 3 : -9999; }});
  const auto world = load({.elevation = {{files.dem("a.tif")}}, .rasters = {{"soil", soil}}});
  std::vector<float> values(3);
  ElevationSampler(*world, Frame(at(0, 0), 0))
      .raster_values(0, std::vector<PlanePoint>{{49, 1}, {51, 99}, {101, 50}}, values);
  EXPECT_THAT(values, ElementsAre(3, -9999, testing::IsNan()));
}

TEST(Paging, ASmallSharedCacheChangesNoAnswer) {
  const Files files;
  const WorldSources sources{{{files.dem("a.tif", {{-5000, 5000}, 10, 1000, 1000, hills})}}};
  const auto cache = make_page_cache(1);
  const auto heights_of = [](const World& world) {
    std::vector<float> heights(2500);
    ElevationSampler(world, Frame(at(0, 0), 0)).grid_heights({-4900, -4900}, 200, 50, heights);
    return heights;
  };
  const auto roomy = load(sources);
  auto cramped = load(sources, {.cache = cache});
  EXPECT_EQ(cramped->version(), roomy->version());
  std::vector<std::jthread> threads(3);
  for (auto& thread : threads) {
    thread = std::jthread([&] { EXPECT_EQ(heights_of(*cramped), heights_of(*roomy)); });
  }
  threads.clear();
  EXPECT_THAT(bytes_held(*cache), AllOf(testing::Gt(0), testing::Le(1 << 20)));
  cramped.reset();
  EXPECT_EQ(bytes_held(*cache), 0);
}

TEST(Paging, MoreTilesThanCanBeOpenAtOnce) {
  const Files files;
  for (int i = 0; i < 140; ++i) {
    files.dem(fmt::format("tiles/{}.tif", i), {{20.0 * i, 10}, 10, 2, 2, slope});
  }
  EXPECT_NEAR(height_at(*load({{ellipsoidal(files.path() / "tiles")}}), 1020, 0), slope(1020, 0), 1e-3);
}

TEST(Paging, AReadThatFailsLaterNamesTheFile) {
  const Files files;
  const Path dem = files.dem("a.tif", {{-5000, 5000}, 10, 1000, 1000});
  const auto world = load({{ellipsoidal(dem)}}, {.cache = make_page_cache(1)});
  std::filesystem::resize_file(dem, 1000);
  EXPECT_THAT([&] { height_at(*world, -4000, 4000); }, testing::ThrowsMessage<Failure>(HasSubstr("a.tif")));
  EXPECT_EQ(height_at(*world, 4900, -4900), 500);
}

}  // namespace
}  // namespace overland::test
