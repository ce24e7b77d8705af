find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
file(GLOB_RECURSE grpc_sources CONFIGURE_DEPENDS grpc/*.cc)
file(GLOB_RECURSE http_sources CONFIGURE_DEPENDS http/*.cc map/*.cc)
list(REMOVE_ITEM sources ${grpc_sources} ${http_sources})

# The calls themselves, with no transport: this much can be fuzzed, and run under the thread sanitizer.
add_library(overland_service STATIC ${sources})
target_link_libraries(overland_service PUBLIC overland_planner overland_messages
                      PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::Prometheus spdlog::spdlog)

add_library(overland_grpc STATIC ${grpc_sources})
target_link_libraries(overland_grpc PUBLIC overland_service PRIVATE overland_health gRPC::grpc++ gRPC::grpc++_reflection)

find_package(Boost CONFIG REQUIRED)
add_library(overland_http STATIC ${http_sources})
target_link_libraries(overland_http PUBLIC overland_service PRIVATE Boost::headers OpenSSL::SSL)

# The map page, with its files and Leaflet's compiled in.
find_package(PNG REQUIRED)
find_path(LEAFLET_DIR leaflet.min.js PATHS /usr/share/javascript/leaflet REQUIRED)
file(GLOB page CONFIGURE_DEPENDS map/page/*.html map/page/*.css map/page/*.js map/page/*.svg)
embed_files(overland_http map_files "${page};${LEAFLET_DIR}/leaflet.min.js;${LEAFLET_DIR}/leaflet.css")
target_link_libraries(overland_http PRIVATE nlohmann_json::nlohmann_json PNG::PNG)
