add_subdirectory(metrics)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cc)
add_executable(planner_tests ${sources} ${CMAKE_CURRENT_SOURCE_DIR}/search/dijkstra.cc)
target_link_libraries(planner_tests PRIVATE overland_test_support overland_test_plugins GTest::gmock_main)
target_compile_definitions(planner_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
# The slow searches visit every node, which is worth a little optimising.
set_source_files_properties(search/dijkstra.cc PROPERTIES COMPILE_OPTIONS -O1)
gtest_discover_tests(planner_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 900)

find_package(Eigen3 CONFIG REQUIRED)
find_library(OMPL_LIBRARY ompl REQUIRED)
find_path(OMPL_INCLUDE_DIR ompl/config.h PATH_SUFFIXES ompl-1.5 ompl-1.6 REQUIRED)
target_include_directories(planner_tests SYSTEM PRIVATE ${OMPL_INCLUDE_DIR})
target_link_libraries(planner_tests PRIVATE Eigen3::Eigen ${OMPL_LIBRARY})
