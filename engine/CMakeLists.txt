find_package(OpenSSL REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# The engine in the planner's own types. It links no Protobuf.
file(GLOB sources CONFIGURE_DEPENDS *.cc memory/*.cc validation/*.cc worlds/*.cc)
add_library(overland_engine STATIC ${sources})
target_link_libraries(overland_engine PUBLIC overland_planner PRIVATE OpenSSL::Crypto)

# Every call by its name, as JSON or Protobuf bytes. It has no sockets, so it can be fuzzed and run under the thread
# sanitizer.
file(GLOB sources CONFIGURE_DEPENDS calls/*.cc dispatch/*.cc formats/*.cc wire/*.cc)
add_library(overland_calls STATIC ${sources})
target_link_libraries(overland_calls PUBLIC overland_engine overland_messages PRIVATE nlohmann_json::nlohmann_json)
