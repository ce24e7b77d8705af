file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(base_tests ${sources})
target_link_libraries(base_tests PRIVATE overland_base GTest::gmock_main)
gtest_discover_tests(base_tests DISCOVERY_MODE PRE_TEST)
