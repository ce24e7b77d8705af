find_package(GDAL CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(overland_test_support STATIC ${sources})
# Every test that plans a route also runs the checker, which is worth a little optimising.
target_compile_options(overland_test_support PRIVATE -O1)
target_link_libraries(overland_test_support
  PUBLIC overland_planner GTest::gmock
  PRIVATE GDAL::GDAL PkgConfig::GeographicLib)
