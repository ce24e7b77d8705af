find_package(CLI11 CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(overland ${sources})
target_link_libraries(overland PRIVATE overland_grpc overland_http CLI11::CLI11)
set_target_properties(overland PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# CLI11 runs once and is slow to optimise.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS OVERLAND_VERSION="${PROJECT_VERSION}")
