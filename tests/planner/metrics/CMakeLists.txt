# The example and the manual's metric are built as a user builds them: apart, against a copy of the one header.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
set(header ${prefix}/include/overland/metric.h)
configure_file(${PROJECT_SOURCE_DIR}/include/overland/metric.h ${header} COPYONLY)

set(example ${PROJECT_SOURCE_DIR}/examples/metric)
set(example_plugin ${CMAKE_CURRENT_BINARY_DIR}/example/libthreat.so)
add_custom_command(OUTPUT ${example_plugin}
  COMMAND ${CMAKE_COMMAND} -S ${example} -B example -G ${CMAKE_GENERATOR} --log-level=WARNING
          -DCMAKE_PREFIX_PATH=${prefix} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
  COMMAND ${CMAKE_COMMAND} --build example --clean-first
  DEPENDS ${header} ${example}/CMakeLists.txt ${example}/threat.cc ${example}/threat.h)

set(manual ${PROJECT_SOURCE_DIR}/docs/metrics.md)
set(manual_plugin ${CMAKE_CURRENT_BINARY_DIR}/libcover.so)
add_custom_command(OUTPUT ${manual_plugin}
  COMMAND ${CMAKE_COMMAND} -E env PREFIX=${prefix} sh ${CMAKE_CURRENT_SOURCE_DIR}/build_manual_metric.sh ${manual}
  DEPENDS ${header} ${manual} build_manual_metric.sh)
add_custom_target(overland_example_plugins DEPENDS ${example_plugin} ${manual_plugin})

add_library(faulty_plugin MODULE plugins/faulty.cc)
add_library(version_1_plugin MODULE plugins/version_1.c)
add_library(future_plugin MODULE plugins/version_1.c)
add_library(not_a_plugin MODULE plugins/version_1.c)
# These spell out version 1's structs under names of their own, which Clang's check of calls takes for other types.
if(OVERLAND_SANITIZE STREQUAL address)
  target_compile_options(version_1_plugin PRIVATE -fno-sanitize=function)
  target_compile_options(future_plugin PRIVATE -fno-sanitize=function)
endif()
target_compile_definitions(future_plugin PRIVATE CLAIMED_VERSION=1000)
target_compile_definitions(not_a_plugin PRIVATE overland_metric_plugin=another_name)

# Links a test with the plug-ins' paths.
add_library(overland_test_plugins INTERFACE)
add_dependencies(overland_test_plugins
  overland_example_plugins faulty_plugin version_1_plugin future_plugin not_a_plugin)
target_compile_definitions(overland_test_plugins INTERFACE PLUGIN_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
