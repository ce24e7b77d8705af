file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(units_tests ${sources})
target_link_libraries(units_tests PRIVATE overland_test_support GTest::gmock_main)
# Playback takes many small steps, which is worth a little optimising.
set_source_files_properties(playback.cc PROPERTIES COMPILE_OPTIONS -O1)
gtest_discover_tests(units_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
