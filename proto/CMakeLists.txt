find_package(Protobuf REQUIRED GLOBAL)
find_package(gRPC CONFIG REQUIRED GLOBAL)
find_file(HEALTH_PROTO health.proto PATHS /usr/share/grpc-proto/grpc/health/v1 REQUIRED)

# Adds a library of what protoc makes of `protos`, which lie under `root`. `ending` is pb or grpc.pb.
function(add_proto_library name root ending protos)
  set(sources)
  foreach(proto IN LISTS protos)
    file(RELATIVE_PATH stem ${root} ${proto})
    string(REGEX REPLACE "proto$" ${ending} stem ${CMAKE_CURRENT_BINARY_DIR}/${stem})
    list(APPEND sources ${stem}.cc ${stem}.h)
  endforeach()
  if(ending STREQUAL pb)
    set(output --cpp_out=.)
  else()
    set(output --grpc_out=. --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()
  add_custom_command(OUTPUT ${sources} COMMAND protobuf::protoc -I ${root} ${output} ${protos} DEPENDS ${protos})
  add_custom_target(${name}_sources DEPENDS ${sources})
  add_dependencies(overland_generated ${name}_sources)

  add_library(${name} STATIC ${sources})
  add_dependencies(${name} ${name}_sources)
  target_include_directories(${name} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf)
endfunction()

cmake_path(SET health_root NORMALIZE ${HEALTH_PROTO}/../../../..)
add_proto_library(overland_health ${health_root} pb ${HEALTH_PROTO})

file(GLOB protos CONFIGURE_DEPENDS overland/v1/*.proto)
add_proto_library(overland_messages ${CMAKE_CURRENT_SOURCE_DIR} pb "${protos}")
# No code names the service's descriptor, so the linker would drop it, and reflection would not find it.
target_link_options(overland_messages INTERFACE LINKER:--undefined=descriptor_table_overland_2fv1_2fservice_2eproto)

# For clients. The server finds its calls in a table, and needs no stubs.
add_proto_library(overland_stubs ${CMAKE_CURRENT_SOURCE_DIR} grpc.pb
                  ${CMAKE_CURRENT_SOURCE_DIR}/overland/v1/service.proto)
target_link_libraries(overland_stubs PUBLIC overland_messages gRPC::grpc++)
