find_package(OpenSSL REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)

# What both transports share.
file(GLOB sources CONFIGURE_DEPENDS access/*.cc monitoring/*.cc)
add_library(overland_server STATIC ${sources})
target_link_libraries(overland_server PUBLIC overland_calls PRIVATE OpenSSL::Crypto PkgConfig::Prometheus spdlog::spdlog)

file(GLOB sources CONFIGURE_DEPENDS grpc/*.cc)
add_library(overland_grpc STATIC ${sources})
target_link_libraries(overland_grpc PUBLIC overland_server PRIVATE overland_health gRPC::grpc++ gRPC::grpc++_reflection)

find_package(Boost CONFIG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS http/*.cc map/*.cc)
add_library(overland_http STATIC ${sources})
target_link_libraries(overland_http PUBLIC overland_server PRIVATE Boost::headers OpenSSL::SSL)

# The map page, with its files and Leaflet's compiled in.
find_package(PNG REQUIRED)
find_path(LEAFLET_DIR leaflet.min.js PATHS /usr/share/javascript/leaflet REQUIRED)
file(GLOB page CONFIGURE_DEPENDS map/page/*.html map/page/*.css map/page/*.js map/page/*.svg)
embed_files(overland_http map_files "${page};${LEAFLET_DIR}/leaflet.min.js;${LEAFLET_DIR}/leaflet.css")
target_link_libraries(overland_http PRIVATE nlohmann_json::nlohmann_json PNG::PNG)
