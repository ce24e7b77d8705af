file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(search_tests ${sources})
target_link_libraries(search_tests PRIVATE overland_test_support GTest::gmock_main)
# The slow searches visit every node, which is worth a little optimising.
set_source_files_properties(dijkstra.cc PROPERTIES COMPILE_OPTIONS -O1)
gtest_discover_tests(search_tests DISCOVERY_MODE PRE_TEST)
