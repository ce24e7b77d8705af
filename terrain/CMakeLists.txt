find_package(Boost CONFIG REQUIRED)
find_package(EXPAT REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(GEOS CONFIG REQUIRED)
find_package(PROJ CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
find_path(OSMIUM_INCLUDE_DIR osmium/version.hpp REQUIRED)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(overland_terrain STATIC ${sources})
target_link_libraries(overland_terrain PUBLIC overland_base
                      PRIVATE Boost::headers GDAL::GDAL GEOS::geos_c PROJ::proj PkgConfig::GeographicLib
                              EXPAT::EXPAT ZLIB::ZLIB Threads::Threads)
target_include_directories(overland_terrain SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR})

file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/schemas/*.toml)
embed_files(overland_terrain schema_files "${schemas}")
