# Links with the shared library alone, as its users do. tests/package tries it installed.
add_executable(library_tests library_test.cc)
target_link_libraries(library_tests PRIVATE Overland::overland GTest::gmock_main)
gtest_discover_tests(library_tests DISCOVERY_MODE PRE_TEST)
