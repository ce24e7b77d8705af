# Runs the real program. The service's benchmarks use it too.
add_library(overland_test_program STATIC program.cc)
target_compile_definitions(overland_test_program PRIVATE OVERLAND_PROGRAM="$<TARGET_FILE:overland>")
target_link_libraries(overland_test_program PUBLIC overland_test_support)
add_dependencies(overland_test_program overland)

file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
find_package(GDAL CONFIG REQUIRED)
add_executable(program_tests ${sources})
target_link_libraries(program_tests PRIVATE overland_test_program overland_grpc overland_stubs overland_health
                      GDAL::GDAL GTest::gmock_main)
gtest_discover_tests(program_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)

add_library(test_metrics MODULE metrics_plugin.cc)
add_dependencies(program_tests test_metrics)
set_source_files_properties(plugins_test.cc PROPERTIES COMPILE_DEFINITIONS PLUGIN="$<TARGET_FILE:test_metrics>")
