file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
add_executable(fleet_tests ${sources})
target_link_libraries(fleet_tests PRIVATE overland_service overland_test_support GTest::gmock_main)
gtest_discover_tests(fleet_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
