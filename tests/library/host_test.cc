// The library in a program that uses Protobuf and GDAL itself.
#include <cpl_http.h>
#include <gdal_priv.h>
#include <gmock/gmock.h>
#include <ogr_srs_api.h>

#include <cstdlib>
#include <fstream>
#include <future>
#include <string>

#include "overland/c.h"
#include "overland/v1/plan.pb.h"
#include "tests/support/listener.h"
#include "tests/support/scratch.h"

namespace overland::test {
namespace {

using ::testing::HasSubstr;

// Gives the status, and leaves the last reply in `reply`.
int make_path(const v1::MakePathRequest& request, google::protobuf::Message& reply) {
  overland_engine* engine = nullptr;
  EXPECT_EQ(overland_open(nullptr, &engine), 0);
  const std::string bytes = request.SerializeAsString();
  const overland_reply parse = [](void* message, const void* data, std::size_t size) {
    return static_cast<google::protobuf::Message*>(message)->ParseFromArray(data, static_cast<int>(size)) ? 0
                                                                                                          : 1;
  };
  const int code = overland_call(engine, "MakePath", bytes.data(), bytes.size(), parse, &reply);
  overland_close(engine);
  return code;
}

TEST(HostProtobuf, HoldsTheSameMessagesAndExchangesTheirBytes) {
  v1::MakePathRequest request;
  request.mutable_start()->set_mgrs("32T NT 01900 03300");
  v1::Error error;
  EXPECT_EQ(make_path(request, error), 3);
  EXPECT_THAT(error.DebugString(), HasSubstr("goal"));

  request.mutable_goal()->set_mgrs("32T NT 08100 04300");
  v1::MakePathResponse response;
  EXPECT_EQ(make_path(request, response), 0);
  EXPECT_EQ(response.outcome(), v1::OUTCOME_FOUND);
  EXPECT_GT(response.path().length_m(), 6280);  // The straight line.
}

// The parameter is whether the program starts GDAL before Overland does.
class HostGdal : public ::testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    setenv("no_proxy", "*", 1);  // NOLINT(concurrency-mt-unsafe)
    if (GetParam()) {
      GDALAllRegister();
    }
    OSRSetPROJEnableNetwork(TRUE);
    overland_engine* engine = nullptr;
    ASSERT_EQ(overland_open(nullptr, &engine), 0);
    overland_close(engine);
    GDALAllRegister();
  }

  // Names that make GDAL connect: through its file systems, its HTTP client, and a driver's own.
  std::vector<std::string> remote_names() const {
    const std::string tiles = scratch.path() / "tiles.xml";
    std::ofstream(tiles) << fmt::format(
        R"(<GDAL_WMS><Service name="TMS"><ServerUrl>{}/${{z}}/${{x}}/${{y}}</ServerUrl></Service><DataWindow>
        <UpperLeftX>0</UpperLeftX><UpperLeftY>9</UpperLeftY><LowerRightX>9</LowerRightX><LowerRightY>0</LowerRightY>
        <TileLevel>0</TileLevel><SizeX>9</SizeX><SizeY>9</SizeY></DataWindow></GDAL_WMS>)",
        listener.url());
    return {"/vsicurl/" + listener.url(), "/vsicurl_streaming/" + listener.url(),
            "/vsicurl?url=" + listener.url() + "f", listener.url(), tiles};
  }

  // Gives why the raster was refused, or nothing.
  std::string load(const std::string& vrt) const {
    std::ofstream(scratch.path() / "a.vrt") << vrt;
    std::ofstream(scratch.path() / "world.toml") << "elevation = 'a.vrt'";
    overland_engine* engine = nullptr;
    overland_open((scratch.path() / "world.toml").c_str(), &engine);
    overland_close(engine);
    return overland_last_error();
  }

  bool host_connects_for(const std::string& name) const {
    const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
    const int before = listener.calls();
    if (const GDALDatasetUniquePtr dataset(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER)); dataset) {
      float cell = 0;
      EXPECT_EQ(
          dataset->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, 1, 1, &cell, 1, 1, GDT_Float32, 0, 0, nullptr),
          CE_Failure);
    }
    return listener.calls() > before;
  }

  Scratch scratch;
  Listener listener;
};

TEST_P(HostGdal, KeepsTheNetworkThatOverlandsFilesAreRefused) {
  for (const std::string& name : remote_names()) {
    const int before = listener.calls();
    EXPECT_THAT(load(vrt_of(name)), HasSubstr("a.vrt")) << name;
    EXPECT_EQ(listener.calls(), before) << name;
    EXPECT_TRUE(host_connects_for(name)) << name;
  }
}

TEST_P(HostGdal, LendsNoNetworkToAGridThatAFileNames) {
  std::ofstream(scratch.path() / "a.asc")
      << "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 1\n1 1\n";
  std::string vrt = vrt_of(scratch.path() / "a.asc");
  const std::string_view code = "EPSG:32632";
  load(
      vrt.replace(vrt.find(code), code.size(), "+proj=utm +zone=32 +ellps=intl +nadgrids=" + listener.url()));
  EXPECT_EQ(listener.calls(), 0);
  EXPECT_TRUE(OSRGetPROJEnableNetwork());
}

TEST_P(HostGdal, ConnectsWhileAnotherThreadLoadsAWorld) {
  auto loading = std::async(std::launch::async, [] {
    overland_engine* engine = nullptr;
    EXPECT_EQ(overland_open(nullptr, &engine), 0);
    overland_close(engine);
  });
  do {
    VSICurlClearCache();  // Or GDAL would remember that there is no such file.
    ASSERT_TRUE(host_connects_for("/vsicurl/" + listener.url()));
  } while (loading.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready);
  VSICurlClearCache();
  EXPECT_TRUE(host_connects_for("/vsicurl/" + listener.url()));
}

TEST_P(HostGdal, KeepsItsOptions) {
  EXPECT_EQ(CPLGetConfigOption("GTIFF_REPORT_COMPD_CS", nullptr), nullptr);
  for (const char* value : {"YES", "TRUSTED_MODULES"}) {
    CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", value);
    EXPECT_STREQ(CPLGetConfigOption("GDAL_VRT_ENABLE_PYTHON", ""), value);
    EXPECT_NE(load(""), "");
    EXPECT_STREQ(CPLGetConfigOption("GDAL_VRT_ENABLE_PYTHON", ""), value);
  }
}

INSTANTIATE_TEST_SUITE_P(StartedFirst, HostGdal, ::testing::Bool());

}  // namespace
}  // namespace overland::test
