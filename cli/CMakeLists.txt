find_package(CLI11 CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(overland ${sources})
target_link_libraries(overland PRIVATE overland_grpc overland_http CLI11::CLI11)
set_target_properties(overland PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# CLI11 runs once and is slow to optimise.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0
                            COMPILE_DEFINITIONS OVERLAND_VERSION="${PROJECT_VERSION}")

# The flags of `overland route` take their help from the comments on the request's fields.
file(GLOB protos ${PROJECT_SOURCE_DIR}/proto/overland/v1/*.proto)
add_custom_command(
  OUTPUT request.binpb
  COMMAND protobuf::protoc -I ${PROJECT_SOURCE_DIR}/proto --include_imports --include_source_info
          --descriptor_set_out=request.binpb overland/v1/plan.proto
  DEPENDS ${protos})
embed_files(overland request_descriptors ${CMAKE_CURRENT_BINARY_DIR}/request.binpb)
