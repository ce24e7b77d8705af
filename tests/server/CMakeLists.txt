# Nothing here links gRPC, so all of it can run under the thread sanitizer.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(service_tests ${sources})
target_link_libraries(service_tests PRIVATE overland_service overland_test_support GTest::gmock_main)
gtest_discover_tests(service_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
