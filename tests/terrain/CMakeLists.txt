find_package(GDAL CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(terrain_tests ${sources} ../support/scratch.cc)
target_link_libraries(terrain_tests PRIVATE overland_terrain GDAL::GDAL GTest::gmock_main)
gtest_discover_tests(terrain_tests DISCOVERY_MODE PRE_TEST)
