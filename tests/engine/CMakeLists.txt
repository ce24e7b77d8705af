# Nothing here links gRPC, so all of it can run under the thread sanitizer.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(engine_tests ${sources})
find_package(nlohmann_json CONFIG REQUIRED)
target_link_libraries(engine_tests PRIVATE overland_calls overland_test_support GTest::gmock_main
                                           nlohmann_json::nlohmann_json)
gtest_discover_tests(engine_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)
