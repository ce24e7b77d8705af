file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(route_tests ${sources})
target_link_libraries(route_tests PRIVATE overland_test_support overland_test_plugins GTest::gmock_main)
gtest_discover_tests(route_tests DISCOVERY_MODE PRE_TEST)
