# The server's parts that need no socket. tests/cli tries the transports, through the real program.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(server_tests ${sources})
target_link_libraries(server_tests PRIVATE overland_server overland_test_support GTest::gmock_main)
gtest_discover_tests(server_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)
