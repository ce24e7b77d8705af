file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(overland_terrain STATIC ${sources})
target_link_libraries(overland_terrain PUBLIC fmt::fmt tl::expected Threads::Threads)

find_package(Boost CONFIG REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(GEOS CONFIG REQUIRED)
find_package(PROJ CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash)
target_link_libraries(overland_terrain PRIVATE Boost::headers GDAL::GDAL GEOS::geos_c PROJ::proj
                      tomlplusplus::tomlplusplus PkgConfig::GeographicLib PkgConfig::xxHash)
